//! The spectra of every channel in every frame of a look.

use num_complex::Complex32;
use skel::prelude::*;

use super::plan::{FRAMES, Plan};
use super::screen::Screen;
use crate::hann;

pub struct Spectra {
    /// A row is a bin and a column a channel. They are scaled so that a sum of powers over
    /// the frames is their mean, in Pa².
    pub values: Matrix<[Complex32; FRAMES]>,
    /// The mean power of a weighted channel in each bin.
    pub powers: Vector<f32>,
    /// The power of each channel (a column) in each bin, as it was measured.
    pub channel_powers: Matrix<f32>,
    /// A column is a channel of a frame, before its transform and after it.
    frames: Matrix<f32>,
    bins: Matrix<Complex32>,
    window: Vector<f32>,
}

impl Spectra {
    pub fn new(plan: &Plan) -> Self {
        let (bins, channels) = (plan.frame / 2, plan.channels());
        Self {
            values: Matrix::filled((bins, channels), [Complex32::ZERO; FRAMES]),
            powers: Vector::filled(bins, 0.0),
            channel_powers: Matrix::filled((bins, channels), 0.0),
            frames: Matrix::filled((plan.frame, channels * FRAMES), 0.0),
            bins: Matrix::filled((bins + 1, channels * FRAMES), Complex32::ZERO),
            window: Vector::from(hann::window(plan.frame)),
        }
    }

    /// Takes the first `count` frames of `samples`. The spectra of the others are zero.
    pub fn measure(&mut self, samples: &Matrix<f32>, count: usize) -> skel::Result<()> {
        let Self {
            values,
            channel_powers,
            frames,
            bins,
            window,
            ..
        } = self;
        let (hop, channels) = (window.len() / 2, samples.cols());
        let scale = (count as f32).sqrt().recip();
        let cut = kernel!(|index: usize, frame: usize, channel: usize| {
            match frame < count {
                true => scale * window[index] * samples[(frame * hop + index, channel)],
                false => 0.0,
            }
        });
        generate((window.len(), FRAMES, channels), cut)
            .reshape(frames.shape())
            .collect_into(frames)?;
        frames.rfft_cols().collect_into(bins)?;

        let join = kernel!(|bin: usize, channel: usize| {
            let mut spectra = [Complex32::ZERO; FRAMES];
            for frame in 0..FRAMES {
                spectra[frame] = bins[(bin, frame * channels + channel)];
            }
            spectra
        });
        generate((hop, channels), join).collect_into(values)?;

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
fn total_power(spectra: &[Complex32; FRAMES]) -> f32 {
    let mut sum = 0.0;
    for frame in 0..FRAMES {
        sum += spectra[frame].norm_sqr();
    }
    sum
}
