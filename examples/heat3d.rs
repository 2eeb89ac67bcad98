//! A cube that cools through its walls: a stencil over a `Tensor`, with red-black updates.
//!
//! Each implicit step of `∂u/∂t = ∇²u` solves `(1 + 6λ) u − λ Σ neighbours = u_old`, where
//! `λ = Δt/Δx²`, by Gauss-Seidel sweeps. Cells of one colour have neighbours only of the other.
//!
//! `cargo run --release --example heat3d -- [SIZE]`

mod support;

use std::f64::consts::PI;
use std::process::ExitCode;

use skel::prelude::*;

const LAMBDA: f64 = 0.25;
const STEPS: i32 = 4;

/// Updates the cells of one colour.
pub(crate) fn relax(colour: usize, old: &Tensor<f64>) -> impl Kernel<Window3<f64>, Output = f64> {
    kernel!(move |w: Window3<f64>| {
        let (z, y, x) = w.position();
        let around = w[(-1, 0, 0)] + w[(1, 0, 0)] + w[(0, -1, 0)] + w[(0, 1, 0)];
        let around = around + w[(0, 0, -1)] + w[(0, 0, 1)];
        let relaxed = (old[(z, y, x)] + LAMBDA * around) / (1.0 + 6.0 * LAMBDA);
        if (z + y + x) % 2 == colour {
            relaxed
        } else {
            w[(0, 0, 0)]
        }
    })
}

fn distance(a: &Tensor<f64>, gain: f64, b: &Tensor<f64>) -> skel::Result<f64> {
    let squares = a
        .zip(b)
        .map(kernel!(|a: f64, b: f64| (a - gain * b).powi(2)));
    Ok((squares.sum()? / a.len() as f64).sqrt())
}

fn cool(size: usize) -> support::Result<()> {
    // The slowest mode of the unit cube, at the points between its walls.
    let angle = PI / (size + 1) as f64;
    let mode = kernel!(|z: usize, y: usize, x: usize| {
        (angle * (z + 1) as f64).sin()
            * (angle * (y + 1) as f64).sin()
            * (angle * (x + 1) as f64).sin()
    });
    let start = generate((size, size, size), mode).collect()?;

    let (mut heat, wall) = (start.collect()?, Edge::Constant(0.0));
    for step in 1..=STEPS {
        let old = heat.collect()?;
        let sweeps = heat.iterate_until(
            100,
            |heat| {
                let red = heat.stencil((1, 1, 1), wall, relax(0, &old));
                red.stencil((1, 1, 1), wall, relax(1, &old))
            },
            |before, after| Ok(distance(before, 1.0, after)? < 1e-12),
        )?;
        support::say(format_args!(
            "Step {step}: {} sweeps.",
            sweeps.ok_or("the sweeps do not converge")?
        ));
    }

    // The mode is an eigenvector of the grid's Laplacian too, so only the sweeps' error is left.
    let decay = (1.0 + 6.0 * LAMBDA * (1.0 - angle.cos())).powi(-STEPS);
    let error = distance(&heat, decay, &start)?;
    support::check_error("Against the grid's own mode", error, 1e-10)?;
    // The equation's mode decays as exp(−3π²t). The scheme's error in that rate is O(Δx²).
    let rate = -(heat.sum()? / start.sum()?).ln() / (f64::from(STEPS) * LAMBDA * angle * angle);
    support::check_error(
        "Rate of decay over 3π², less 1",
        rate / 3.0 - 1.0,
        angle * angle / 2.0,
    )
}

fn main() -> ExitCode {
    let example = support::Example {
        name: "heat3d",
        default_size: 96,
        sizes: 2..=512,
    };
    example.run(cool)
}
