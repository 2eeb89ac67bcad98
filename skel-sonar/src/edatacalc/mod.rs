//! Edatacalc: what each hydrophone hears of the moving sources.

mod emitter;
mod work;

use skel::prelude::*;

use self::emitter::{Emitter, Sine};
use self::work::{Clock, Work};
use crate::decomposition::SignalItem;
use crate::geometry::Vec3;
use crate::scenario::Scenario;
use crate::waveform::Waveforms;

/// Where each emitter's part of a block is stored, emitters take turns to stay within this.
const MOST_PART_VALUES: usize = 1 << 25;

pub struct Edatacalc {
    item: SignalItem,
    hydrophones: Vector<Vec3>,
    emitters: Vector<Emitter>,
    tones: Vector<Sine>,
    cycle: Vector<f32>,
    sample_period: f64,
    /// A block for each emitter whose turn it is, one below the other.
    parts: Matrix<f32>,
    pub most_part_values: usize,
}

impl Edatacalc {
    pub fn new(scenario: &Scenario, item: SignalItem) -> Self {
        let (emitters, tones) = emitter::emitters(scenario);
        Self {
            item,
            hydrophones: Vector::from(scenario.hydrophones.clone()),
            emitters: Vector::from(emitters),
            tones: Vector::from(tones),
            cycle: Vector::from(emitter::sine_cycle()),
            sample_period: 1.0 / f64::from(scenario.sample_rate),
            parts: Matrix::filled((0, 0), 0.0),
            most_part_values: MOST_PART_VALUES,
        }
    }

    /// Adds the sources to a block that starts at sample `first`, and that `waveforms` covers.
    pub fn add_to(
        &mut self,
        block: &mut Matrix<f32>,
        first: usize,
        waveforms: &Waveforms,
    ) -> skel::Result<()> {
        let work = Work {
            clock: Clock {
                first: first as f64,
                period: self.sample_period,
            },
            rows: block.rows(),
            hydrophones: &self.hydrophones,
            emitters: &self.emitters,
            sounds: (
                &self.tones,
                &self.cycle,
                &waveforms.stretches,
                &waveforms.splines,
            ),
        };
        let fill = match self.item {
            _ if self.emitters.is_empty() => return Ok(()),
            SignalItem::Sample => return work.by_sample(block),
            SignalItem::SampleChannel => return work.by_sample_and_channel(block),
            SignalItem::SampleSource => Work::by_sample_and_source,
            SignalItem::SampleSourceChannel => Work::by_sample_source_and_channel,
        };

        let turns = self
            .emitters
            .len()
            .div_ceil((self.most_part_values / block.len()).max(1));
        let at_once = self.emitters.len().div_ceil(turns);
        let shape = (at_once * block.rows(), block.cols());
        if self.parts.shape() != shape {
            self.parts = Matrix::filled(shape, 0.0);
        }
        for turn in 0..turns {
            fill(work, turn * at_once, &mut self.parts)?;
            let sums = (&self.parts).reshape((at_once, block.len())).sum_cols();
            block.update_with(sums.reshape(block.shape()), work::add())?;
        }
        Ok(())
    }
}
