//! The pull of all bodies on each.

use skel::Result;
use skel::prelude::*;
use skel_gpu::Grid;

use crate::compare::{Bench, Times, check};
use crate::hand::{Array, Program, value};
use crate::streams::numbers;

pub fn nbody(bench: &Bench) -> Result<Times> {
    let program = Program::new(&bench.device, include_str!("cuda/nbody.cu"), &["pull"])?;
    let count = bench.size(300, 1 << 16);
    // Each is x, y, z and a mass.
    let bodies = Vector::from(numbers(4 * count)?.as_slice()?.as_chunks::<4>().0.to_vec());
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
    let mut pulls = bodies.map(pull).collect()?;

    let array = || Array::new(&bench.device, bodies.as_slice()?);
    let (from, to, number) = (array()?, array()?, count as u32);
    let arguments = [value(&number), from.argument(), to.argument()];
    // SAFETY: both arrays have `count` bodies.
    let theirs = || unsafe { program.launch("pull", Grid::Threads(count), &arguments) };
    theirs()?;
    check(pulls.as_slice()?.as_flattened(), &to.read(4 * count)?);
    bench.race(|| bodies.map(pull).collect_into(&mut pulls), theirs)
}
