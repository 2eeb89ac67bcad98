//! Runs a scenario block by block, on the current backend.

use std::time::{Duration, Instant};

use skel::prelude::*;

use crate::decomposition::Decomposition;
use crate::edatacalc::Edatacalc;
use crate::error::{Error, Result};
use crate::noise::Noisegen;
use crate::scenario::Scenario;
use crate::waveform::Waveforms;

const MOST_BLOCK_VALUES: usize = 1 << 27;

/// The time spent so far in each stage that the scenario needs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timings {
    pub noisegen: Duration,
    pub waveforms: Duration,
    pub edatacalc: Duration,
}

pub struct Simulator {
    noisegen: Option<Noisegen>,
    waveforms: Waveforms,
    edatacalc: Edatacalc,
    block: Matrix<f32>,
    done: usize,
    samples: usize,
    pub timings: Timings,
}

impl Simulator {
    /// Prepares to make `block` samples at a time, which must be at least one.
    pub fn new(scenario: &Scenario, block: usize) -> Result<Self> {
        Self::split(
            scenario,
            block,
            Decomposition::suited_to(&Backend::current()?),
        )
    }

    /// The same, with the kernels split as `decomposition` says.
    pub fn split(scenario: &Scenario, block: usize, decomposition: Decomposition) -> Result<Self> {
        let channels = scenario.hydrophones.len();
        let rows = block.min(scenario.samples);
        let most_rows = MOST_BLOCK_VALUES / channels;
        if !(1..=most_rows).contains(&rows) {
            return Err(Error::Input(format!(
                "--block: must be from 1 to {most_rows} with {channels} channels, not {block}"
            )));
        }
        Ok(Self {
            waveforms: Waveforms::new(scenario, rows)?,
            noisegen: (scenario
                .sea
                .map(|sea| Noisegen::new(scenario, sea, decomposition.noisegen)))
            .transpose()?,
            edatacalc: Edatacalc::new(scenario, decomposition.edatacalc),
            block: Matrix::filled((rows, channels), 0.0),
            done: 0,
            samples: scenario.samples,
            timings: Timings::default(),
        })
    }

    /// The next block, a row a sample and a column a channel, in pascals.
    /// It stays on the device until it is read.
    pub fn next_block(&mut self) -> Result<Option<&Matrix<f32>>> {
        let (full, channels) = self.block.shape();
        let (first, rows) = (self.done, full.min(self.samples - self.done));
        if rows == 0 {
            return Ok(None);
        }
        if rows < full {
            self.block = Matrix::filled((rows, channels), 0.0);
        }

        let block = &mut self.block;
        match &mut self.noisegen {
            Some(noisegen) => self.timings.noisegen += timed(|| noisegen.fill(block))?,
            None => {
                let silence = kernel!(|_row: usize, _channel: usize| 0.0_f32);
                generate(block.shape(), silence).collect_into(block)?;
            }
        }
        if !self.waveforms.stretches.is_empty() {
            self.timings.waveforms += timed(|| self.waveforms.cover(first..first + rows))?;
        }
        self.timings.edatacalc += timed(|| self.edatacalc.add_to(block, first, &self.waveforms))?;

        self.done += rows;
        Ok(Some(block))
    }
}

/// Times a stage to its end, which on a device comes after the launch returns.
fn timed(stage: impl FnOnce() -> skel::Result<()>) -> skel::Result<Duration> {
    let start = Instant::now();
    stage()?;
    Backend::current()?.wait()?;
    Ok(start.elapsed())
}
