//! The four ways to split a block of Edatacalc into work items.

use skel::prelude::*;

use super::emitter::{Emitter, Sine};
use crate::geometry::Vec3;
use crate::waveform::Stretch;

/// The times of a block's rows.
#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
pub struct Clock {
    /// The number of the block's first sample.
    pub first: f64,
    pub period: f64,
}

#[kernel_fn]
impl Clock {
    fn time(&self, row: usize) -> f64 {
        (self.first + f64::from(row as i32)) * self.period
    }
}

/// What emitters send: the tones and their one cycle, then the stretches and their splines.
type Sounds<'a> = (
    &'a Vector<Sine>,
    &'a Vector<f32>,
    &'a Vector<Stretch>,
    &'a Matrix<f32>,
);

/// All that a block is made from.
#[derive(Clone, Copy)]
pub struct Work<'a> {
    pub clock: Clock,
    pub rows: usize,
    pub hydrophones: &'a Vector<Vec3>,
    pub emitters: &'a Vector<Emitter>,
    pub sounds: Sounds<'a>,
}

pub fn add() -> impl Kernel<(f32, f32), Output = f32> {
    kernel!(|noise: f32, sources: f32| noise + sources)
}

/// These add every emitter to the block.
impl Work<'_> {
    pub fn by_sample(self, block: &mut Matrix<f32>) -> skel::Result<()> {
        let (tones, cycle, stretches, splines) = self.sounds;
        block.update_rows(kernel!(|row: usize, pressures: &mut [f32]| {
            let time = self.clock.time(row);
            for emitter in self.emitters {
                for (pressure, &at) in pressures.iter_mut().zip(self.hydrophones) {
                    *pressure += emitter.heard(at, time, tones, cycle, stretches, splines);
                }
            }
        }))
    }

    pub fn by_sample_and_channel(self, block: &mut Matrix<f32>) -> skel::Result<()> {
        let (tones, cycle, stretches, splines) = self.sounds;
        let hear = kernel!(|row: usize, channel: usize| {
            let (at, time) = (self.hydrophones[channel], self.clock.time(row));
            let mut pressure = 0.0;
            for index in 0..self.emitters.len() {
                // `Emitter::heard`, written out: here skel knows that all lanes share its loops.
                let emitter = self.emitters[index];
                let (arrival, mut sum) = (emitter.arrival(at, time), 0.0);
                for k in emitter.first_stretch..emitter.end_stretch {
                    sum += arrival.of_waveform(&stretches[k], splines.row(k));
                }
                for k in emitter.first_tone..emitter.end_tone {
                    sum += arrival.of_tone(&tones[k], cycle);
                }
                pressure += sum / arrival.range;
            }
            pressure
        });
        block.update_with(generate(block.shape(), hear), add())
    }
}

/// These write a block for each emitter from `first` on, and silence for any past the last.
impl Work<'_> {
    pub fn by_sample_and_source(self, first: usize, parts: &mut Matrix<f32>) -> skel::Result<()> {
        let (tones, cycle, stretches, splines) = self.sounds;
        parts.update_rows(kernel!(|row: usize, pressures: &mut [f32]| {
            let (index, time) = (first + row / self.rows, self.clock.time(row % self.rows));
            for (pressure, &at) in pressures.iter_mut().zip(self.hydrophones) {
                *pressure = if index < self.emitters.len() {
                    self.emitters[index].heard(at, time, tones, cycle, stretches, splines)
                } else {
                    0.0
                };
            }
        }))
    }

    pub fn by_sample_source_and_channel(
        self,
        first: usize,
        parts: &mut Matrix<f32>,
    ) -> skel::Result<()> {
        let (tones, cycle, stretches, splines) = self.sounds;
        let hear = kernel!(|part: usize, row: usize, channel: usize| {
            let (index, at, time) = (
                first + part,
                self.hydrophones[channel],
                self.clock.time(row),
            );
            if index < self.emitters.len() {
                self.emitters[index].heard(at, time, tones, cycle, stretches, splines)
            } else {
                0.0
            }
        });
        let shape = (parts.rows() / self.rows, self.rows, parts.cols());
        generate(shape, hear)
            .reshape(parts.shape())
            .collect_into(parts)
    }
}
