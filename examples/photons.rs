//! Photons scatter until they are absorbed: random numbers, sums and a histogram.
//!
//! `cargo run --release --example photons -- [PHOTONS]`

mod support;

use std::f64::consts::TAU;
use std::process::ExitCode;

use skel::prelude::*;
use skel::random::Rng;
use support::Example;

/// How often a photon is absorbed, and absorbed or scattered, in a unit of length.
const ABSORPTION: f64 = 0.1;
const EXTINCTION: f64 = 1.0;

const SEED: u64 = 1;

/// Shells of unit thickness round the source. The last reaches to infinity.
const SHELLS: usize = 16;

/// The square of the distance from the source at which a photon is absorbed.
#[kernel_fn]
pub(crate) fn walk(mut rng: Rng) -> f64 {
    let (mut x, mut y, mut z) = (0.0, 0.0, 0.0);
    loop {
        let length = -(1.0 - rng.uniform_f64()).ln() / EXTINCTION;
        let (up, azimuth) = (2.0 * rng.uniform_f64() - 1.0, TAU * rng.uniform_f64());
        let level = length * (1.0 - up * up).sqrt();
        x += level * azimuth.cos();
        y += level * azimuth.sin();
        z += length * up;
        if rng.uniform_f64() < ABSORPTION / EXTINCTION {
            return x * x + y * y + z * z;
        }
    }
}

fn simulate(photons: usize) -> support::Result<()> {
    let photon = kernel!(|i: usize| walk(Rng::new(SEED, i as u64)));
    let squares = generate(photons, photon).collect()?;

    let shell = kernel!(|square: f64| (square.sqrt() as usize).min(SHELLS - 1));
    let counts = squares.histogram(SHELLS, shell)?;
    for (shell, &count) in counts.as_slice()?.iter().enumerate() {
        let bar = "#".repeat(200 * count as usize / photons);
        support::say(format_args!("from {shell:2}: {count:10} {bar}"));
    }
    if counts.sum()? != photons as u64 {
        return Err("the shells do not hold every photon".into());
    }

    let n = photons as f64;
    let mean = squares.sum()? / n;
    let deviations = squares.map(kernel!(|square: f64| (square - mean) * (square - mean)));
    let standard_error = (deviations.sum()? / (n - 1.0) / n).sqrt();
    let theory = 2.0 / (ABSORPTION * EXTINCTION);
    support::say(format_args!(
        "Mean squared distance: {mean:.4} ± {standard_error:.4}, in theory {theory}."
    ));
    support::check_error("The difference", mean - theory, 3.0 * standard_error)
}

fn main() -> ExitCode {
    let example = Example {
        name: "photons",
        default_size: 1_000_000,
        sizes: 1000..=1 << 28,
    };
    example.run(simulate)
}
