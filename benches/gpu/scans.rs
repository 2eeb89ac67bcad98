//! A scan, a filter and slides.

use skel::Result;
use skel::prelude::*;

use crate::compare::{Bench, Peer, Times};
use crate::hand::{Array, Launch, blocks};
use crate::reductions::add;

const SOURCE: &str = include_str!("cuda/scans.cu");

/// The radius of the slides, which the peers have as a constant.
const RADIUS: usize = 7;

/// Clears a board, and gives a block each tile of 4096 items.
fn looking_back(
    bench: &Bench,
    entry: &'static str,
    [from, to]: [&Array; 2],
) -> Result<[Launch; 2]> {
    let tiles = bench.len() / 4096;
    let board = bench.scratch(2 * (tiles + 256))?;
    Ok([
        Launch::new("clear", blocks([tiles / 256 + 1], 256), &[&board]),
        Launch::new(entry, blocks([tiles], 256), &[from, to, &board]),
    ])
}

pub fn scan(bench: &Bench) -> Result<Times> {
    let len = bench.len();
    let ((x, from), to) = (bench.numbers(len, len)?, bench.scratch(len)?);
    let launches = looking_back(bench, "scan", [&from, &to])?;
    bench.chain(
        x.scan(0.0, add()),
        Peer(SOURCE, &launches, &to),
        [len, 8 * len],
    )
}

/// Half of the items stay.
pub fn filter(bench: &Bench) -> Result<Times> {
    let len = bench.len();
    let ((x, from), to) = (bench.numbers(len, len)?, bench.scratch(len)?);
    let launches = looking_back(bench, "filter", [&from, &to])?;
    let keep = |kept: &mut _| {
        x.filter(kernel!(|x: f32| x < 0.5))
            .collect()
            .map(|new| *kept = new)
    };
    bench.call(
        &mut Vector::filled(0, 0.0),
        keep,
        Peer(SOURCE, &launches, &to),
        [len, 6 * len],
    )
}

pub fn slide(bench: &Bench) -> Result<Times> {
    let len = bench.len();
    let ((x, from), to) = (bench.numbers(len, len)?, bench.scratch(len)?);
    let launch = Launch::new(
        "slide",
        blocks([len.div_ceil(256 * 2 * RADIUS)], 256),
        &[&from, &to, &len],
    );
    bench.chain(
        x.slide(RADIUS, Edge::Clamp, add()),
        Peer(SOURCE, &[launch], &to),
        [len, 8 * len],
    )
}

pub fn slide_cols(bench: &Bench) -> Result<Times> {
    let (len, side) = (bench.len(), bench.side());
    let ((x, from), to) = (bench.numbers(len, (side, side))?, bench.scratch(len)?);
    let launch = Launch::new(
        "slide_cols",
        blocks([side / 256, side.div_ceil(2 * RADIUS)], 256),
        &[&from, &to, &side],
    );
    bench.chain(
        x.slide_cols(RADIUS, Edge::Clamp, add()),
        Peer(SOURCE, &[launch], &to),
        [len, 8 * len],
    )
}
