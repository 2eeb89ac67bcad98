//! Particles in cells: a sort by cell and a table of offsets let each particle find its neighbours.
//!
//! `cargo run --release --example cells -- [PARTICLES]`

pub(crate) mod support;

use std::process::ExitCode;

use skel::prelude::*;
use skel::random::Rng;
use support::Example;

/// A place in a square of cells. Neighbours are less than a cell's width apart.
pub(crate) type Particle = [f32; 2];

/// The cells along a side, so that each has about two particles.
pub(crate) fn side(particles: usize) -> usize {
    (particles / 2).isqrt()
}

/// Clumped particles crowd along two walls, and most in their corner.
pub(crate) fn particles(len: usize, is_clumped: bool) -> skel::Result<Vector<Particle>> {
    let width = (side(len) as f32).next_down();
    let particle = kernel!(|number: usize| {
        let mut rng = Rng::new(5, number as u64);
        [rng.uniform_f32(), rng.uniform_f32()]
            .map(|x| width * if is_clumped { x * x.sqrt() } else { x })
    });
    generate(len, particle).collect()
}

#[kernel_fn]
pub(crate) fn cell_of(particle: Particle, side: usize) -> u32 {
    particle[1] as u32 * side as u32 + particle[0] as u32
}

#[kernel_fn]
pub(crate) fn are_neighbours(a: Particle, b: Particle) -> bool {
    (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) < 1.0
}

/// A particle counts itself too. Three cells of a row lie side by side among the `sorted` particles.
#[kernel_fn]
pub(crate) fn neighbours(own: Particle, sorted: &[Particle], offsets: &[u32], side: usize) -> u32 {
    let (col, row, mut count) = (own[0] as u32 as usize, own[1] as u32 as usize, 0);
    for row in row.saturating_sub(1)..side.min(row + 2) {
        let (first, end) = (
            row * side + col.saturating_sub(1),
            row * side + side.min(col + 2),
        );
        for other in &sorted[offsets[first] as usize..offsets[end] as usize] {
            count += are_neighbours(own, *other) as u32;
        }
    }
    count
}

/// Leaves the particles in `sorted` by cell, and the number of each one's neighbours in `counts`.
pub(crate) fn count_neighbours(
    particles: &Vector<Particle>,
    sorted: &mut Vector<Particle>,
    counts: &mut Vector<u32>,
) -> skel::Result<()> {
    let side = side(particles.len());
    particles
        .sorted_by_key(kernel!(|particle: Particle| cell_of(particle, side)))
        .collect_into(sorted)?;
    let cell = kernel!(|particle: Particle| cell_of(particle, side) as usize);
    let sizes = sorted.histogram(side * side + 1, cell)?;
    let offsets = sizes
        .map(kernel!(|size: u64| size as u32))
        .scan_exclusive(0, kernel!(|a: u32, b: u32| a + b));
    let (offsets, sorted) = (offsets.collect()?, &*sorted);
    let count = kernel!(|own: Particle| neighbours(own, &sorted[..], &offsets[..], side));
    sorted.map(count).collect_into(counts)
}

fn search(len: usize) -> support::Result<()> {
    let (particles, mut sorted, mut counts) = (
        particles(len, true)?,
        Vector::filled(len, [0.0; 2]),
        Vector::filled(len, 0),
    );
    count_neighbours(&particles, &mut sorted, &mut counts)?;
    let most = counts.max()?.unwrap_or(0);
    support::say(format_args!(
        "The most crowded particle has {} neighbours.",
        most - 1
    ));

    let (all, pairs) = (
        particles.as_slice()?,
        sorted.as_slice()?.iter().zip(counts.as_slice()?),
    );
    let is_wrong = |&(&own, &count): &(&Particle, &u32)| {
        all.iter()
            .filter(|&&other| are_neighbours(own, other))
            .count()
            != count as usize
    };
    let wrong = pairs.step_by(len.div_ceil(200)).filter(is_wrong).count();
    support::check_error(
        "Sampled counts that differ from a search of all pairs",
        wrong as f64,
        0.0,
    )
}

fn main() -> ExitCode {
    let example = Example {
        name: "cells",
        default_size: 1 << 20,
        sizes: 2..=1 << 26,
    };
    example.run(search)
}
