//! Checking a peer's result against skel's, and then timing both or marking their launches.

use std::rc::Rc;
use std::time::Duration;

use num_traits::AsPrimitive;
use skel::prelude::*;
use skel::{Container, Result, Shape};
use skel_cuda::CudaDevice;
use skel_gpu::Device;

use crate::hand::{Array, Launch, Plain, Program};
use crate::turns::{quickest, take_turns};

/// Seconds for skel and for the hand-written kernels.
pub type Times = [f64; 2];

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Timed,
    /// Sizes only show that the kernels work.
    Small,
    /// As small. A line before one call of each side tells `scripts/schedules.py` whose launches
    /// the stand-in's trace has.
    Marked,
}

pub struct Bench {
    pub device: Rc<CudaDevice>,
    pub mode: Mode,
}

/// A peer's source, its launches, and the array in which those leave the result.
pub struct Peer<'a>(pub &'a str, pub &'a [Launch], pub &'a Array);

/// An item of a result, as numbers of one type.
pub trait Numbers: Plain + Element + Default {
    /// The norm by which a peer's result may differ, over that of skel's.
    const TOLERANCE: f64 = 0.0;

    fn numbers(self) -> impl Iterator<Item = f64>;
}

macro_rules! numbers {
    ($($ty:ty: $tolerance:literal),*) => {$(
        impl Numbers for $ty {
            const TOLERANCE: f64 = $tolerance;

            fn numbers(self) -> impl Iterator<Item = f64> {
                [self.as_()].into_iter()
            }
        }
    )*};
}

numbers!(u8: 0.0, u32: 0.0, u64: 0.0, f32: 1e-5);

impl<T: Numbers, const N: usize> Numbers for [T; N]
where
    Self: Default,
{
    const TOLERANCE: f64 = T::TOLERANCE;

    fn numbers(self) -> impl Iterator<Item = f64> {
        self.into_iter().flat_map(T::numbers)
    }
}

impl Bench {
    pub fn size(&self, small: usize, full: usize) -> usize {
        if self.mode == Mode::Timed {
            full
        } else {
            small
        }
    }

    /// The side of a square matrix.
    pub fn side(&self) -> usize {
        self.size(1024, 8192)
    }

    /// The items of a vector.
    pub fn len(&self) -> usize {
        self.side().pow(2)
    }

    /// Numbers from 0 to 1, with no period that a misplaced item could hide in.
    pub fn numbers<S: Shape>(&self, len: usize, shape: S) -> Result<(Container<f32, S>, Array)> {
        let number = |i: usize| (i.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as f32 / 16_777_216.0;
        self.both(shape, (0..len).map(number).collect())
    }

    /// The same items for skel and for a peer.
    pub fn both<T: Plain + Element, S: Shape>(
        &self,
        shape: S,
        items: Vec<T>,
    ) -> Result<(Container<T, S>, Array)> {
        let array = Array::new(&*self.device, &items)?;
        Ok((Container::from_vec(shape, items)?, array))
    }

    /// Room for so many words.
    pub fn scratch(&self, len: usize) -> Result<Array> {
        Array::new(&*self.device, &vec![0_u32; len])
    }

    /// Compares a chain that is stored with a peer.
    pub fn chain<T: Numbers>(
        &self,
        chain: impl Skeleton<Item = T> + Copy,
        peer: Peer<'_>,
        work: [usize; 2],
    ) -> Result<Times> {
        self.call(
            &mut chain.collect()?,
            |output| chain.collect_into(output),
            peer,
            work,
        )
    }

    /// Compares a call with a peer. `work` is its items, and the bytes that it must read and write.
    pub fn call<T: Numbers, S: Shape>(
        &self,
        output: &mut Container<T, S>,
        ours: impl FnMut(&mut Container<T, S>) -> Result<()>,
        Peer(source, launches, result): Peer<'_>,
        work: [usize; 2],
    ) -> Result<Times> {
        let program = Program::new(&self.device, source, launches)?;
        // SAFETY: each case gives its kernels the arguments and the arrays that they ask for.
        self.compare(
            (output, ours),
            (result, || unsafe { program.run(launches) }),
            work,
        )
    }

    /// Calls each once and compares their outputs, and then times them.
    pub fn compare<T: Numbers, S: Shape>(
        &self,
        (output, mut ours): (
            &mut Container<T, S>,
            impl FnMut(&mut Container<T, S>) -> Result<()>,
        ),
        (result, mut theirs): (&Array, impl FnMut() -> Result<()>),
        [items, bytes]: [usize; 2],
    ) -> Result<Times> {
        let mark = |text: &str| (self.mode == Mode::Marked).then(|| println!("{text}"));
        mark(&format!("work {items} {bytes}\nside skel"));
        ours(output)?;
        mark("side peer");
        theirs()?;
        mark("side none");
        check(output.as_slice()?, &result.read(output.len())?);
        self.race(|| ours(output), theirs)
    }

    /// The best of five batches of ten calls, each batch with one wait. The two take turns.
    pub fn race(
        &self,
        mut ours: impl FnMut() -> Result<()>,
        mut theirs: impl FnMut() -> Result<()>,
    ) -> Result<Times> {
        const CALLS: u32 = 10;
        let calls: [&mut dyn FnMut() -> Result<()>; 2] = [&mut ours, &mut theirs];
        let mut batches = calls.map(|call| {
            move || {
                quickest(Duration::ZERO, || {
                    (0..CALLS).try_for_each(|_| call())?;
                    Backend::current()?.wait()?;
                    self.device.wait()
                })
            }
        });
        let turns = take_turns(self.size(0, 5), &mut batches)?;
        Ok([0, 1].map(|k| turns[k].iter().copied().fold(f64::NAN, f64::min) / f64::from(CALLS)))
    }
}

/// Panics unless the two are within the type's tolerance. skel's result is not zero.
fn check<T: Numbers>(ours: &[T], theirs: &[T]) {
    let [ours, theirs] = [ours, theirs].map(|items| items.iter().flat_map(|item| item.numbers()));
    let add = |(error, norm), (a, b): (f64, f64)| (error + (a - b).powi(2), norm + a.powi(2));
    let (error, norm): (f64, f64) = ours.zip(theirs).fold((0.0, 0.0), add);
    let error = (error / norm).sqrt();
    assert!(
        error <= T::TOLERANCE,
        "the hand-written result differs from skel's by {error:e}"
    );
}
