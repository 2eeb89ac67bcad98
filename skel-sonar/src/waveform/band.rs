//! A source's band as a function of time.
//!
//! Complex32 Gaussian symbols, drawn at their own index, go through a low-pass
//! pulse and then modulate a carrier at the centre of the band. The cost of a
//! sample is thus the same however narrow the band is.

use std::f32::consts::TAU;

use num_complex::Complex32;
use skel::prelude::*;
use skel::random::Rng;

use super::pulse::{self, PHASES, REACH, ROLL_OFF};
use super::stretch::{OVERSAMPLING, Stretch};
use crate::scenario::{Band, Ray};
use crate::spline;

/// The random stream of the first source. Those below are the hydrophones'.
const FIRST_STREAM: u64 = 1 << 32;

/// Samples and symbols are numbered from time zero, in whole `f64`s. Where a
/// method takes `first`, it is the number of the first sample that is stored.
#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
pub struct Voice {
    /// Samples a second.
    pub rate: f64,
    symbols_per_sample: f64,
    cycles_per_sample: f64,
    seed: u64,
    stream: u64,
    /// The stretch that it fills.
    pub row: usize,
    pressure: f32,
}

#[kernel_fn]
impl Voice {
    /// The first symbol of the stored envelope.
    fn first_symbol(&self, first: f64) -> f64 {
        (first * self.symbols_per_sample).floor() - 1.0
    }

    /// Counts from `REACH` symbols before the stored envelope.
    pub fn symbol(&self, first: f64, index: usize) -> Complex32 {
        let number = self.first_symbol(first) as i64 - REACH as i64 + index as i64;
        let mut rng = Rng::at(self.seed, self.stream, number as u64);
        let normals = rng.normals_f32();
        Complex32::new(normals[0], normals[1])
    }

    /// A sample, in pascals at 1 m, from this voice's row of envelopes.
    pub fn sample(&self, envelope: &[[Complex32; PHASES]], first: f64, number: f64) -> f32 {
        let symbols = number * self.symbols_per_sample - self.first_symbol(first);
        let (cell, t) = spline::locate(symbols * PHASES as f64 - 1.0);
        let mut i = [0.0; 4];
        let mut q = [0.0; 4];
        for k in 0..4 {
            let coefficient = envelope[(cell + k) / PHASES][(cell + k) % PHASES];
            i[k] = coefficient.re;
            q[k] = coefficient.im;
        }

        let cycles = number * self.cycles_per_sample;
        let angle = TAU * (cycles - cycles.floor()) as f32;
        self.pressure * (spline::blend(i, t) * angle.cos() - spline::blend(q, t) * angle.sin())
    }
}

impl Voice {
    pub fn new(band: Band, seed: u64, ray: &Ray, row: usize) -> Self {
        // The edges lie outside the band, but for one that would cross 0 Hz.
        let half_edge = 0.5 * ROLL_OFF / (1.0 - ROLL_OFF) * (band.high - band.low);
        let (lower, upper) = ((band.low - half_edge).max(0.0), band.high + half_edge);
        let rate = OVERSAMPLING * band.high;
        Self {
            rate,
            symbols_per_sample: (upper - lower) * (1.0 + ROLL_OFF) / rate,
            cycles_per_sample: 0.5 * (lower + upper) / rate,
            seed,
            stream: FIRST_STREAM + ray.index as u64,
            row,
            pressure: (ray.sign * band.pressure) as f32,
        }
    }

    /// How many symbols of the envelope so many samples read.
    pub fn symbols(&self, samples: usize) -> usize {
        (samples as f64 * self.symbols_per_sample).ceil() as usize + 4
    }
}

/// The voices of all bands, and their envelopes over the stored stretches.
pub struct Bands {
    pub voices: Vector<Voice>,
    /// A row is a voice.
    pub envelopes: Matrix<[Complex32; PHASES]>,
    symbols: Matrix<Complex32>,
    taps: Vector<[f32; PHASES]>,
}

impl Bands {
    pub fn new(voices: Vec<Voice>, stretches: &[Stretch]) -> Self {
        let lengths = (voices.iter()).map(|voice| voice.symbols(stretches[voice.row].samples));
        let (rows, symbols) = (voices.len(), lengths.max().unwrap_or(0));
        Self {
            voices: Vector::from(voices),
            envelopes: Matrix::filled((rows, symbols), [Complex32::ZERO; PHASES]),
            symbols: Matrix::filled((rows, symbols + 2 * REACH), Complex32::ZERO),
            taps: Vector::from(pulse::taps()),
        }
    }

    /// Makes the envelopes for where the stretches now stand.
    pub fn follow(&mut self, stretches: &Vector<Stretch>) -> skel::Result<()> {
        let Self {
            voices,
            envelopes,
            symbols,
            taps,
        } = self;
        if voices.is_empty() {
            return Ok(());
        }
        let draw = kernel!(|band: usize, index: usize| {
            voices[band].symbol(stretches[voices[band].row].first_stored(), index)
        });
        generate(symbols.shape(), draw).collect_into(symbols)?;

        let shape = kernel!(|near: Window2<Complex32>| {
            let mut sums = [Complex32::ZERO; PHASES];
            for k in 0..taps.len() {
                let symbol = near[(0, k as isize - REACH as isize)];
                for phase in 0..PHASES {
                    sums[phase].re += taps[k][phase] * symbol.re;
                    sums[phase].im += taps[k][phase] * symbol.im;
                }
            }
            sums
        });
        (symbols.stencil((0, REACH), Edge::Valid, shape)).collect_into(envelopes)
    }
}
