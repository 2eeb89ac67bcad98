//! Edatacalc: what each hydrophone hears of the moving sources.
//!
//! One work item is a sample of a channel, so that neighbouring items write
//! neighbouring memory and read nearly the same part of each waveform.

mod emitter;

use skel::prelude::*;

use self::emitter::{Emitter, Sine};
use crate::geometry::Vec3;
use crate::scenario::Scenario;
use crate::waveform::Waveforms;

pub struct Edatacalc {
    hydrophones: Vector<Vec3>,
    emitters: Vector<Emitter>,
    tones: Vector<Sine>,
    cycle: Vector<f32>,
    sample_period: f64,
}

impl Edatacalc {
    pub fn new(scenario: &Scenario) -> Self {
        let (emitters, tones) = emitter::emitters(scenario);
        Self {
            hydrophones: Vector::from(scenario.hydrophones.clone()),
            emitters: Vector::from(emitters),
            tones: Vector::from(tones),
            cycle: Vector::from(emitter::sine_cycle()),
            sample_period: 1.0 / f64::from(scenario.sample_rate),
        }
    }

    /// Adds the sources to a block that starts at sample `first`, and that `waveforms` covers.
    pub fn add_to(
        &self,
        block: &mut Matrix<f32>,
        first: usize,
        waveforms: &Waveforms,
    ) -> skel::Result<()> {
        let Self {
            hydrophones,
            emitters,
            tones,
            cycle,
            ..
        } = self;
        let Waveforms {
            stretches, splines, ..
        } = waveforms;
        let first = first as f64;
        let hear = kernel!(|row: usize, channel: usize| {
            let time = (first + f64::from(row as i32)) * self.sample_period;
            let hydrophone = hydrophones[channel];
            let mut pressure = 0.0;
            for ray in 0..emitters.len() {
                pressure += emitters[ray].heard(hydrophone, time, tones, cycle, stretches, splines);
            }
            pressure
        });
        let add = kernel!(|noise: f32, sources: f32| noise + sources);
        block.update_with(generate(block.shape(), hear), add)
    }
}
