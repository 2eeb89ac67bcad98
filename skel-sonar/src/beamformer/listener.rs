//! One beam as a sound.
//!
//! Hann frames that overlap by half add up to the signal. Each is delayed by turning its phases, in
//! a transform twice as long, so that nothing wraps round. The filter is real, so two frames can
//! pass through it as the two parts of one complex signal.

use std::f64::consts::PI;

use num_complex::Complex32;
use skel::prelude::*;

use super::plan::Plan;
use super::wavefront::Wavefront;
use crate::complex::{phasor, plus_product};

/// The bins over which a band's edge falls off, outside the band.
const EDGE: f64 = 2.0;

pub struct Listener {
    /// The beam's samples that are ready.
    pub heard: Vec<f32>,
    /// Values from the start of the next frame. The first frame starts a hop before the recording.
    pending: Vec<f32>,
    /// The beam so far, from a hop before the next frame.
    sums: Vec<f32>,
    /// The sample at which the next frame starts, plus one hop.
    position: usize,
    samples: usize,
    window: Vector<f32>,
    delays: Vector<f32>,
    gains: Vector<f32>,
}

impl Listener {
    pub fn new(plan: &Plan, bearing: f64) -> Self {
        let (frame, size) = (plan.frame, 2 * plan.frame);
        let window = (0..frame).map(|i| (PI * i as f64 / frame as f64).sin().powi(2) as f32);
        let (low, high) = plan.chosen_band.unwrap_or((0.0, plan.sample_rate));
        let spacing = plan.sample_rate / frame as f64;
        let gains = (0..=frame).map(|index| {
            let hertz = 0.5 * index as f64 * spacing;
            let outside = ((low - hertz).max(hertz - high) / (EDGE * spacing)).clamp(0.0, 1.0);
            ((0.5 * PI * outside).cos().powi(2) / plan.channels() as f64) as f32
        });
        Self {
            heard: Vec::new(),
            pending: vec![0.0; plan.hop() * plan.channels()],
            sums: vec![0.0; size + plan.hop()],
            position: 0,
            samples: plan.samples,
            window: Vector::from(window.collect::<Vec<_>>()),
            delays: Vector::from(plan.delays(Wavefront::level(bearing)).collect::<Vec<_>>()),
            gains: Vector::from(gains.collect::<Vec<_>>()),
        }
    }

    pub fn push(&mut self, values: &[f32]) {
        self.pending.extend(values);
    }

    /// Forms the beam as far as the values go, with a weight for each bin (a row) of each channel.
    pub fn advance(&mut self, weights: &Matrix<f32>) -> skel::Result<()> {
        let (hop, channels) = (self.window.len() / 2, self.delays.len());
        if self.position + self.pending.len() / channels == self.samples + hop {
            // Silence follows the recording, until the beam is as long.
            self.pending
                .resize(self.pending.len() + 4 * hop * channels, 0.0);
        }
        while self.pending.len() >= 3 * hop * channels {
            for (index, both) in self.filter(weights)?.into_iter().enumerate() {
                self.sums[index] += both.re;
                self.sums[hop + index] += both.im;
            }
            if let Some(first) = self.position.checked_sub(2 * hop) {
                self.heard
                    .extend(&self.sums[..self.samples.saturating_sub(first).min(2 * hop)]);
            }
            self.sums.drain(..2 * hop);
            self.sums.resize(5 * hop, 0.0);
            self.pending.drain(..2 * hop * channels);
            self.position += 2 * hop;
        }
        Ok(())
    }

    /// The beam of the next two frames.
    fn filter(&self, weights: &Matrix<f32>) -> skel::Result<Vec<Complex32>> {
        let Self {
            window,
            delays,
            gains,
            ..
        } = self;
        let (hop, size, channels) = (window.len() / 2, 2 * window.len(), delays.len());
        let values = Vector::from(self.pending[..3 * hop * channels].to_vec());
        let cut = kernel!(|row: usize, channel: usize| {
            if row < hop || row >= 3 * hop {
                return Complex32::new(0.0, 0.0);
            }
            let (first, second) = (
                values[(row - hop) * channels + channel],
                values[row * channels + channel],
            );
            Complex32::new(first, second) * window[row - hop]
        });
        let spectra = generate((size, channels), cut).fft_cols().collect()?;
        let mix = kernel!(|row: usize| {
            let index = row.min(size - row);
            let bin = if row == index { 0.5 } else { -0.5 } * index as i32 as f32;
            let mut sum = Complex32::new(0.0, 0.0);
            for channel in 0..channels {
                let weight = weights[((index / 2).min(hop - 1), channel)];
                sum = plus_product(
                    sum,
                    phasor(bin * delays[channel]) * weight,
                    spectra[(row, channel)],
                );
            }
            sum * gains[index]
        });
        generate(size, mix).ifft().collect_vec()
    }
}
