//! Fourier transforms of a matrix's columns, by Stockham's algorithm.
//!
//! A work item is one output of a pass. Neighbours are in neighbouring columns, so they
//! share their twiddle factors and read neighbouring memory.

use std::f64::consts::{PI, TAU};
use std::mem;

use num_complex::Complex32;
use skel::prelude::*;

use crate::complex::plus_product;

pub struct Fft {
    /// The columns to transform, and then their spectra.
    pub data: Matrix<Complex32>,
    spare: Matrix<Complex32>,
    twiddles: Vector<Complex32>,
}

impl Fft {
    /// `size` is a power of two.
    pub fn new(size: usize, columns: usize) -> Self {
        let twiddles = (0..size).map(|k| {
            let (sin, cos) = (-TAU * k as f64 / size as f64).sin_cos();
            Complex32::new(cos as f32, sin as f32)
        });
        Self {
            data: Matrix::filled((size, columns), Complex32::ZERO),
            spare: Matrix::filled((size, columns), Complex32::ZERO),
            twiddles: Vector::from(twiddles.collect::<Vec<_>>()),
        }
    }

    pub fn transform(&mut self) -> skel::Result<()> {
        let Self {
            data,
            spare,
            twiddles,
        } = self;
        let size = data.rows();
        // A pass joins transforms of `length` into ones `radix` times as long.
        let mut length = 1;
        while length < size {
            let radix = (size / length).min(4);
            let (apart, turn, shift) = (size / radix, size / (radix * length), radix.ilog2());
            let join = kernel!(|row: usize, column: usize| {
                let bin = row & (radix * length - 1);
                let first = ((row - bin) >> shift) + (bin & (length - 1));
                let mut sum = data[(first, column)];
                for part in 1..radix {
                    let twiddle = twiddles[(part * bin * turn) & (size - 1)];
                    sum = plus_product(sum, twiddle, data[(first + part * apart, column)]);
                }
                sum
            });
            generate(spare.shape(), join).collect_into(spare)?;
            mem::swap(data, spare);
            length *= radix;
        }
        Ok(())
    }
}

/// A Hann window, scaled so that the powers of a real signal's bins from 0 Hz to half the
/// sample rate add up to its mean square.
pub fn window(size: usize) -> Vec<f32> {
    let scale = (16.0_f64 / 3.0).sqrt() / size as f64;
    (0..size)
        .map(|i| (scale * (PI * i as f64 / size as f64).sin().powi(2)) as f32)
        .collect()
}
