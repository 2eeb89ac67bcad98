//! Noisegen: ambient sea noise, independent in each channel.
//!
//! The channels' states stay on the device between blocks.

mod channel;
pub mod filter;
mod spectrum;
mod transition;

use skel::prelude::*;

use self::channel::Channel;
use self::filter::Filter;
pub use self::spectrum::density;
use self::transition::Transition;
use crate::decomposition::NoiseItem;
use crate::scenario::{Scenario, Sea};

/// The filters run this long before time zero, by when their start has died away.
const WARM_UP_SECONDS: f64 = 0.1;

pub fn warm_up_samples(sample_rate: u32) -> usize {
    (WARM_UP_SECONDS * f64::from(sample_rate)).round() as usize
}

pub struct Noisegen {
    filter: Filter,
    seed: u64,
    channels: Vector<Channel>,
    /// If a work item is a run: its length, and its one transition.
    runs: Option<(usize, Vector<Transition>)>,
    /// The samples made so far in each channel, with those of the warm-up.
    made: usize,
}

impl Noisegen {
    /// The noise at time zero.
    pub fn new(scenario: &Scenario, sea: Sea, item: NoiseItem) -> skel::Result<Self> {
        let filter = Filter::fit(sea, f64::from(scenario.sample_rate));
        let (seed, warm_up) = (scenario.seed, warm_up_samples(scenario.sample_rate));
        let start = kernel!(|index: usize| Channel::from_rest(&filter, seed, index, 0, warm_up));
        Ok(Self {
            filter,
            seed,
            channels: generate(scenario.hydrophones.len(), start).collect()?,
            runs: match item {
                NoiseItem::Channel => None,
                NoiseItem::Run(run) => Some((run, vec![Transition::new(&filter, run)].into())),
            },
            made: warm_up,
        })
    }

    /// Overwrites a block with the next samples, in pascals.
    pub fn fill(&mut self, block: &mut Matrix<f32>) -> skel::Result<()> {
        let Self {
            filter,
            channels,
            runs,
            ..
        } = self;
        let stream = Stream {
            filter,
            seed: self.seed,
            first: self.made,
        };
        match runs {
            None => stream.by_channels(channels, block)?,
            Some((run, transition)) => stream.by_runs(*run, transition, channels, block)?,
        }
        self.made += block.rows();
        Ok(())
    }
}

/// The noise from sample `first` on.
struct Stream<'a> {
    filter: &'a Filter,
    seed: u64,
    first: usize,
}

impl Stream<'_> {
    fn by_channels(
        self,
        channels: &mut Vector<Channel>,
        block: &mut Matrix<f32>,
    ) -> skel::Result<()> {
        let Self {
            filter,
            seed,
            first,
        } = self;
        let step = kernel!(|channel: &mut Channel, index: usize, row: usize| {
            channel.next(filter, seed, index, first + row)
        });
        channels.unfold(block.rows(), step).collect_into(block)
    }

    /// Filters each run from rest, carries the states from run to run, and filters again.
    fn by_runs(
        self,
        length: usize,
        transition: &Vector<Transition>,
        channels: &mut Vector<Channel>,
        block: &mut Matrix<f32>,
    ) -> skel::Result<()> {
        let Self {
            filter,
            seed,
            first,
        } = self;
        let (rows, count) = block.shape();
        let runs = rows.div_ceil(length);

        let from_rest = kernel!(|run: usize, index: usize| {
            Channel::from_rest(filter, seed, index, first + run * length, length).delays
        });
        let ends = generate((runs - 1, count), from_rest).collect()?;

        let carry = kernel!(|channel: &mut Channel, index: usize, run: usize| {
            if run > 0 {
                channel.delays = transition[0].carry(&channel.delays, ends[(run - 1, index)]);
            }
            Channel::at(channel.delays, seed, index, first + run * length)
        });
        let mut states = channels.unfold(runs, carry).collect()?;

        let step = kernel!(
            |channel: &mut Channel, (run, index): (usize, usize), step: usize| {
                // The last run stops where the block does, which is where the next begins.
                let row = run * length + step;
                if row < rows {
                    channel.next(filter, seed, index, first + row)
                } else {
                    0.0
                }
            }
        );
        let samples = states.unfold(length, step).reshape((runs * length, count));
        samples.slice((..rows, ..)).collect_into(block)?;
        states.row(runs - 1).collect_into(channels)
    }
}
