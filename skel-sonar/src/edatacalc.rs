//! Edatacalc: what each hydrophone hears of the moving sources.
//!
//! One work item is a sample of a channel, so that neighbouring items write
//! neighbouring memory and read nearly the same part of each waveform.

use std::f64::consts::{SQRT_2, TAU};

use skel::prelude::*;

use crate::band::Bands;
use crate::geometry::{Track, Vec3};
use crate::scenario::Scenario;
use crate::spline;

/// Samples in the one stored cycle that all tones share.
const CYCLE: usize = 16;

#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
struct Emitter {
    track: Track,
    /// The source's part of the list of all tones.
    first_tone: usize,
    end_tone: usize,
    /// The source's row of the waveforms, if `has_band`.
    band: usize,
    has_band: bool,
}

#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
struct Sine {
    frequency: f64,
    /// The peak pressure at 1 m.
    amplitude: f32,
}

#[kernel_fn]
impl Sine {
    fn at(&self, cycle: &[f32], time: f64) -> f32 {
        let cycles = self.frequency * time;
        self.amplitude * spline::read(cycle, (cycles - cycles.floor()) * CYCLE as f64)
    }
}

pub struct Edatacalc {
    hydrophones: Vector<Vec3>,
    emitters: Vector<Emitter>,
    tones: Vector<Sine>,
    cycle: Vector<f32>,
    sound_speed: f64,
    sample_period: f64,
}

impl Edatacalc {
    pub fn new(scenario: &Scenario) -> Self {
        let mut emitters = Vec::new();
        let mut tones = Vec::new();
        let mut bands = 0;
        for source in &scenario.sources {
            emitters.push(Emitter {
                track: scenario.track(source.motion),
                first_tone: tones.len(),
                end_tone: tones.len() + source.tones.len(),
                band: bands,
                has_band: source.band.is_some(),
            });
            bands += usize::from(source.band.is_some());
            tones.extend(source.tones.iter().map(|tone| Sine {
                frequency: tone.frequency,
                amplitude: (SQRT_2 * tone.pressure) as f32,
            }));
        }
        Self {
            hydrophones: Vector::from(scenario.hydrophones.clone()),
            emitters: Vector::from(emitters),
            tones: Vector::from(tones),
            cycle: Vector::from(sine_cycle()),
            sound_speed: scenario.sound_speed,
            sample_period: 1.0 / f64::from(scenario.sample_rate),
        }
    }

    /// Adds the sources to a block that starts at sample `first`, and that `bands` covers.
    pub fn add_to(&self, block: &mut Matrix<f32>, first: usize, bands: &Bands) -> skel::Result<()> {
        let first = first as f64;
        let hear = kernel!(|row: usize, channel: usize| {
            let time = (first + f64::from(row as i32)) * self.sample_period;
            let hydrophone = self.hydrophones[channel];
            let mut pressure = 0.0;
            for source in 0..self.emitters.len() {
                let emitter = self.emitters[source];
                let delay = emitter.track.delay(hydrophone, time);
                let sent = time - delay;

                let mut emitted = 0.0;
                if emitter.has_band {
                    let voice = bands.voices[emitter.band];
                    let position = sent * voice.rate - voice.first_sample;
                    emitted = spline::read(bands.waveforms.row(emitter.band), position);
                }
                for tone in emitter.first_tone..emitter.end_tone {
                    emitted += self.tones[tone].at(self.cycle, sent);
                }
                pressure += emitted / (self.sound_speed * delay) as f32;
            }
            pressure
        });
        let add = kernel!(|noise: f32, sources: f32| noise + sources);
        block.update_with(generate(block.shape(), hear), add)
    }
}

/// Spline coefficients of a unit sine, for positions from 0 to `CYCLE` inclusive.
fn sine_cycle() -> Vec<f32> {
    let step = 1.0 / CYCLE as f64;
    (0..CYCLE + 4)
        .map(|i| ((TAU * (i as f64 - 1.0) * step).sin() / spline::gain(step)) as f32)
        .collect()
}
