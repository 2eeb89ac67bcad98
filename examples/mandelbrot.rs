//! The Mandelbrot set: `generate`, with a loop whose length differs between items.
//!
//! `cargo run --release --example mandelbrot -- [SIZE [FILE]]`

mod support;

use std::iter::successors;
use std::process::ExitCode;

use skel::prelude::*;
use support::Example;
use support::picture::{self, Picture};

const LIMIT: u32 = 256;

/// The point `c` at the centre of a pixel.
#[kernel_fn]
pub(crate) fn point(row: usize, col: usize, size: usize) -> (f32, f32) {
    let pitch = 2.7 / size as f32;
    (
        (col as f32 + 0.5) * pitch - 2.1,
        1.35 - (row as f32 + 0.5) * pitch,
    )
}

/// For how many steps `z ← z² + c` keeps `|z| ≤ 2`.
#[kernel_fn]
pub(crate) fn escape_time((a, b): (f32, f32)) -> u32 {
    let (mut x, mut y, mut steps) = (0.0, 0.0, 0);
    while steps < LIMIT && x * x + y * y <= 4.0 {
        (x, y) = (x * x - y * y + a, 2.0 * x * y + b);
        steps += 1;
    }
    steps
}

/// Black inside the set. Outside, from blue through white to orange.
#[kernel_fn]
fn colour(steps: u32) -> [u8; 3] {
    if steps == LIMIT {
        return [0; 3];
    }
    let mut rgb = [0; 3];
    for (i, channel) in rgb.iter_mut().enumerate() {
        let phase = 0.75 * (steps as f32).sqrt() - 0.8 + 0.5 * i as f32;
        *channel = (127.5 * (1.0 - phase.cos())) as u8;
    }
    rgb
}

fn draw(size: usize) -> support::Result<Picture> {
    let escape = kernel!(|row: usize, col: usize| escape_time(point(row, col, size)));
    let times = generate((size, size), escape).collect()?;

    picture::check(&times, |row, col| {
        let (a, b) = point(row, col, size);
        let orbit = successors(Some((0.0, 0.0)), |&(x, y)| {
            Some((x * x - y * y + a, 2.0 * x * y + b))
        });
        let bounded = orbit.take_while(|&(x, y): &(f32, f32)| x * x + y * y <= 4.0);
        bounded.take(LIMIT as usize).count() as u32
    })?;
    Ok(times.map(kernel!(|steps: u32| colour(steps))).collect()?)
}

fn main() -> ExitCode {
    let example = Example {
        name: "mandelbrot",
        default_size: 768,
        sizes: 1..=16384,
    };
    example.draw(draw)
}
