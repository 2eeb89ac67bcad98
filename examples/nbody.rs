//! A ball of stars falls in on itself: `pairs` with a row reduction, over structs.
//!
//! `cargo run --release --example nbody -- [BODIES]`

mod support;

use std::ops::{Add, Mul};
use std::process::ExitCode;

use skel::prelude::*;
use skel::random::Rng;
use support::Example;

const STEPS: usize = 100;
const TIME_STEP: f64 = 0.005;

/// Added to each squared distance, so that close encounters stay gentle.
const SOFTENING: f64 = 0.01;

#[derive(Clone, Copy, Element)]
#[repr(C)]
pub(crate) struct V3(f64, f64, f64);

pub(crate) const ZERO: V3 = V3(0.0, 0.0, 0.0);

#[kernel_fn]
impl Add for V3 {
    type Output = V3;

    fn add(self, other: V3) -> V3 {
        V3(self.0 + other.0, self.1 + other.1, self.2 + other.2)
    }
}

#[kernel_fn]
impl Mul<f64> for V3 {
    type Output = V3;

    fn mul(self, factor: f64) -> V3 {
        V3(self.0 * factor, self.1 * factor, self.2 * factor)
    }
}

#[kernel_fn]
impl V3 {
    fn square(self) -> f64 {
        self.0 * self.0 + self.1 * self.1 + self.2 * self.2
    }

    fn to(self, other: V3) -> V3 {
        V3(other.0 - self.0, other.1 - self.1, other.2 - self.2)
    }
}

#[derive(Clone, Copy, Element)]
#[repr(C)]
pub(crate) struct Body {
    position: V3,
    velocity: V3,
    mass: f64,
}

#[kernel_fn]
impl Body {
    /// One of `count` bodies, whose masses add up to about 1.
    pub(crate) fn random(mut rng: Rng, count: usize) -> Body {
        let position = V3(rng.normal_f64(), rng.normal_f64(), rng.normal_f64()) * 0.5;
        Body {
            position,
            velocity: V3(-position.1, position.0, 0.0) * 0.5,
            mass: (0.5 + rng.uniform_f64()) / count as f64,
        }
    }

    /// The acceleration that `other` gives it. That of a body on itself is zero.
    fn pull(self, other: Body) -> V3 {
        let way = self.position.to(other.position);
        let square = way.square() + SOFTENING;
        way * (other.mass / (square * square.sqrt()))
    }

    fn potential(self, other: Body) -> f64 {
        -self.mass * other.mass / (self.position.to(other.position).square() + SOFTENING).sqrt()
    }
}

/// A leapfrog step: drift for half of it, kick, and drift again.
pub(crate) fn step(bodies: &mut Vector<Body>, pulls: &mut Vector<V3>) -> skel::Result<()> {
    let drift = kernel!(|mut body: Body| {
        body.position = body.position + body.velocity * (0.5 * TIME_STEP);
        body
    });
    let kick = kernel!(|mut body: Body, pull: V3| {
        body.velocity = body.velocity + pull * TIME_STEP;
        body
    });
    bodies.update(drift)?;
    (bodies.pairs(&*bodies))
        .map(kernel!(|body: Body, other: Body| body.pull(other)))
        .reduce_rows(ZERO, kernel!(|a: V3, b: V3| a + b))
        .collect_into(pulls)?;
    bodies.update_with(&*pulls, kick)?;
    bodies.update(drift)
}

fn momentum(bodies: &Vector<Body>) -> skel::Result<V3> {
    let momenta = bodies.map(kernel!(|body: Body| body.velocity * body.mass));
    momenta.reduce_commutative(ZERO, kernel!(|a: V3, b: V3| a + b))
}

/// The pairs hold each potential twice, and that of each body with itself.
fn energy(bodies: &Vector<Body>) -> skel::Result<f64> {
    let potentials = (bodies.pairs(bodies)).map(kernel!(|a: Body, b: Body| a.potential(b)));
    let share = kernel!(|body: Body, potential: f64| {
        0.5 * (body.mass * body.velocity.square() + potential - body.potential(body))
    });
    bodies.zip(potentials.sum_rows()).map(share).sum()
}

fn simulate(count: usize) -> support::Result<()> {
    let body = kernel!(|i: usize| Body::random(Rng::new(1, i as u64), count));
    let (mut bodies, mut pulls) = (
        generate(count, body).collect()?,
        Vector::filled(count, ZERO),
    );

    let before = (momentum(&bodies)?, energy(&bodies)?);
    for _ in 0..STEPS {
        step(&mut bodies, &mut pulls)?;
    }
    let after = (momentum(&bodies)?, energy(&bodies)?);

    support::say(format_args!(
        "Energy: {:.8}, and {:.8} after {STEPS} steps.",
        before.1, after.1
    ));
    support::check_error("Its relative change", after.1 / before.1 - 1.0, 1e-4)?;
    support::check_error(
        "The change in momentum",
        before.0.to(after.0).square().sqrt(),
        1e-14,
    )
}

fn main() -> ExitCode {
    let example = Example {
        name: "nbody",
        default_size: 2048,
        sizes: 16..=1 << 20,
    };
    example.run(simulate)
}
