//! Delay and sum. In each bin a delay is a turn of phase, so that any fraction of a sample
//! is exact. One work item is a bin of a beam.

use std::f64::consts::TAU;

use skel::prelude::*;

use super::plan::{FRAMES, Plan};
use super::spectra::{Spectra, total_power};
use crate::complex::Complex;

/// A unit vector: forward, and to starboard.
type Direction = [f32; 2];

/// In the matrices that it fills, a row is one of the plan's bins and a column a beam.
pub struct Steering {
    leads: Vector<[f32; 2]>,
    directions: Vector<Direction>,
    first_bin: usize,
}

impl Steering {
    pub fn new(plan: &Plan) -> Self {
        let directions = (0..plan.beams).map(|beam| direction(plan.bearing(beam as f64)));
        Self {
            leads: Vector::from(plan.leads.clone()),
            directions: Vector::from(directions.collect::<Vec<_>>()),
            first_bin: plan.bins.start,
        }
    }

    /// The power of the channels' mean, once they are aligned for each beam, in Pa².
    pub fn powers(&self, spectra: &Spectra, powers: &mut Matrix<f32>) -> skel::Result<()> {
        let Self {
            leads, directions, ..
        } = self;
        let scale = (leads.len() as f32).powi(-2);
        let steer = kernel!(|row: usize, beam: usize| {
            let bin = self.first_bin + row;
            let (channels, turns) = (spectra.values.row(bin), wave(directions[beam], bin));
            let mut sums = [Complex::ZERO; FRAMES];
            for channel in 0..leads.len() {
                let (shift, frames) = (delay(leads[channel], turns), &channels[channel]);
                for frame in 0..FRAMES {
                    sums[frame] = sums[frame].plus_product(shift, frames[frame]);
                }
            }
            scale * total_power(&sums)
        });
        generate(powers.shape(), steer).collect_into(powers)
    }

    /// What [`Self::powers`] gives for a plane wave from `bearing`, of unit power in each bin.
    pub fn pattern(&self, bearing: f64, pattern: &mut Matrix<f32>) -> skel::Result<()> {
        let Self {
            leads, directions, ..
        } = self;
        let (source, scale) = (direction(bearing), (leads.len() as f32).powi(-2));
        let respond = kernel!(|row: usize, beam: usize| {
            let miss = [
                directions[beam][0] - source[0],
                directions[beam][1] - source[1],
            ];
            let turns = wave(miss, self.first_bin + row);
            let mut sum = Complex::ZERO;
            for channel in 0..leads.len() {
                let shift = delay(leads[channel], turns);
                sum = Complex::new(sum.re + shift.re, sum.im + shift.im);
            }
            scale * sum.power()
        });
        generate(pattern.shape(), respond).collect_into(pattern)
    }
}

fn direction(bearing: f64) -> Direction {
    let (sin, cos) = (bearing / 360.0 * TAU).sin_cos();
    [cos as f32, sin as f32]
}

#[kernel_fn]
fn wave(direction: Direction, bin: usize) -> [f32; 2] {
    let bin = bin as i32 as f32;
    [bin * direction[0], bin * direction[1]]
}

/// What undoes a hydrophone's lead.
#[kernel_fn]
fn delay(lead: [f32; 2], turns: [f32; 2]) -> Complex {
    Complex::phasor(-(lead[0] * turns[0] + lead[1] * turns[1]))
}
