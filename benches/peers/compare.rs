//! Checking the peers' results against skel's, and then timing them all.

use std::cell::Cell;
use std::hint::black_box;

use skel::{Container, Element, Shape};

use crate::cpp::Build;
pub use crate::race::Times;
use crate::race::{Contender, direct, in_pool, race_peers};

/// Runs one row at a size.
pub type Row = fn(usize) -> skel::Result<Times>;

/// Gets the contenders of skel and of rayon.
type Visitor = Box<dyn FnOnce(Contender<'_>, Contender<'_>)>;

thread_local! {
    static VISITOR: Cell<Option<Visitor>> = const { Cell::new(None) };
}

/// An item of a result.
pub trait Numbers: Element {
    fn numbers(self) -> impl Iterator<Item = f64>;
}

macro_rules! scalars {
    ($($scalar:ty),*) => {$(
        impl Numbers for $scalar {
            fn numbers(self) -> impl Iterator<Item = f64> {
                [self as f64].into_iter()
            }
        }
    )*};
}

scalars!(f32, f64, u8, u32, u64);

/// Panics unless the difference's norm is at most `tolerance` of that of skel's result, which is not zero.
pub fn check<T: Numbers>(peer: &str, theirs: &[T], ours: &[T], tolerance: f64) {
    assert_eq!(theirs.len(), ours.len());
    let (mut error, mut size) = (0.0, 0.0);
    for (theirs, ours) in theirs.iter().zip(ours) {
        for (theirs, ours) in theirs.numbers().zip(ours.numbers()) {
            error += (theirs - ours).powi(2);
            size += ours.powi(2);
        }
    }
    let relative = (error / size).sqrt();
    assert!(
        relative <= tolerance,
        "the result of {peer} differs from skel's by {relative:e}"
    );
}

/// Each contender writes to an output of its own, which starts as a copy of `output`.
pub fn compare<T: Numbers, S: Shape>(
    mut output: Container<T, S>,
    tolerance: f64,
    mut skel: impl FnMut(&mut Container<T, S>) -> skel::Result<()>,
    mut rayon: impl FnMut(&mut [T]) + Send,
    mut native: impl FnMut(&mut [T]),
) -> skel::Result<Times> {
    let [start, mut of_rayon, mut of_native] = [(); 3].map(|()| output.to_vec().unwrap());
    skel(&mut output)?;
    let ours = output.as_slice()?;
    rayon(&mut of_rayon);
    check("rayon", &of_rayon, ours, tolerance);

    let (visitor, mut builds) = (VISITOR.take(), Vec::new());
    for build in visitor.is_none().then(Build::all).into_iter().flatten() {
        of_native.copy_from_slice(&start);
        if build.run(|| native(&mut of_native)) {
            check(build.name(), &of_native, ours, tolerance);
            builds.push(build);
        }
    }

    let skel = direct(|| skel(black_box(&mut output)).unwrap());
    let rayon = in_pool(|| rayon(black_box(&mut of_rayon)));
    if let Some(visitor) = visitor {
        visitor(skel, rayon);
        return Ok(Times::default());
    }
    let mut native = || native(black_box(&mut of_native));
    Ok(race_peers(skel, rayon, &builds, &mut native))
}

/// Sets up a row and checks it against rayon. `visitor` then gets those two, in place of the race.
pub fn visit<R: 'static>(
    row: Row,
    size: usize,
    visitor: impl FnOnce(Contender<'_>, Contender<'_>) -> R + 'static,
) -> skel::Result<R> {
    let (result, mailbox) = std::sync::mpsc::channel();
    VISITOR.set(Some(Box::new(move |skel, rayon| {
        result.send(visitor(skel, rayon)).unwrap()
    })));
    row(size)?;
    Ok(mailbox.try_recv().expect("the row calls `compare`"))
}

/// Seeded numbers, spread evenly from `low` to `high`.
pub fn uniform(len: usize, seed: u64, low: f32, high: f32) -> Vec<f32> {
    let mut rng = skel::random::Rng::new(seed, 0);
    Vec::from_iter((0..len).map(|_| low + (high - low) * rng.uniform_f32()))
}
