//! The spectra of every channel in every frame of a look.
//!
//! Two real frames share one complex transform, and are taken apart afterwards.

use skel::prelude::*;

use super::plan::{FRAMES, Plan};
use crate::complex::Complex;
use crate::fft::{self, Fft};

const PAIRS: usize = FRAMES / 2;

pub struct Spectra {
    /// A row is a bin and a column a channel. They are scaled so that a sum of powers over
    /// the frames is their mean, in Pa².
    pub values: Matrix<[Complex; FRAMES]>,
    /// The mean power of a channel in each bin.
    pub powers: Vector<f32>,
    fft: Fft,
    window: Vector<f32>,
}

impl Spectra {
    pub fn new(plan: &Plan) -> Self {
        let (bins, channels) = (plan.frame / 2, plan.channels());
        Self {
            values: Matrix::filled((bins, channels), [Complex::ZERO; FRAMES]),
            powers: Vector::filled(bins, 0.0),
            fft: Fft::new(plan.frame, PAIRS * channels),
            window: Vector::from(fft::window(plan.frame)),
        }
    }

    /// Takes the first `frames` frames of `samples`. The spectra of the others are zero.
    pub fn measure(&mut self, samples: &Matrix<f32>, frames: usize) -> skel::Result<()> {
        let Self {
            values,
            powers,
            fft,
            window,
        } = self;
        let (size, channels) = (window.len(), samples.cols());

        let cut = kernel!(|index: usize, column: usize| {
            let (channel, pair) = (column / PAIRS, column % PAIRS);
            let mut both = [0.0; 2];
            for k in 0..2 {
                let frame = 2 * pair + k;
                if frame < frames {
                    both[k] = window[index] * samples[(frame * (size / 2) + index, channel)];
                }
            }
            Complex::new(both[0], both[1])
        });
        generate(fft.data.shape(), cut).collect_into(&mut fft.data)?;
        fft.transform()?;

        let (both, scale) = (&fft.data, 0.5 / (frames as f32).sqrt());
        let separate = kernel!(|bin: usize, channel: usize| {
            let mut spectra = [Complex::ZERO; FRAMES];
            for pair in 0..PAIRS {
                let column = channel * PAIRS + pair;
                let (up, down) = (
                    both[(bin, column)],
                    both[((size - bin) & (size - 1), column)],
                );
                spectra[2 * pair] =
                    Complex::new(scale * (up.re + down.re), scale * (up.im - down.im));
                spectra[2 * pair + 1] =
                    Complex::new(scale * (up.im + down.im), scale * (down.re - up.re));
            }
            spectra
        });
        generate(values.shape(), separate).collect_into(values)?;

        let share = kernel!(|spectra: [Complex; FRAMES]| total_power(&spectra) / channels as f32);
        values.map(share).sum_rows().collect_into(powers)
    }
}

#[kernel_fn]
pub fn total_power(spectra: &[Complex; FRAMES]) -> f32 {
    let mut sum = 0.0;
    for frame in 0..FRAMES {
        sum += spectra[frame].power();
    }
    sum
}
