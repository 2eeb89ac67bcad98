//! Fourier transforms.

use std::f64::consts::FRAC_PI_2;

use num_complex::{Complex32, Complex64};
use skel::Result;
use skel::prelude::*;

use crate::compare::{Bench, Numbers, Peer, Times};
use crate::hand::{Array, Launch, Plain, blocks};

const SOURCE: &str = include_str!("cuda/fourier.cu");
const LEN: usize = 4096;

// SAFETY: it is two floats.
unsafe impl Plain for Complex32 {}

impl Numbers for Complex32 {
    const TOLERANCE: f64 = f32::TOLERANCE;

    fn numbers(self) -> impl Iterator<Item = f64> {
        [self.re, self.im].numbers()
    }
}

/// The rows have as many floats as the other cases' vectors.
pub fn fft(bench: &Bench) -> Result<Times> {
    let (len, rows) = (bench.len() / 2, bench.len() / 2 / LEN);
    let (parts, _) = bench.numbers(2 * len, 2 * len)?;
    let items = parts
        .as_slice()?
        .chunks(2)
        .map(|z| Complex32::new(z[0], z[1]));
    let (x, from) = bench.both((rows, LEN), items.collect())?;
    // Factor `q` of place `k` in a stage is number `q * done + k`.
    let twiddle = |number: usize| {
        let done = 1 << (number.max(1).ilog2() & !1);
        let z = Complex64::cis(-FRAC_PI_2 * (number / done * (number % done)) as f64 / done as f64);
        Complex32::new(z.re as f32, z.im as f32)
    };
    let twiddles = Array::new(&*bench.device, &Vec::from_iter((0..LEN).map(twiddle)))?;
    let to = bench.scratch(2 * len)?;
    let launch = Launch::new("fft", blocks([rows, 1], 256), &[&from, &to, &twiddles]);
    bench.chain(x.fft_rows(), Peer(SOURCE, &[launch], &to), [len, 16 * len])
}
