//! The spectra of every channel in every frame of a look.
//!
//! Two real frames share one complex transform, and are taken apart afterwards.

use num_complex::Complex32;
use skel::prelude::*;

use super::plan::{FRAMES, Plan};
use super::screen::Screen;
use crate::fft::{self, Fft};

const PAIRS: usize = FRAMES / 2;

pub struct Spectra {
    /// A row is a bin and a column a channel. They are scaled so that a sum of powers over
    /// the frames is their mean, in Pa².
    pub values: Matrix<[Complex32; FRAMES]>,
    /// The mean power of a weighted channel in each bin.
    pub powers: Vector<f32>,
    /// The power of each channel (a column) in each bin, as it was measured.
    pub channel_powers: Matrix<f32>,
    fft: Fft,
    window: Vector<f32>,
}

impl Spectra {
    pub fn new(plan: &Plan) -> Self {
        let (bins, channels) = (plan.frame / 2, plan.channels());
        Self {
            values: Matrix::filled((bins, channels), [Complex32::ZERO; FRAMES]),
            powers: Vector::filled(bins, 0.0),
            channel_powers: Matrix::filled((bins, channels), 0.0),
            fft: Fft::new(plan.frame, PAIRS * channels),
            window: Vector::from(fft::window(plan.frame)),
        }
    }

    /// Takes the first `frames` frames of `samples`. The spectra of the others are zero.
    pub fn measure(&mut self, samples: &Matrix<f32>, frames: usize) -> skel::Result<()> {
        let Self {
            values,
            channel_powers,
            fft,
            window,
            ..
        } = self;
        let size = window.len();

        let cut = kernel!(|index: usize, column: usize| {
            let (channel, pair) = (column / PAIRS, column % PAIRS);
            let mut both = [0.0; 2];
            for k in 0..2 {
                let frame = 2 * pair + k;
                if frame < frames {
                    both[k] = window[index] * samples[(frame * (size / 2) + index, channel)];
                }
            }
            Complex32::new(both[0], both[1])
        });
        generate(fft.data.shape(), cut).collect_into(&mut fft.data)?;
        fft.transform()?;

        let (both, scale) = (&fft.data, 0.5 / (frames as f32).sqrt());
        let separate = kernel!(|bin: usize, channel: usize| {
            let mut spectra = [Complex32::ZERO; FRAMES];
            for pair in 0..PAIRS {
                let column = channel * PAIRS + pair;
                let (up, down) = (
                    both[(bin, column)],
                    both[((size - bin) & (size - 1), column)],
                );
                spectra[2 * pair] =
                    Complex32::new(scale * (up.re + down.re), scale * (up.im - down.im));
                spectra[2 * pair + 1] =
                    Complex32::new(scale * (up.im + down.im), scale * (down.re - up.re));
            }
            spectra
        });
        generate(values.shape(), separate).collect_into(values)?;

        let power = kernel!(|spectra: [Complex32; FRAMES]| total_power(&spectra));
        values.map(power).collect_into(channel_powers)
    }

    /// Multiplies each bin of each channel by its weight.
    pub fn weigh(&mut self, screen: &Screen) -> skel::Result<()> {
        let channels = self.values.cols() as f32;
        let share = kernel!(|power: f32, weight: f32| power * weight * weight / channels);
        let shares = self.channel_powers.zip(&screen.weights).map(share);
        shares.sum_rows().collect_into(&mut self.powers)?;
        match screen.usage.is_complete() {
            true => Ok(()),
            false => self.values.update_with(
                &screen.weights,
                kernel!(|spectra: [Complex32; FRAMES], weight: f32| scaled(spectra, weight)),
            ),
        }
    }
}

#[kernel_fn]
pub fn scaled(spectra: [Complex32; FRAMES], factor: f32) -> [Complex32; FRAMES] {
    let mut scaled = spectra;
    for value in scaled.iter_mut() {
        *value *= factor;
    }
    scaled
}

#[kernel_fn]
pub fn total_power(spectra: &[Complex32; FRAMES]) -> f32 {
    let mut sum = 0.0;
    for frame in 0..FRAMES {
        sum += spectra[frame].norm_sqr();
    }
    sum
}
