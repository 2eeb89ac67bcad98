//! The part of a waveform that the array is about to hear.

use skel::prelude::*;

use crate::geometry::{self, Track, Vec3};
use crate::scenario::{Ray, Scenario};
use crate::spline::PREFILTER_REACH;

/// Samples stored for each cycle of a waveform's top frequency.
pub const OVERSAMPLING: f64 = 10.0;
/// Samples stored before position zero, for the prefilter and the spline.
const LEAD_IN: f64 = (PREFILTER_REACH + 1) as f64;

/// What fills a stretch.
#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
pub struct Sound {
    /// Among the bands, or else among the playbacks.
    pub index: usize,
    pub is_band: bool,
    /// In nepers a metre.
    pub absorption: f32,
    /// Samples a second.
    pub rate: f64,
}

/// Samples are numbered from time zero, in whole `f64`s.
#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
pub struct Stretch {
    pub sound: Sound,
    /// The sample at position zero.
    pub first_sample: f64,
    /// How many samples are stored.
    pub samples: usize,
    track: Track,
    /// The middle of the array.
    centre: Vec3,
    /// The most by which a hydrophone's delay differs from the centre's.
    margin: f64,
}

#[kernel_fn]
impl Stretch {
    /// Moves to what the array hears from `time` on.
    pub fn heard_from(self, time: f64) -> Stretch {
        let earliest = time - self.track.delay(self.centre, time) - self.margin;
        let mut stretch = self;
        stretch.first_sample = (earliest * self.sound.rate).floor() - 1.0;
        stretch
    }

    pub fn first_stored(&self) -> f64 {
        self.first_sample - LEAD_IN
    }
}

impl Stretch {
    /// Long enough for all that the array can hear along `ray` in any `span` seconds.
    pub fn new(scenario: &Scenario, ray: &Ray, sound: Sound, span: f64) -> Self {
        let track = scenario.track(ray.motion);
        let (centre, radius) = geometry::bounds(&scenario.hydrophones);
        let margin = radius / (scenario.sound_speed - ray.motion.velocity.length());
        // The Doppler factor never rises, so the first span hears the most.
        let heard = span - track.delay(centre, span) + track.delay(centre, 0.0) + 2.0 * margin;
        // The spline and the prefilter need their neighbours, and rounding two more at each end.
        let samples = (heard * sound.rate).ceil() + 2.0 * LEAD_IN + 5.0;
        Self {
            sound,
            first_sample: 0.0,
            samples: samples as usize,
            track,
            centre,
            margin,
        }
    }
}
