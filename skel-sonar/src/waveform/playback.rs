//! A looped recording as a function of time.
//!
//! Recordings stay on the device at their own rates. One windowed sinc both brings a
//! stretch to the stored rate and removes what would alias.

use std::collections::HashMap;
use std::f64::consts::PI;
use std::sync::Arc;

use skel::prelude::*;

use super::stretch::OVERSAMPLING;
use crate::scenario::{Looped, Recording};

/// The filter passes this share of the top frequency, and stops all above the top.
const PASSED: f64 = 0.9;
/// A Blackman window's transition, in cycles over its length. It stops 74 dB.
const TRANSITION: f64 = 5.6;

/// Stored sample `n` lies `n · down / up` samples into the recording.
#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
pub struct Playback {
    /// Stored samples a second.
    pub rate: f64,
    up: i64,
    down: i64,
    /// Its part of the list of all recordings' samples.
    start: usize,
    length: usize,
    /// Where its `up` rows of `2 · reach` taps begin.
    first_tap: usize,
    reach: usize,
    pressure: f32,
}

#[kernel_fn]
impl Playback {
    /// A sample, in pascals at 1 m.
    pub fn sample(&self, recordings: &[f32], taps: &[f32], number: f64) -> f32 {
        let place = number as i64 * self.down;
        let cell = place.div_euclid(self.up);
        let row = self.first_tap + (place - cell * self.up) as usize * 2 * self.reach;
        let mut index = (cell + 1 - self.reach as i64).rem_euclid(self.length as i64) as usize;
        let mut sum = 0.0;
        for k in 0..2 * self.reach {
            sum += taps[row + k] * recordings[self.start + index];
            index = if index + 1 == self.length {
                0
            } else {
                index + 1
            };
        }
        self.pressure * sum
    }
}

/// Gathers the tables that playbacks read.
#[derive(Default)]
pub struct Playlist {
    pub playbacks: Vec<Playback>,
    pub recordings: Vec<f32>,
    pub taps: Vec<f32>,
    starts: HashMap<*const Recording, usize>,
}

impl Playlist {
    pub fn add(&mut self, looped: &Looped, sign: f64) -> Playback {
        let Recording {
            sample_rate,
            samples,
        } = &*looped.recording;
        let start = *(self.starts.entry(Arc::as_ptr(&looped.recording))).or_insert_with(|| {
            self.recordings.extend(samples);
            self.recordings.len() - samples.len()
        });

        // In cycles a sample of the recording.
        let top = looped.top / sample_rate;
        let up = (OVERSAMPLING * top).ceil();
        let down = (OVERSAMPLING * top).recip().floor().max(1.0);
        let reach = (0.5 * TRANSITION / ((1.0 - PASSED) * top)).ceil();
        let playback = Playback {
            rate: sample_rate * up / down,
            up: up as i64,
            down: down as i64,
            start,
            length: samples.len(),
            first_tap: self.taps.len(),
            reach: reach as usize,
            pressure: (sign * looped.pressure) as f32,
        };

        let cutoff = 0.5 * (1.0 + PASSED) * top;
        for phase in 0..playback.up {
            let offsets = (1..=2 * playback.reach).map(|k| k as f64 - reach - phase as f64 / up);
            self.taps
                .extend(offsets.map(|x| low_pass(x, cutoff, reach) as f32));
        }
        self.playbacks.push(playback);
        playback
    }
}

fn low_pass(x: f64, cutoff: f64, reach: f64) -> f64 {
    let angle = PI * x / reach;
    let window = 0.42 + 0.5 * angle.cos() + 0.08 * (2.0 * angle).cos();
    let sinc = if x == 0.0 {
        2.0 * cutoff
    } else {
        (2.0 * PI * cutoff * x).sin() / (PI * x)
    };
    window * sinc
}
