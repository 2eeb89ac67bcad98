//! Delay and sum. In each bin a delay is a turn of phase, so that any fraction of a sample
//! is exact. One work item is a bin of a beam.

use num_complex::Complex32;
use skel::prelude::*;

use super::plan::{FRAMES, Plan};
use super::spectra::{Spectra, total_power};
use super::wavefront::Wavefront;
use crate::complex::{phasor, plus_product};

/// A beam for each of some wavefronts. In the matrices that it fills, a row is a bin and a
/// column a beam.
pub struct Steering {
    /// What aligns each channel (a row) in each beam, in turns of phase in bin 1.
    delays: Matrix<f32>,
}

impl Steering {
    pub fn new(plan: &Plan, wavefronts: &[Wavefront]) -> skel::Result<Self> {
        let mut delays = vec![0.0; plan.channels() * wavefronts.len()];
        for (beam, &wavefront) in wavefronts.iter().enumerate() {
            let column = delays[beam..].iter_mut().step_by(wavefronts.len());
            column
                .zip(plan.delays(wavefront))
                .for_each(|(place, delay)| *place = delay);
        }
        Ok(Self {
            delays: Matrix::from_vec((plan.channels(), wavefronts.len()), delays)?,
        })
    }

    /// The plan's beams, all round the horizon.
    pub fn all_round(plan: &Plan) -> skel::Result<Self> {
        let beams = (0..plan.beams).map(|beam| Wavefront::level(plan.bearing(beam as f64)));
        Self::new(plan, &beams.collect::<Vec<_>>())
    }

    /// The power of the channels' mean, once they are aligned for each beam, in Pa².
    /// The rows start at `first_bin`.
    pub fn powers(
        &self,
        spectra: &Spectra,
        first_bin: usize,
        powers: &mut Matrix<f32>,
    ) -> skel::Result<()> {
        let delays = &self.delays;
        let scale = (delays.rows() as f32).powi(-2);
        let steer = kernel!(|row: usize, beam: usize| {
            let (channels, bin) = (
                spectra.values.row(first_bin + row),
                (first_bin + row) as i32 as f32,
            );
            let mut sums = [Complex32::ZERO; FRAMES];
            for channel in 0..delays.rows() {
                let (shift, frames) = (phasor(bin * delays[(channel, beam)]), &channels[channel]);
                for frame in 0..FRAMES {
                    sums[frame] = plus_product(sums[frame], shift, frames[frame]);
                }
            }
            scale * total_power(&sums)
        });
        generate(powers.shape(), steer).collect_into(powers)
    }

    /// What [`Self::powers`] gives for `source`, if it has unit power in each bin of the band and
    /// the channels have these `weights`.
    pub fn pattern(
        &self,
        plan: &Plan,
        weights: &Matrix<f32>,
        source: Wavefront,
        pattern: &mut Matrix<f32>,
    ) -> skel::Result<()> {
        let (delays, first_bin) = (&self.delays, plan.bins.start);
        let own: Vec<f32> = plan.delays(source).collect();
        let scale = (delays.rows() as f32).powi(-2);
        let respond = kernel!(|row: usize, beam: usize| {
            let (mut sum, bin) = (Complex32::ZERO, (first_bin + row) as i32 as f32);
            for channel in 0..delays.rows() {
                let shift = phasor(bin * (delays[(channel, beam)] - own[channel]));
                sum += shift * weights[(first_bin + row, channel)];
            }
            scale * sum.norm_sqr()
        });
        generate(pattern.shape(), respond).collect_into(pattern)
    }
}
