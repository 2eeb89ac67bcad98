//! Stencils, alone, in a chain, and over many steps. Their edges clamp.

use skel::Result;
use skel::prelude::*;

use crate::compare::{Bench, Peer, Times};
use crate::hand::{Launch, blocks};

const SOURCE: &str = include_str!("cuda/stencils.cu");

fn mean() -> impl Kernel<Window2<f32>, Output = f32> + Copy {
    kernel!(|w: Window2<f32>| 0.2 * (w[(0, 0)] + w[(-1, 0)] + w[(1, 0)] + w[(0, -1)] + w[(0, 1)]))
}

pub fn five_points(bench: &Bench) -> Result<Times> {
    let (len, side) = (bench.len(), bench.side());
    let ((x, from), to) = (bench.numbers(len, (side, side))?, bench.scratch(len)?);
    let launch = Launch::new(
        "five_points",
        blocks([side / 128, side / 8], 128),
        &[&from, &to, &side],
    );
    bench.chain(
        x.stencil((1, 1), Edge::Clamp, mean()),
        Peer(SOURCE, &[launch], &to),
        [len, 8 * len],
    )
}

/// Seven by seven weights.
pub fn convolve(bench: &Bench) -> Result<Times> {
    let (len, side) = (bench.len(), bench.side());
    let ((x, from), to) = (bench.numbers(len, (side, side))?, bench.scratch(len)?);
    let weights: [[f32; 7]; 7] =
        std::array::from_fn(|r| std::array::from_fn(|c| (7 * r + c) as f32 / 1176.0));
    let grid = blocks([side / 128, side / 8], 128);
    let launch = Launch::new("convolve", grid, &[&from, &to, &side, &weights]);
    let convolve = kernel!(|w: Window2<f32>| {
        let mut sum = 0.0_f32;
        for r in -3..=3 {
            for c in -3..=3 {
                sum = w[(r, c)].mul_add(weights[(r + 3) as usize][(c + 3) as usize], sum);
            }
        }
        sum
    });
    bench.chain(
        x.stencil((3, 3), Edge::Clamp, convolve),
        Peer(SOURCE, &[launch], &to),
        [len, 8 * len],
    )
}

/// A blur, a dilation, and the difference from the input.
pub fn chain(bench: &Bench) -> Result<Times> {
    let (len, side) = (bench.len(), bench.side());
    let ((x, from), to) = (bench.numbers(len, (side, side))?, bench.scratch(len)?);
    let launch = Launch::new(
        "chain",
        blocks([side / 128, side / 8], 128),
        &[&from, &to, &side],
    );
    let dilate = kernel!(|w: Window2<f32>| w[(0, 0)]
        .max(w[(-1, 0)])
        .max(w[(1, 0)])
        .max(w[(0, -1)])
        .max(w[(0, 1)]));
    let peaks = x
        .stencil((1, 1), Edge::Clamp, mean())
        .stencil((1, 1), Edge::Clamp, dilate);
    let chain = peaks.zip(&x).map(kernel!(|peak: f32, x: f32| peak - x));
    bench.chain(chain, Peer(SOURCE, &[launch], &to), [len, 8 * len])
}

/// Eight steps of the five points.
pub fn iterate(bench: &Bench) -> Result<Times> {
    let (len, side) = (bench.len(), bench.side());
    let ((mut x, own), spare) = (bench.numbers(len, (side, side))?, bench.scratch(len)?);
    let grid = blocks([side.div_ceil(120), side.div_ceil(56)], 512);
    let launches = [[&own, &spare], [&spare, &own]]
        .map(|[from, to]| Launch::new("four_steps", grid, &[from, to, &side]));
    let steps = |x: &mut Matrix<f32>| x.iterate(8, |x| x.stencil((1, 1), Edge::Clamp, mean()));
    bench.call(
        &mut x,
        steps,
        Peer(SOURCE, &launches, &own),
        [8 * len, 8 * len],
    )
}

/// Seven points in three dimensions.
pub fn seven_points(bench: &Bench) -> Result<Times> {
    let (len, side) = (bench.len(), bench.size(64, 512));
    let shape @ (layers, rows, cols) = (side, side, len / side / side);
    let ((x, from), to) = (bench.numbers(len, shape)?, bench.scratch(len)?);
    let grid = blocks([cols / 64, rows / 4, layers / 4], 256);
    let launch = Launch::new("seven_points", grid, &[&from, &to, &layers, &rows, &cols]);
    let spread = kernel!(|w: Window3<f32>| {
        let near = w[(-1, 0, 0)]
            + w[(1, 0, 0)]
            + w[(0, -1, 0)]
            + w[(0, 1, 0)]
            + w[(0, 0, -1)]
            + w[(0, 0, 1)];
        0.4 * w[(0, 0, 0)] + 0.1 * near
    });
    bench.chain(
        x.stencil((1, 1, 1), Edge::Clamp, spread),
        Peer(SOURCE, &[launch], &to),
        [len, 8 * len],
    )
}

/// A filter of 63 taps over a vector.
pub fn fir(bench: &Bench) -> Result<Times> {
    let len = bench.len();
    let ((x, from), (taps, table), to) = (
        bench.numbers(len, len)?,
        bench.numbers(63, 63)?,
        bench.scratch(len)?,
    );
    let launch = Launch::new("fir", blocks([len / 512], 128), &[&from, &to, &table, &len]);
    let fir = kernel!(|w: Window1<f32>| {
        let mut sum = 0.0_f32;
        for k in -31..=31 {
            sum = w[k].mul_add(taps[(k + 31) as usize], sum);
        }
        sum
    });
    bench.chain(
        x.stencil(31, Edge::Clamp, fir),
        Peer(SOURCE, &[launch], &to),
        [len, 8 * len],
    )
}
