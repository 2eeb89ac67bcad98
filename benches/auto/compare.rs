//! Takes a program's calls in place of `peers/compare.rs`, and gives them to the present visitor.

use std::cell::RefCell;
use std::hint::black_box;
use std::sync::mpsc;

use skel::{Backend, Container, Element, Shape};

pub use crate::peers_compare::{Numbers, Times, check, uniform};

/// Takes so many steps of a program, and then reads its result on the host.
pub type Steps<'a> = &'a mut dyn FnMut(usize);

type Visitor = Box<dyn FnOnce(Steps<'_>)>;

thread_local! {
    static VISITOR: RefCell<Option<Visitor>> = const { RefCell::new(None) };
}

/// The best CPU backend of this build.
pub fn host() -> Backend {
    "rayon".parse().or("sequential".parse()).unwrap()
}

/// Calls `program`, which sets up its containers and offers its steps to `visitor`.
pub fn visit<R: 'static>(
    program: impl FnOnce() -> skel::Result<Times>,
    visitor: impl FnOnce(Steps<'_>) -> R + 'static,
) -> R {
    let (result, mailbox) = mpsc::channel();
    VISITOR.set(Some(Box::new(move |steps| {
        result.send(visitor(steps)).unwrap()
    })));
    host().install(program).unwrap();
    mailbox.try_recv().expect("the program offers its steps")
}

/// `steps` takes so many steps.
pub fn offer_steps<T: Element, S: Shape>(
    mut output: Container<T, S>,
    mut steps: impl FnMut(&mut Container<T, S>, usize) -> skel::Result<()>,
) -> skel::Result<Times> {
    VISITOR.take().expect("there is a visitor")(&mut |count| {
        steps(&mut output, count).unwrap();
        black_box(output.as_slice().unwrap());
    });
    Ok(Times::default())
}

pub fn offer<T: Element, S: Shape>(
    output: Container<T, S>,
    mut step: impl FnMut(&mut Container<T, S>) -> skel::Result<()>,
) -> skel::Result<Times> {
    offer_steps(output, |output, count| {
        (0..count).try_for_each(|_| step(output))
    })
}

pub fn compare<T: Numbers, S: Shape>(
    output: Container<T, S>,
    _tolerance: f64,
    skel: impl FnMut(&mut Container<T, S>) -> skel::Result<()>,
    _rayon: impl FnMut(&mut [T]),
    _cpp: impl FnMut(&mut [T]),
) -> skel::Result<Times> {
    offer(output, skel)
}
