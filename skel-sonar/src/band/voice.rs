//! One source's band as a function of time, and the stretch of it that is stored.
//!
//! Complex Gaussian symbols, drawn at their own index, go through a low-pass
//! pulse and then modulate a carrier at the centre of the band. The cost of a
//! sample is thus the same however narrow the band is.

use std::f32::consts::TAU;

use skel::prelude::*;
use skel::random::Rng;

use super::pulse::{PHASES, REACH, ROLL_OFF};
use crate::geometry::{Track, Vec3};
use crate::scenario::{Band, Scenario};
use crate::spline::{self, PREFILTER_REACH};

/// Samples stored for each cycle of the band's top frequency.
const OVERSAMPLING: f64 = 10.0;
/// Samples stored before position zero, for the prefilter and the spline.
const LEAD_IN: f64 = (PREFILTER_REACH + 1) as f64;
/// The random stream of the first source. Those below are the hydrophones'.
const FIRST_STREAM: u64 = 1 << 32;

/// The in-phase and quadrature parts of an envelope.
#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
pub struct Iq {
    pub i: f32,
    pub q: f32,
}

/// Samples and symbols are numbered from time zero, in whole `f64`s.
#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
pub struct Voice {
    /// Samples a second.
    pub rate: f64,
    /// The sample at position zero of the stored stretch.
    pub first_sample: f64,
    /// The first symbol of the stored envelope.
    first_symbol: f64,
    symbols_per_sample: f64,
    cycles_per_sample: f64,
    track: Track,
    /// The middle of the array.
    centre: Vec3,
    /// The most by which a hydrophone's delay differs from the centre's.
    margin: f64,
    seed: u64,
    stream: u64,
    /// How many samples are stored.
    pub samples: usize,
    pressure: f32,
}

#[kernel_fn]
impl Voice {
    /// Moves the stored stretch to what the array hears from `time` on.
    pub fn heard_from(self, time: f64) -> Voice {
        let earliest = time - self.track.delay(self.centre, time) - self.margin;
        let mut voice = self;
        voice.first_sample = (earliest * self.rate).floor() - 1.0;
        voice.first_symbol =
            ((voice.first_sample - LEAD_IN) * self.symbols_per_sample).floor() - 1.0;
        voice
    }

    /// Counts from `REACH` symbols before the stored envelope.
    pub fn symbol(&self, index: usize) -> Iq {
        let number = self.first_symbol as i64 - REACH as i64 + index as i64;
        let mut rng = Rng::at(self.seed, self.stream, number as u64);
        let normals = rng.normals_f32();
        Iq {
            i: normals[0],
            q: normals[1],
        }
    }

    /// A stored sample, in pascals at 1 m, from this voice's row of envelopes.
    pub fn sample(&self, envelope: &[[Iq; PHASES]], index: usize) -> f32 {
        let number = self.first_sample - LEAD_IN + f64::from(index as i32);
        let symbols = number * self.symbols_per_sample - self.first_symbol;
        let (cell, t) = spline::locate(symbols * PHASES as f64 - 1.0);
        let mut i = [0.0; 4];
        let mut q = [0.0; 4];
        for k in 0..4 {
            let coefficient = envelope[(cell + k) / PHASES][(cell + k) % PHASES];
            i[k] = coefficient.i;
            q[k] = coefficient.q;
        }

        let cycles = number * self.cycles_per_sample;
        let angle = TAU * (cycles - cycles.floor()) as f32;
        self.pressure * (spline::blend(i, t) * angle.cos() - spline::blend(q, t) * angle.sin())
    }
}

impl Voice {
    /// The voice of `scenario.sources[source]`, storing all that the array can
    /// hear of it in any `span` seconds.
    pub fn new(scenario: &Scenario, source: usize, band: Band, span: f64) -> Self {
        // The edges lie outside the band, but for one that would cross 0 Hz.
        let half_edge = 0.5 * ROLL_OFF / (1.0 - ROLL_OFF) * (band.high - band.low);
        let (lower, upper) = ((band.low - half_edge).max(0.0), band.high + half_edge);
        let rate = OVERSAMPLING * band.high;

        let motion = scenario.sources[source].motion;
        let track = scenario.track(motion);
        let (centre, radius) = scenario.array_bounds();
        let margin = radius / (scenario.sound_speed - motion.velocity.length());
        // The Doppler factor never rises, so the first span hears the most.
        let heard = span - track.delay(centre, span) + track.delay(centre, 0.0) + 2.0 * margin;
        // The spline and the prefilter need their neighbours, and rounding two more at each end.
        let samples = (heard * rate).ceil() + 2.0 * LEAD_IN + 5.0;

        Self {
            rate,
            first_sample: 0.0,
            first_symbol: 0.0,
            symbols_per_sample: (upper - lower) * (1.0 + ROLL_OFF) / rate,
            cycles_per_sample: 0.5 * (lower + upper) / rate,
            track,
            centre,
            margin,
            seed: scenario.seed,
            stream: FIRST_STREAM + source as u64,
            samples: samples as usize,
            pressure: band.pressure as f32,
        }
    }

    /// How many symbols of the envelope the stored samples read.
    pub fn symbols(&self) -> usize {
        (self.samples as f64 * self.symbols_per_sample).ceil() as usize + 4
    }
}
