//! Scans, a filter, an expansion and slides.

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

pub fn scan_rows(bench: &Bench) -> Result<Times> {
    let (len, side) = (bench.len(), bench.side());
    let ((x, from), to) = (bench.numbers(len, (side, side))?, bench.scratch(len)?);
    let launch = Launch::new("scan_rows", blocks([side / 8], 256), &[&from, &to, &side]);
    bench.chain(
        x.scan_rows(0.0, add()),
        Peer(SOURCE, &[launch], &to),
        [len, 8 * len],
    )
}

pub fn scan_cols(bench: &Bench) -> Result<Times> {
    let (len, side, span) = (bench.len(), bench.side(), bench.size(32, 128));
    let ((x, from), to, spans) = (
        bench.numbers(len, (side, side))?,
        bench.scratch(len)?,
        side / span,
    );
    let (totals, carries) = (bench.scratch(len / span)?, bench.scratch(len / span)?);
    let grid = |spans| blocks([side / 256, spans], 256);
    let launches = [
        Launch::new("sum_spans", grid(spans), &[&from, &totals, &side, &span]),
        Launch::new(
            "scan_spans",
            grid(1),
            &[&totals, &carries, &totals, &side, &spans],
        ),
        Launch::new(
            "scan_spans",
            grid(spans),
            &[&from, &to, &carries, &side, &span],
        ),
    ];
    bench.chain(
        x.scan_cols(0.0, add()),
        Peer(SOURCE, &launches, &to),
        [len, 8 * len],
    )
}

/// An item gives up to 32, and 16 on average.
pub fn expand(bench: &Bench) -> Result<Times> {
    let (len, tiles) = (bench.len(), bench.len() / 16 / 256);
    let counts = (0..len as u32 / 16).map(|item| item * 13 % 33);
    let (x, from) = bench.both(len / 16, counts.collect())?;
    let (to, board) = (bench.scratch(2 * len)?, bench.scratch(2 * (tiles + 256))?);
    let launches = [
        Launch::new("clear", blocks([tiles / 256 + 1], 256), &[&board]),
        Launch::new("expand", blocks([tiles], 256), &[&from, &to, &board]),
    ];
    let expanded = x.expand(
        kernel!(|x: u32| x as usize),
        kernel!(|x: u32, k: usize| 100 * x + k as u32),
    );
    bench.chain(
        expanded,
        Peer(SOURCE, &launches, &to),
        [len, 4 * len + len / 4],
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
