//! Checking a peer's result against skel's, and then timing both.

use std::time::Duration;

use skel::{Backend, Container, Result, Shape};
use skel_cuda::CudaDevice;
use skel_gpu::Device;

use crate::hand::Array;
use crate::turns::{quickest, take_turns};

/// Seconds for skel and for the hand-written kernels.
pub type Times = [f64; 2];

pub struct Bench {
    pub device: CudaDevice,
    /// Whether sizes only show that the kernels work. Nothing is timed then.
    pub is_small: bool,
}

impl Bench {
    pub fn size(&self, small: usize, full: usize) -> usize {
        if self.is_small { small } else { full }
    }

    /// The best of five batches of twenty calls, each batch with one wait. The two take turns.
    pub fn race(
        &self,
        mut ours: impl FnMut() -> Result<()>,
        mut theirs: impl FnMut() -> Result<()>,
    ) -> Result<Times> {
        const CALLS: u32 = 20;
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

/// Calls each once and compares their outputs, and then times them.
pub fn compare<S: Shape>(
    bench: &Bench,
    (output, mut ours): (
        &mut Container<f32, S>,
        impl FnMut(&mut Container<f32, S>) -> Result<()>,
    ),
    (array, mut theirs): (&Array, impl FnMut() -> Result<()>),
) -> Result<Times> {
    ours(output)?;
    theirs()?;
    check(output.as_slice()?, &array.read(output.len())?);
    bench.race(|| ours(output), theirs)
}

/// Panics unless the difference's norm is within 10⁻⁵ of that of skel's result, which is not zero.
pub fn check(ours: &[f32], theirs: &[f32]) {
    assert_eq!(ours.len(), theirs.len());
    let norm = |items: &mut dyn Iterator<Item = f32>| {
        items.map(|x| f64::from(x).powi(2)).sum::<f64>().sqrt()
    };
    let error =
        norm(&mut ours.iter().zip(theirs).map(|(a, b)| a - b)) / norm(&mut ours.iter().copied());
    assert!(
        error <= 1e-5,
        "the hand-written result differs from skel's by {error:e}"
    );
}
