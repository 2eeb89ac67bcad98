//! Kernels that are bound by memory.

use skel::Result;
use skel::prelude::*;
use skel_gpu::Grid;

use crate::compare::{Bench, Times, compare};
use crate::hand::{Array, Program, value};

const SOURCE: &str = include_str!("cuda/streams.cu");

/// The blocks of the hand-written sum and scan. A multiple of 4.
const SHARES: usize = 1024;

pub fn len(bench: &Bench) -> usize {
    bench.size(20_000, 1 << 26)
}

/// Numbers from 0 to 1, with no period that a misplaced item could hide in.
pub fn numbers(len: usize) -> Result<Vector<f32>> {
    let number =
        kernel!(|i: usize| (i.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as f32 / 16_777_216.0);
    generate(len, number).collect()
}

/// A stream of `len` numbers and an output, for skel and for the hand-written kernels.
fn arrays(bench: &Bench, len: usize) -> Result<([Vector<f32>; 2], [Array; 2])> {
    let x = numbers(len)?;
    let array = || Array::new(&bench.device, x.as_slice()?);
    let arrays = [array()?, array()?];
    Ok(([x.collect()?, x], arrays))
}

pub fn copy(bench: &Bench) -> Result<Times> {
    let (len, program) = (len(bench), Program::new(&bench.device, SOURCE, &["copy"])?);
    let (x, quads) = (numbers(len)?, len as u32 / 4);
    let (from, to) = (
        Array::new(&bench.device, x.as_slice()?)?,
        Array::new(&bench.device, &vec![0_f32; len])?,
    );
    let arguments = [value(&quads), from.argument(), to.argument()];
    // SAFETY: both arrays have these quads.
    let theirs = || unsafe { program.launch("copy", Grid::Threads(len / 4), &arguments) };
    compare(
        bench,
        (&mut Vector::filled(len, 0.0), |y| x.collect_into(y)),
        (&to, theirs),
    )
}

pub fn saxpy(bench: &Bench) -> Result<Times> {
    let (len, program) = (len(bench), Program::new(&bench.device, SOURCE, &["saxpy"])?);
    let (([x, mut y], [from, to]), a, quads) = (arrays(bench, len)?, 0.5_f32, len as u32 / 4);
    let arguments = [value(&quads), value(&a), from.argument(), to.argument()];
    // SAFETY: both arrays have these quads.
    let theirs = || unsafe { program.launch("saxpy", Grid::Threads(len / 4), &arguments) };
    let saxpy = kernel!(|y: f32, x: f32| a * x + y);
    compare(bench, (&mut y, |y| y.update_with(&x, saxpy)), (&to, theirs))
}

pub fn reduce(bench: &Bench) -> Result<Times> {
    let (len, program) = (
        len(bench),
        Program::new(&bench.device, SOURCE, &["sum_floats"])?,
    );
    let (([x, _], [from, sum]), shares) = (arrays(bench, len)?, bench.size(8, SHARES));
    let sums = Array::new(&bench.device, &vec![0_f32; shares])?;
    let stage = |len: usize, blocks: usize, from: &Array, to: &Array| {
        let [quads, share] = [len / 4, (len / 4).div_ceil(blocks)].map(|n| n as u32);
        let arguments = [value(&quads), value(&share), from.argument(), to.argument()];
        // SAFETY: the input has these quads, and the output an item for each block.
        unsafe { program.launch("sum_floats", Grid::Blocks(blocks), &arguments) }
    };
    let theirs = || stage(len, shares, &from, &sums).and_then(|()| stage(shares, 1, &sums, &sum));
    compare(
        bench,
        (&mut Vector::filled(1, 0.0), |sum| x.sum_into(sum)),
        (&sum, theirs),
    )
}

pub fn scan(bench: &Bench) -> Result<Times> {
    let program = Program::new(&bench.device, SOURCE, &["sum_words", "scan_words"])?;
    let (len, shares) = (len(bench), bench.size(8, SHARES));
    let x = numbers(len)?
        .map(kernel!(|x: f32| (32.0 * x) as u32))
        .collect()?;
    let array = || Array::new(&bench.device, x.as_slice()?);
    let (from, sums, to, mut y) = (array()?, array()?, array()?, x.collect()?);
    let [quads, share] = [len / 4, (len / 4).div_ceil(shares)].map(|n| n as u32);
    let arguments = [
        value(&quads),
        value(&share),
        from.argument(),
        sums.argument(),
        to.argument(),
    ];
    // SAFETY: all three arrays have these quads, and so an item for each block.
    let theirs = || unsafe {
        program.launch("sum_words", Grid::Blocks(shares), &arguments[..4])?;
        program.launch("scan_words", Grid::Blocks(shares), &arguments)
    };
    let ours = x.scan(0, kernel!(|a: u32, b: u32| a + b));
    ours.collect_into(&mut y)?;
    theirs()?;
    let of_hand = to.read::<u32>(len)?;
    assert!(y.as_slice()? == of_hand, "the scans differ");
    bench.race(|| ours.collect_into(&mut y), theirs)
}

pub fn stencil(bench: &Bench) -> Result<Times> {
    let (side, program) = (
        len(bench).isqrt(),
        Program::new(&bench.device, SOURCE, &["stencil"])?,
    );
    let (([x, _], [from, to]), width) = (arrays(bench, side * side)?, side as u32);
    let arguments = [value(&width), from.argument(), to.argument()];
    // SAFETY: both arrays have `side` squared items.
    let theirs = || unsafe { program.launch("stencil", Grid::Threads(side * side), &arguments) };
    let mean = kernel!(
        |w: Window2<f32>| 0.2 * (w[(0, 0)] + w[(-1, 0)] + w[(1, 0)] + w[(0, -1)] + w[(0, 1)])
    );
    let ours = x.reshape((side, side)).stencil((1, 1), Edge::Clamp, mean);
    compare(
        bench,
        (&mut Matrix::filled((side, side), 0.0), |y| {
            ours.collect_into(y)
        }),
        (&to, theirs),
    )
}
