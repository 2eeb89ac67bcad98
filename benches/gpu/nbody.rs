//! The pull of all bodies on each.

use skel::Result;
use skel::prelude::*;
use skel_gpu::Grid;

use crate::compare::{Bench, Peer, Times};
use crate::hand::Launch;

pub fn nbody(bench: &Bench) -> Result<Times> {
    let count = bench.size(300, 1 << 16);
    // Each is x, y, z and a mass.
    let bodies = bench
        .numbers(4 * count, 4 * count)?
        .0
        .as_slice()?
        .as_chunks::<4>()
        .0
        .to_vec();
    let ((bodies, from), to) = (bench.both(count, bodies)?, bench.scratch(4 * count)?);
    let pull = kernel!(|own: [f32; 4]| {
        let mut sum = [0.0; 4];
        for other in bodies {
            let (x, y, z) = (other[0] - own[0], other[1] - own[1], other[2] - own[2]);
            let square = x * x + y * y + z * z + 0.01;
            let gain = other[3] / (square * square.sqrt());
            sum = [sum[0] + gain * x, sum[1] + gain * y, sum[2] + gain * z, 0.0];
        }
        sum
    });
    let launch = Launch::new("pull", Grid::Threads(count), &[&count, &from, &to]);
    let peer = Peer(include_str!("cuda/nbody.cu"), &[launch], &to);
    bench.chain(bodies.map(pull), peer, [count * count, 32 * count])
}
