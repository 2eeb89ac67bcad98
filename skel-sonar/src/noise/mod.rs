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
    /// The generator draws four at a time.
    normals: [f32; 4],
}

#[kernel_fn]
impl Channel {
    /// The next sample, whose `number` counts from the start of the warm-up.
    fn next(&mut self, filter: &Filter, seed: u64, stream: usize, number: usize) -> f32 {
        let place = number % 4;
        if place == 0 {
            self.normals = Rng::at(seed, stream as u64, (number / 4) as u64).normals_f32();
        }
        filter::step(filter, &mut self.delays, f64::from(self.normals[place])) as f32
    }
}

pub struct Noisegen {
    filter: Filter,
    seed: u64,
    channels: Vector<Channel>,
    /// The samples made so far in each channel, with those of the warm-up.
    made: usize,
}

impl Noisegen {
    /// The noise at time zero. Each channel draws from the stream of its own index.
    pub fn new(scenario: &Scenario, sea: Sea) -> skel::Result<Self> {
        let filter = Filter::fit(sea, f64::from(scenario.sample_rate));
        let (seed, warm_up) = (scenario.seed, warm_up_samples(scenario.sample_rate));
        let start = kernel!(|index: usize| {
            let mut channel = Channel {
                delays: [[0.0; 2]; SECTIONS],
                normals: [0.0; 4],
            };
            for number in 0..warm_up {
                channel.next(&filter, seed, index, number);
            }
            channel
        });
        Ok(Self {
            filter,
            seed,
            channels: generate(scenario.hydrophones.len(), start).collect()?,
            made: warm_up,
        })
    }

    /// Overwrites a block with the next samples, in pascals.
    pub fn fill(&mut self, block: &mut Matrix<f32>) -> skel::Result<()> {
        let rows = block.shape().0;
        let step = kernel!(|channel: &mut Channel, index: usize, row: usize| {
            channel.next(&self.filter, self.seed, index, self.made + row)
        });
        self.channels.unfold(rows, step).collect_into(block)?;
        self.made += rows;
        Ok(())
    }
}
