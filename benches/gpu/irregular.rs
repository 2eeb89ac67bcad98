//! Sorts, sums by key, a scatter and sums of segments.

use skel::Result;
use skel::prelude::*;
use skel_gpu::Device;

use crate::compare::{Bench, Peer, Times};
use crate::hand::{Array, Launch, blocks};

const SOURCE: &str = include_str!("cuda/irregular.cu");

/// The peers have these as constants.
const BINS: usize = 1024;
const SWEPT: usize = 4096;
const MERGED: usize = 2048;

fn random(number: usize) -> u32 {
    let mixed = (number as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as u32
}

fn clear(words: &Array, len: usize) -> Launch {
    Launch::new("clear", blocks([len / 256], 256), &[words])
}

/// Just enough blocks to fill the device.
fn filling(bench: &Bench) -> usize {
    8 * bench.device.info().multiprocessors
}

pub fn sort(bench: &Bench) -> Result<Times> {
    let (len, tiles) = (bench.len(), bench.len() / SWEPT);
    let (x, keys) = bench.both(len, (0..len).map(random).collect())?;
    let (spare, to) = (bench.scratch(len)?, bench.scratch(len)?);
    let (counts, board) = (bench.scratch(1024)?, bench.scratch(256 * (tiles + 1))?);
    let mut launches = vec![
        clear(&counts, 1024),
        Launch::new(
            "count_digits",
            blocks([filling(bench)], 256),
            &[&keys, &counts, &len],
        ),
        Launch::new("counts_to_starts", blocks([4], 256), &[&counts]),
    ];
    for (digit, pair) in [&keys, &spare, &to, &spare, &to].windows(2).enumerate() {
        let sweep = Launch::new(
            "sweep",
            blocks([tiles], 256),
            &[pair[0], pair[1], &counts, &board, &digit],
        );
        launches.extend([clear(&board, 256 * (tiles + 1)), sweep]);
    }
    bench.chain(x.sorted(), Peer(SOURCE, &launches, &to), [len, 8 * len])
}

pub fn sort_by(bench: &Bench) -> Result<Times> {
    let (len, tiles) = (bench.len(), bench.len() / MERGED);
    let (x, keys) = bench.both(len, (0..len).map(random).collect())?;
    let (mut from, mut to, splits) = (
        bench.scratch(len)?,
        bench.scratch(len)?,
        bench.scratch(tiles)?,
    );
    let mut launches = vec![Launch::new(
        "sort_tiles",
        blocks([tiles], 256),
        &[&keys, &from],
    )];
    for run in (0..tiles.ilog2()).map(|level| MERGED << level) {
        launches.push(Launch::new(
            "split_runs",
            blocks([tiles / 256], 256),
            &[&from, &splits, &run],
        ));
        launches.push(Launch::new(
            "merge_runs",
            blocks([tiles], 256),
            &[&from, &to, &splits, &run],
        ));
        (from, to) = (to, from);
    }
    let sorted = x.sorted_by(kernel!(|a: u32, b: u32| a.cmp(&b)));
    bench.chain(sorted, Peer(SOURCE, &launches, &from), [len, 8 * len])
}

pub fn sum_by_key(bench: &Bench) -> Result<Times> {
    let (len, grid) = (bench.len(), || blocks([filling(bench)], 256));
    let (keys, their_keys) = bench.both(
        len,
        (0..len).map(|item| random(item) % BINS as u32).collect(),
    )?;
    let (x, values) = bench.numbers(len, len)?;
    let (tops, sums, to) = (
        bench.scratch(BINS)?,
        bench.scratch(2 * BINS)?,
        bench.scratch(BINS)?,
    );
    let launches = [
        clear(&tops, BINS),
        clear(&sums, 2 * BINS),
        Launch::new("find_tops", grid(), &[&their_keys, &values, &tops, &len]),
        Launch::new(
            "add_fixed",
            grid(),
            &[&their_keys, &values, &tops, &sums, &len],
        ),
        Launch::new("to_floats", blocks([BINS / 256], 256), &[&tops, &sums, &to]),
    ];
    let sum = |bins: &mut _| keys.zip(&x).sum_by_key(BINS).map(|new| *bins = new);
    bench.call(
        &mut Vector::filled(BINS, 0.0),
        sum,
        Peer(SOURCE, &launches, &to),
        [len, 8 * len],
    )
}

/// There are as many places as items.
pub fn scatter(bench: &Bench) -> Result<Times> {
    let (len, grid) = (bench.len(), || blocks([bench.len() / 256], 256));
    let (places, their_places) = bench.both(
        len,
        (0..len).map(|item| random(item) % len as u32).collect(),
    )?;
    let ((x, values), last, to) = (
        bench.numbers(len, len)?,
        bench.scratch(len)?,
        bench.scratch(len)?,
    );
    let launches = [
        clear(&last, len),
        Launch::new("find_last", grid(), &[&their_places, &last]),
        Launch::new("scatter", grid(), &[&their_places, &values, &last, &to]),
    ];
    let scatter = |y: &mut Vector<f32>| y.scatter(places.zip(&x));
    bench.call(
        &mut Vector::filled(len, 0.0),
        scatter,
        Peer(SOURCE, &launches, &to),
        [len, 12 * len],
    )
}

/// The segments have up to 31 items.
pub fn segments(bench: &Bench) -> Result<Times> {
    let (len, count) = (bench.len(), bench.len() / 16);
    let offset = |segment: usize| (16 * segment + random(segment) as usize % 16).min(len) as u32;
    let ((offsets, starts), (x, values)) = (
        bench.both(count + 1, (0..=count).map(offset).collect())?,
        bench.numbers(len, len)?,
    );
    let to = bench.scratch(count)?;
    let launch = Launch::new(
        "sum_segments",
        blocks([count / 32], 256),
        &[&values, &starts, &to],
    );
    bench.chain(
        x.sum_segments(&offsets),
        Peer(SOURCE, &[launch], &to),
        [len, 4 * len + 8 * count],
    )
}
