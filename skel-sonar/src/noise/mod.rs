//! Noisegen: ambient sea noise, independent in each channel.
//!
//! One work item is a channel, whose state stays on the device between blocks.

pub mod filter;
mod spectrum;

use skel::prelude::*;
use skel::random::Rng;

use self::filter::{Filter, SECTIONS};
use crate::scenario::{Scenario, Sea};

/// The filters run this long before time zero, by when their start has died away.
const WARM_UP_SECONDS: f64 = 0.1;

pub fn warm_up_samples(sample_rate: u32) -> usize {
    (WARM_UP_SECONDS * f64::from(sample_rate)).round() as usize
}

#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
struct Channel {
    delays: [[f64; 2]; SECTIONS],
    rng: Rng,
}

#[kernel_fn]
impl Channel {
    fn next(&mut self, filter: &Filter) -> f32 {
        let white = self.rng.normal_f32();
        filter::step(filter, &mut self.delays, f64::from(white)) as f32
    }
}

pub struct Noisegen {
    filter: Filter,
    channels: Vector<Channel>,
}

impl Noisegen {
    /// The noise at time zero. Each channel draws from the stream of its own number.
    pub fn new(scenario: &Scenario, sea: Sea) -> skel::Result<Self> {
        let filter = Filter::fit(sea, f64::from(scenario.sample_rate));
        let (seed, warm_up) = (scenario.seed, warm_up_samples(scenario.sample_rate));
        let start = kernel!(|index: usize| {
            let mut channel = Channel {
                delays: [[0.0; 2]; SECTIONS],
                rng: Rng::new(seed, index as u64),
            };
            for _ in 0..warm_up {
                channel.next(&filter);
            }
            channel
        });
        let channels = generate(scenario.hydrophones.len(), start).collect()?;
        Ok(Self { filter, channels })
    }

    /// Overwrites a block with the next samples, in pascals.
    pub fn fill(&mut self, block: &mut Matrix<f32>) -> skel::Result<()> {
        let Self { filter, channels } = self;
        let filter = *filter;
        let step =
            kernel!(|channel: &mut Channel, _index: usize, _row: usize| channel.next(&filter));
        channels.unfold(block.shape().0, step).collect_into(block)
    }
}
