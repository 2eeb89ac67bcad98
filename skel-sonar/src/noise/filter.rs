//! The cascade of biquads that turns white noise into sea noise.
//!
//! Each biquad is a Butterworth shelf, a smooth step in level. The steps stand
//! between nodes that are evenly spaced in log frequency, and their heights are
//! adjusted until the cascade meets the spectrum at every node. Below the first
//! node there is no step, so the spectrum levels off.

use std::array;
use std::f64::consts::{PI, SQRT_2};

use skel::prelude::*;

use super::spectrum::density;
use crate::scenario::Sea;

pub const SECTIONS: usize = 13;

/// The filter's state.
pub type Delays = [[f64; 2]; SECTIONS];
pub const AT_REST: Delays = [[0.0; 2]; SECTIONS];

const LOWEST_NODE_HERTZ: f64 = 20.0;
/// As a share of the sample rate.
const HIGHEST_NODE: f64 = 0.475;
const FITTING_ROUNDS: usize = 50;

/// `(1 + b1 z⁻¹ + b2 z⁻²) / (1 + a1 z⁻¹ + a2 z⁻²)`
#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
pub struct Biquad {
    pub b1: f64,
    pub b2: f64,
    pub a1: f64,
    pub a2: f64,
}

#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
pub struct Filter {
    pub gain: f64,
    pub sections: [Biquad; SECTIONS],
}

/// Filters one sample, in transposed direct form II.
#[kernel_fn]
pub fn step(filter: &Filter, delays: &mut Delays, input: f64) -> f64 {
    let mut x = filter.gain * input;
    for k in 0..SECTIONS {
        let section = filter.sections[k];
        let y = x + delays[k][0];
        delays[k][0] = section.b1 * x + delays[k][1] - section.a1 * y;
        delays[k][1] = section.b2 * x - section.a2 * y;
        x = y;
    }
    x
}

impl Filter {
    /// The filter that turns white noise of unit variance into pascals.
    pub fn fit(sea: Sea, sample_rate: f64) -> Self {
        // Frequencies are warped as the bilinear transform will unwarp them.
        let lowest = (PI * LOWEST_NODE_HERTZ / sample_rate).tan();
        let highest = (PI * HIGHEST_NODE).tan();
        let node = |k: f64| lowest * (highest / lowest).powf(k / SECTIONS as f64);
        let wanted: [f64; SECTIONS + 1] = array::from_fn(|k| {
            let frequency = node(k as f64).atan() / PI * sample_rate;
            density(sea, frequency) * sample_rate / 2.0
        });

        let mut shelves: [Shelf; SECTIONS] = array::from_fn(|k| Shelf {
            corner: node(k as f64 + 0.5),
            height: 1.0,
        });
        let shortfall = |shelves: &[Shelf], k: usize| {
            let powers = shelves.iter().map(|shelf| shelf.power(node(k as f64)));
            wanted[k] / powers.product::<f64>()
        };
        for _ in 0..FITTING_ROUNDS {
            for k in 0..SECTIONS {
                shelves[k].height *= (shortfall(&shelves, k + 1) / shortfall(&shelves, k)).sqrt();
            }
        }

        let designs = shelves.map(Shelf::biquad);
        let gains = designs.iter().map(|(gain, _)| gain);
        Self {
            gain: shortfall(&shelves, SECTIONS / 2).sqrt() * gains.product::<f64>(),
            sections: designs.map(|(_, biquad)| biquad),
        }
    }
}

/// An analogue filter whose amplitude goes from 1 to `height` around `corner`.
#[derive(Clone, Copy)]
struct Shelf {
    corner: f64,
    height: f64,
}

impl Shelf {
    fn power(self, frequency: f64) -> f64 {
        let x = (frequency / self.corner).powi(4);
        (1.0 + x * self.height) / (1.0 + x / self.height)
    }

    /// The bilinear transform, as a gain and a biquad.
    fn biquad(self) -> (f64, Biquad) {
        let butterworth = |corner: f64| {
            let (linear, square) = (SQRT_2 / corner, corner.powi(-2));
            let first = 1.0 + linear + square;
            let (second, third) = (2.0 - 2.0 * square, 1.0 - linear + square);
            (first, second / first, third / first)
        };
        let spread = self.height.powf(0.25);
        let (b0, b1, b2) = butterworth(self.corner / spread);
        let (a0, a1, a2) = butterworth(self.corner * spread);
        (b0 / a0, Biquad { b1, b2, a1, a2 })
    }
}
