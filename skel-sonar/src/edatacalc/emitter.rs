//! What one hydrophone hears along one ray at one time. Every decomposition calls this.

use std::f64::consts::{SQRT_2, TAU};

use skel::prelude::*;

use crate::geometry::{Track, Vec3};
use crate::scenario::Scenario;
use crate::spline;
use crate::waveform::Stretch;

/// Samples in the one stored cycle that all tones share.
const CYCLE: usize = 16;

/// A source, or its image in the surface.
#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
pub struct Emitter {
    track: Track,
    sound_speed: f64,
    /// Its part of the list of all tones.
    first_tone: usize,
    end_tone: usize,
    /// Its part of the list of all stretches.
    first_stretch: usize,
    end_stretch: usize,
}

#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
pub struct Sine {
    frequency: f64,
    /// The peak pressure at 1 m.
    amplitude: f32,
    /// In nepers a metre.
    absorption: f32,
}

#[kernel_fn]
impl Emitter {
    /// In pascals.
    pub fn heard(
        &self,
        hydrophone: Vec3,
        time: f64,
        tones: &[Sine],
        cycle: &[f32],
        stretches: &[Stretch],
        splines: MatrixRef<f32>,
    ) -> f32 {
        let delay = self.track.delay(hydrophone, time);
        let (sent, range) = (time - delay, (self.sound_speed * delay) as f32);

        let mut pressure = 0.0;
        for row in self.first_stretch..self.end_stretch {
            let position = sent * stretches[row].sound.rate - stretches[row].first_sample;
            let emitted = spline::read(splines.row(row), position);
            pressure += absorbed(emitted, stretches[row].sound.absorption, range);
        }
        for index in self.first_tone..self.end_tone {
            let tone = tones[index];
            let cycles = tone.frequency * sent;
            let unit = spline::read(cycle, (cycles - cycles.floor()) * CYCLE as f64);
            pressure += absorbed(tone.amplitude * unit, tone.absorption, range);
        }
        pressure / range
    }
}

#[kernel_fn]
fn absorbed(pressure: f32, absorption: f32, range: f32) -> f32 {
    if absorption == 0.0 {
        pressure
    } else {
        pressure * (-absorption * range).exp()
    }
}

/// One for each ray, and the tones of all.
pub fn emitters(scenario: &Scenario) -> (Vec<Emitter>, Vec<Sine>) {
    let (mut emitters, mut tones, mut stretches) = (Vec::new(), Vec::new(), 0);
    for ray in scenario.rays() {
        let (first_tone, first_stretch) = (tones.len(), stretches);
        tones.extend(ray.source.tones.iter().map(|tone| Sine {
            frequency: tone.frequency,
            amplitude: (ray.sign * SQRT_2 * tone.pressure) as f32,
            absorption: scenario.propagation.absorption_at(tone.frequency),
        }));
        stretches += usize::from(ray.source.band.is_some()) + usize::from(ray.source.wav.is_some());
        emitters.push(Emitter {
            track: scenario.track(ray.motion),
            sound_speed: scenario.sound_speed,
            first_tone,
            end_tone: tones.len(),
            first_stretch,
            end_stretch: stretches,
        });
    }
    (emitters, tones)
}

/// Spline coefficients of a unit sine, for positions from 0 to `CYCLE` inclusive.
pub fn sine_cycle() -> Vec<f32> {
    let step = 1.0 / CYCLE as f64;
    (0..CYCLE + 4)
        .map(|i| ((TAU * (i as f64 - 1.0) * step).sin() / spline::gain(step)) as f32)
        .collect()
}
