//! Noisegen as plain Rust.
//!
//! A block holds one channel after another, unlike skel's. That is the best
//! layout for this code: threads share no cache lines, and nothing is transposed.

use std::f32::consts::TAU;

use rayon::prelude::*;
use skel_sonar::noise::filter::{Filter, SECTIONS};
use skel_sonar::noise::warm_up_samples;
use skel_sonar::scenario::{Scenario, Sea};

pub struct PlainNoisegen {
    filter: Filter,
    channels: Vec<Channel>,
}

impl PlainNoisegen {
    pub fn new(scenario: &Scenario, sea: Sea) -> Self {
        let channels = (0..scenario.hydrophones.len() as u64).map(|stream| Channel {
            delays: [[0.0; 2]; SECTIONS],
            seed: scenario.seed,
            stream,
            drawn: 0,
            normals: [0.0; 4],
        });
        let mut noisegen = Self {
            filter: Filter::fit(sea, f64::from(scenario.sample_rate)),
            channels: channels.collect(),
        };
        let warm_up = warm_up_samples(scenario.sample_rate);
        noisegen.fill(&mut vec![0.0; warm_up * scenario.hydrophones.len()]);
        noisegen
    }

    pub fn fill(&mut self, block: &mut [f32]) {
        let outputs = block.chunks_mut(block.len() / self.channels.len());
        (self.channels.iter_mut().zip(outputs))
            .for_each(|(channel, output)| channel.fill(&self.filter, output));
    }

    pub fn par_fill(&mut self, block: &mut [f32]) {
        let outputs = block.par_chunks_mut(block.len() / self.channels.len());
        (self.channels.par_iter_mut().zip(outputs))
            .for_each(|(channel, output)| channel.fill(&self.filter, output));
    }
}

#[repr(align(128))]
struct Channel {
    delays: [[f64; 2]; SECTIONS],
    seed: u64,
    stream: u64,
    drawn: u64,
    normals: [f32; 4],
}

impl Channel {
    fn fill(&mut self, filter: &Filter, output: &mut [f32]) {
        // Drawing first keeps the library calls out of the filter's loop.
        output.fill_with(|| self.normal());
        for sample in output {
            let mut x = filter.gain * f64::from(*sample);
            for (section, delays) in filter.sections.iter().zip(&mut self.delays) {
                let y = x + delays[0];
                delays[0] = section.b1 * x + delays[1] - section.a1 * y;
                delays[1] = section.b2 * x - section.a2 * y;
                x = y;
            }
            *sample = x as f32;
        }
    }

    /// One Philox block serves four draws.
    fn normal(&mut self) -> f32 {
        let (block, place) = (self.drawn / 4, self.drawn % 4);
        if place == 0 {
            let [a, b, c, d] = philox(block, self.stream, self.seed);
            let (first, second) = (box_muller(a, b), box_muller(c, d));
            self.normals = [first.0, first.1, second.0, second.1];
        }
        self.drawn += 1;
        self.normals[place as usize]
    }
}

fn philox(block: u64, stream: u64, seed: u64) -> [u32; 4] {
    let halves = |x: u64| (x as u32, (x >> 32) as u32);
    let ((mut a, mut b), (mut c, mut d)) = (halves(block), halves(stream));
    let mut key = halves(seed);
    for _ in 0..10 {
        let (low_a, high_a) = halves(u64::from(a) * 0xd251_1f53);
        let (low_c, high_c) = halves(u64::from(c) * 0xcd9e_8d57);
        (a, b, c, d) = (high_c ^ b ^ key.0, low_c, high_a ^ d ^ key.1, low_a);
        key = (
            key.0.wrapping_add(0x9e37_79b9),
            key.1.wrapping_add(0xbb67_ae85),
        );
    }
    [a, b, c, d]
}

fn box_muller(radius_bits: u32, angle_bits: u32) -> (f32, f32) {
    let uniform = ((radius_bits >> 1) as f32 + 0.5) / 2_147_483_648.0;
    let radius = (-2.0 * uniform.ln()).sqrt();
    let (sin, cos) = (angle_bits as i32 as f32 * (TAU / 4_294_967_296.0)).sin_cos();
    (radius * cos, radius * sin)
}
