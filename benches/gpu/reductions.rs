//! Reductions: of all items, of rows, of columns and of pairs. Also a histogram.

use skel::Result;
use skel::prelude::*;

use crate::compare::{Bench, Peer, Times};
use crate::hand::{Array, Launch, blocks};

const SOURCE: &str = include_str!("cuda/reductions.cu");

pub fn add() -> impl Kernel<(f32, f32), Output = f32> + Copy {
    kernel!(|a: f32, b: f32| a + b)
}

/// Sums rows of `cols` with a team of threads each.
fn in_teams(
    entry: &'static str,
    team: usize,
    [from, to]: [&Array; 2],
    (rows, cols): (usize, usize),
) -> Launch {
    Launch::new(
        entry,
        blocks([(rows * team).div_ceil(256)], 256),
        &[from, to, &rows, &cols],
    )
}

pub fn sum(bench: &Bench) -> Result<Times> {
    let (len, shares) = (bench.len(), bench.len() / 32_768);
    let ((x, from), sums, to) = (
        bench.numbers(len, len)?,
        bench.scratch(shares)?,
        bench.scratch(1)?,
    );
    let launches = [
        Launch::new(
            "sum_shares",
            blocks([shares], 256),
            &[&from, &sums, &(len / shares)],
        ),
        Launch::new("sum_shares", blocks([1], 256), &[&sums, &to, &shares]),
    ];
    bench.call(
        &mut Vector::filled(1, 0.0),
        |sum| x.sum_into(sum),
        Peer(SOURCE, &launches, &to),
        [len, 4 * len],
    )
}

/// A reduction that keeps the items' order.
pub fn fold(bench: &Bench) -> Result<Times> {
    let (len, side) = (bench.len(), bench.side());
    let ((x, from), folds, to) = (
        bench.numbers(len, len)?,
        bench.scratch(side)?,
        bench.scratch(1)?,
    );
    let launches = [
        in_teams("fold_rows", 32, [&from, &folds], (side, side)),
        in_teams("fold_rows", 32, [&folds, &to], (1, side)),
    ];
    let ours = |total: &mut _| x.reduce_into(0.0, add(), total);
    bench.call(
        &mut Vector::filled(1, 0.0),
        ours,
        Peer(SOURCE, &launches, &to),
        [len, 4 * len],
    )
}

fn sum_rows_of(bench: &Bench, cols: usize, entry: &'static str, team: usize) -> Result<Times> {
    let shape @ (rows, _) = (bench.len() / cols.next_power_of_two(), cols);
    let ((x, from), to) = (bench.numbers(rows * cols, shape)?, bench.scratch(rows)?);
    let launch = in_teams(entry, team, [&from, &to], shape);
    bench.chain(
        x.sum_rows(),
        Peer(SOURCE, &[launch], &to),
        [rows * cols, 4 * rows * (cols + 1)],
    )
}

pub fn long_rows(bench: &Bench) -> Result<Times> {
    sum_rows_of(bench, 4096, "sum_long_rows", 32)
}

pub fn rows_of_64(bench: &Bench) -> Result<Times> {
    sum_rows_of(bench, 64, "sum_short_rows", 4)
}

pub fn rows_of_3(bench: &Bench) -> Result<Times> {
    sum_rows_of(bench, 3, "sum_triples", 1)
}

/// Four rows.
pub fn few_rows(bench: &Bench) -> Result<Times> {
    let (len, segments) = (bench.len(), bench.len() / 4096);
    let ((x, from), sums, to) = (
        bench.numbers(len, (4, len / 4))?,
        bench.scratch(segments)?,
        bench.scratch(4)?,
    );
    let launches = [
        in_teams("sum_long_rows", 32, [&from, &sums], (segments, 4096)),
        in_teams("sum_long_rows", 32, [&sums, &to], (4, segments / 4)),
    ];
    bench.chain(x.sum_rows(), Peer(SOURCE, &launches, &to), [len, 4 * len])
}

/// Rows, in the order of their items.
pub fn fold_rows(bench: &Bench) -> Result<Times> {
    let (len, side) = (bench.len(), bench.side());
    let ((x, from), to) = (bench.numbers(len, (side, side))?, bench.scratch(side)?);
    let launch = in_teams("fold_rows", 32, [&from, &to], (side, side));
    bench.chain(
        x.reduce_rows(0.0, add()),
        Peer(SOURCE, &[launch], &to),
        [len, 4 * len],
    )
}

fn sum_cols_of(bench: &Bench, cols: usize) -> Result<Times> {
    let (len, mut launches) = (bench.len(), Vec::new());
    let ((x, mut from), mut rows) = (bench.numbers(len, (len / cols, cols))?, len / cols);
    while rows > 1 {
        let segment = rows.min(128);
        rows /= segment;
        let (to, threads) = (bench.scratch(rows * cols)?, (rows * cols / 4).min(256));
        let grid = blocks([rows * cols / 4 / threads], threads);
        launches.push(Launch::new(
            "sum_cols",
            grid,
            &[&from, &to, &(cols / 4), &segment],
        ));
        from = to;
    }
    bench.chain(x.sum_cols(), Peer(SOURCE, &launches, &from), [len, 4 * len])
}

pub fn columns(bench: &Bench) -> Result<Times> {
    sum_cols_of(bench, bench.side())
}

pub fn few_columns(bench: &Bench) -> Result<Times> {
    sum_cols_of(bench, 64)
}

/// The potential at each of many stars, which are three coordinates and a mass.
pub fn pairs(bench: &Bench) -> Result<Times> {
    let (count, others, segments) = (bench.size(4096, 32_768), bench.size(512, 32_768), 4);
    let stars = bench
        .numbers(4 * count, 4 * count)?
        .0
        .as_slice()?
        .as_chunks::<4>()
        .0
        .to_vec();
    let (near, _) = bench.both(others, stars[..others].to_vec())?;
    let ((stars, from), parts, to) = (
        bench.both(count, stars)?,
        bench.scratch(segments * count)?,
        bench.scratch(count)?,
    );
    let launches = [
        Launch::new(
            "potential",
            blocks([count / 128, segments], 128),
            &[&from, &parts, &(others / segments)],
        ),
        Launch::new(
            "sum_cols",
            blocks([count / 1024], 256),
            &[&parts, &to, &(count / 4), &segments],
        ),
    ];
    let pull = kernel!(|p: [f32; 4], q: [f32; 4]| {
        let (x, y, z) = (q[0] - p[0], q[1] - p[1], q[2] - p[2]);
        q[3] / (x * x + y * y + z * z + 0.01).sqrt()
    });
    let work = [count * others, 20 * count + 16 * others];
    bench.chain(
        stars.pairs(&near).map(pull).sum_rows(),
        Peer(SOURCE, &launches, &to),
        work,
    )
}

/// Bytes into 256 bins.
pub fn histogram(bench: &Bench) -> Result<Times> {
    let len = bench.len();
    let bytes = (0..len).map(|i| (i.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as u8);
    let ((x, from), to) = (bench.both(len, bytes.collect())?, bench.scratch(512)?);
    let filling = 8 * skel_gpu::Device::info(&*bench.device).multiprocessors;
    let launches = [
        Launch::new("clear_counts", blocks([1], 256), &[&to]),
        Launch::new("count_bytes", blocks([filling], 256), &[&from, &to, &len]),
    ];
    let count = |counts: &mut _| {
        x.histogram(256, kernel!(|x: u8| x as usize))
            .map(|new| *counts = new)
    };
    bench.call(
        &mut Vector::filled(256, 0_u64),
        count,
        Peer(SOURCE, &launches, &to),
        [len, len],
    )
}
