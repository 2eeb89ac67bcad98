//! One channel's noise, a sample at a time. Both decompositions call this.

use skel::prelude::*;
use skel::random::Rng;

use super::filter::{self, Delays, Filter};

/// Each channel draws from the random stream of its own index. Samples are numbered from the
/// start of the warm-up.
#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
pub struct Channel {
    pub delays: Delays,
    /// The generator draws four at a time.
    normals: [f32; 4],
}

#[kernel_fn]
impl Channel {
    /// Ready to give sample `number`.
    pub fn at(delays: Delays, seed: u64, stream: usize, number: usize) -> Channel {
        Channel {
            delays,
            normals: normals(seed, stream, number),
        }
    }

    pub fn next(&mut self, filter: &Filter, seed: u64, stream: usize, number: usize) -> f32 {
        let place = number % 4;
        if place == 0 {
            self.normals = normals(seed, stream, number);
        }
        filter::step(filter, &mut self.delays, f64::from(self.normals[place])) as f32
    }

    /// What a filter that was silent before sample `first` has become after `count` samples.
    pub fn from_rest(
        filter: &Filter,
        seed: u64,
        stream: usize,
        first: usize,
        count: usize,
    ) -> Channel {
        let mut channel = Channel::at(filter::AT_REST, seed, stream, first);
        for step in 0..count {
            channel.next(filter, seed, stream, first + step);
        }
        channel
    }
}

#[kernel_fn]
fn normals(seed: u64, stream: usize, number: usize) -> [f32; 4] {
    Rng::at(seed, stream as u64, (number / 4) as u64).normals_f32()
}
