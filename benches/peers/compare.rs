//! Checking the peers' results against skel's, and then timing all three.

use std::hint::black_box;

use skel::{Container, Element, Shape};

use crate::race::{direct, in_pool, race};

/// Seconds for skel, rayon and C++.
pub type Times = [f64; 3];

/// An item of a result.
pub trait Numbers: Element {
    fn numbers(self) -> impl Iterator<Item = f64>;
}

impl Numbers for f32 {
    fn numbers(self) -> impl Iterator<Item = f64> {
        [self.into()].into_iter()
    }
}

impl Numbers for u32 {
    fn numbers(self) -> impl Iterator<Item = f64> {
        [self.into()].into_iter()
    }
}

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
    mut cpp: impl FnMut(&mut [T]),
) -> skel::Result<Times> {
    let mut of_rayon = output.as_slice()?.to_vec();
    let mut of_cpp = of_rayon.clone();
    skel(&mut output)?;
    rayon(&mut of_rayon);
    cpp(&mut of_cpp);
    check("rayon", &of_rayon, output.as_slice()?, tolerance);
    check("C++", &of_cpp, output.as_slice()?, tolerance);
    Ok(race([
        direct(|| skel(black_box(&mut output)).unwrap()),
        in_pool(|| rayon(black_box(&mut of_rayon))),
        direct(|| cpp(black_box(&mut of_cpp))),
    ]))
}

/// Seeded numbers, spread evenly from `low` to `high`.
pub fn uniform(len: usize, seed: u64, low: f32, high: f32) -> Vec<f32> {
    let mut rng = skel::random::Rng::new(seed, 0);
    Vec::from_iter((0..len).map(|_| low + (high - low) * rng.uniform_f32()))
}
