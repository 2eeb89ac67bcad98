//! Maps.

use skel::Result;
use skel::prelude::*;

use crate::compare::{Bench, Peer, Times};
use crate::hand::{Launch, blocks};

const SOURCE: &str = include_str!("cuda/maps.cu");

pub fn copy(bench: &Bench) -> Result<Times> {
    let len = bench.len();
    let ((x, from), to) = (bench.numbers(len, len)?, bench.scratch(len)?);
    let launch = Launch::new("copy", blocks([len / 1024], 256), &[&from, &to]);
    bench.chain(&x, Peer(SOURCE, &[launch], &to), [len, 8 * len])
}

pub fn saxpy(bench: &Bench) -> Result<Times> {
    let (len, a) = (bench.len(), 0.5_f32);
    let ((x, from), (mut y, to)) = (bench.numbers(len, len)?, bench.numbers(len, len)?);
    let launch = Launch::new("saxpy", blocks([len / 1024], 256), &[&a, &from, &to]);
    let saxpy = kernel!(|y: f32, x: f32| a * x + y);
    bench.call(
        &mut y,
        |y| y.update_with(&x, saxpy),
        Peer(SOURCE, &[launch], &to),
        [len, 12 * len],
    )
}

/// Adds a vector to each row of a matrix.
pub fn add_row(bench: &Bench) -> Result<Times> {
    let (len, side) = (bench.len(), bench.side());
    let ((x, from), (offsets, table)) = (
        bench.numbers(len, (side, side))?,
        bench.numbers(side, side)?,
    );
    let to = bench.scratch(len)?;
    let launch = Launch::new(
        "add_row",
        blocks([len / 1024], 256),
        &[&from, &table, &to, &side],
    );
    let add = kernel!(|(_row, col): (usize, usize), x: f32| x + offsets[col]);
    bench.chain(
        x.enumerate().map(add),
        Peer(SOURCE, &[launch], &to),
        [len, 8 * len],
    )
}

pub fn wave(bench: &Bench) -> Result<Times> {
    let len = bench.len();
    let ((x, from), to) = (bench.numbers(len, len)?, bench.scratch(len)?);
    let launch = Launch::new("waves", blocks([len / 1024], 256), &[&from, &to]);
    let wave = kernel!(|x: f32| (9.0 * x).sin() * (-0.3 * x).exp());
    bench.chain(x.map(wave), Peer(SOURCE, &[launch], &to), [len, 8 * len])
}

pub fn gray(bench: &Bench) -> Result<Times> {
    let len = bench.len();
    let pixel = |i: usize| [7, 11, 13].map(|step| (i * step + i / 251) as u8);
    let ((x, from), to) = (
        bench.both(len, (0..len).map(pixel).collect())?,
        bench.scratch(len / 4)?,
    );
    let launch = Launch::new("gray", blocks([len / 4096], 256), &[&from, &to]);
    let gray = kernel!(
        |p: [u8; 3]| ((77 * p[0] as u32 + 150 * p[1] as u32 + 29 * p[2] as u32) >> 8) as u8
    );
    bench.chain(x.map(gray), Peer(SOURCE, &[launch], &to), [len, 4 * len])
}

/// Items of 28 bytes: a place, a speed and a mass.
pub fn bodies(bench: &Bench) -> Result<Times> {
    let len = bench.len() / 8;
    let items = bench
        .numbers(7 * len, 7 * len)?
        .0
        .as_slice()?
        .as_chunks::<7>()
        .0
        .to_vec();
    let ((x, from), to) = (bench.both(len, items)?, bench.scratch(7 * len)?);
    let launch = Launch::new("bodies", blocks([len / 256], 256), &[&from, &to]);
    let drift = kernel!(|b: [f32; 7]| [
        b[0] + b[3],
        b[1] + b[4],
        b[2] + b[5],
        b[3],
        b[4],
        b[5],
        b[6]
    ]);
    bench.chain(x.map(drift), Peer(SOURCE, &[launch], &to), [len, 56 * len])
}

pub fn transpose(bench: &Bench) -> Result<Times> {
    let (len, side) = (bench.len(), bench.side());
    let ((x, from), to) = (bench.numbers(len, (side, side))?, bench.scratch(len)?);
    let launch = Launch::new(
        "transpose",
        blocks([side / 32; 2], 256),
        &[&from, &to, &side],
    );
    bench.chain(x.transpose(), Peer(SOURCE, &[launch], &to), [len, 8 * len])
}
