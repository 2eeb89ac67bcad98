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
    pub first_tone: usize,
    pub end_tone: usize,
    /// Its part of the list of all stretches.
    pub first_stretch: usize,
    pub end_stretch: usize,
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
        let arrival = self.arrival(hydrophone, time);
        let mut pressure = 0.0;
        for row in self.first_stretch..self.end_stretch {
            pressure += arrival.of_waveform(&stretches[row], splines.row(row));
        }
        for index in self.first_tone..self.end_tone {
            pressure += arrival.of_tone(&tones[index], cycle);
        }
        pressure / arrival.range
    }

    pub fn arrival(&self, hydrophone: Vec3, time: f64) -> Arrival {
        let delay = self.track.delay(hydrophone, time);
        Arrival {
            sent: time - delay,
            range: (self.sound_speed * delay) as f32,
        }
    }
}

/// When a sound left its emitter, and how far it has come.
#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
pub struct Arrival {
    sent: f64,
    pub range: f32,
}

/// Pressures at 1 m, less what is absorbed on the way.
#[kernel_fn]
impl Arrival {
    pub fn of_waveform(self, stretch: &Stretch, coefficients: &[f32]) -> f32 {
        let position = self.sent * stretch.sound.rate - stretch.first_sample;
        self.absorbed(
            spline::read(coefficients, position),
            stretch.sound.absorption,
        )
    }

    pub fn of_tone(self, tone: &Sine, cycle: &[f32]) -> f32 {
        let cycles = tone.frequency * self.sent;
        let unit = spline::read(cycle, (cycles - cycles.floor()) * CYCLE as f64);
        self.absorbed(tone.amplitude * unit, tone.absorption)
    }

    fn absorbed(self, pressure: f32, absorption: f32) -> f32 {
        if absorption == 0.0 {
            pressure
        } else {
            pressure * (-absorption * self.range).exp()
        }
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
