//! k-means. One call finds each point's nearest centre, and adds the point and a count to that bin.
//!
//! `cargo run --release --example kmeans -- [POINTS]`

pub(crate) mod support;

use std::process::ExitCode;

use skel::prelude::*;
use skel::random::Rng;
use support::Example;

pub(crate) type Point = [f32; 4];

pub(crate) const CLUSTERS: usize = 16;
const MOST_STEPS: usize = 50;

/// The standard deviation of a cluster along each axis.
const SPREAD: f32 = 0.1;

/// The true centres are the corners of a cube.
#[kernel_fn]
fn corner(cluster: usize) -> Point {
    std::array::from_fn(|axis| (cluster >> axis & 1) as f32)
}

/// The first points lie one in each cluster. If the points are skewed, nine in ten of the rest lie in one.
pub(crate) fn points(len: usize, is_skewed: bool) -> skel::Result<Vector<Point>> {
    let point = kernel!(|number: usize| {
        let mut rng = Rng::new(3, number as u64);
        let (any, is_common) = (rng.next_u32() as usize % CLUSTERS, rng.uniform_f32() < 0.9);
        let cluster = if is_skewed && is_common { 0 } else { any };
        corner(if number < CLUSTERS { number } else { cluster })
            .map(|x| x + SPREAD * rng.normal_f32())
    });
    generate(len, point).collect()
}

#[kernel_fn]
pub(crate) fn nearest(point: Point, centres: &[Point]) -> usize {
    let (mut best, mut least) = (0_u32, f32::INFINITY);
    for (cluster, centre) in centres.iter().enumerate() {
        let mut square = 0.0;
        for axis in 0..4 {
            square += (point[axis] - centre[axis]) * (point[axis] - centre[axis]);
        }
        if square < least {
            (best, least) = (cluster as u32, square);
        }
    }
    best as usize
}

/// The mean of each centre's points. A centre that has none stays.
pub(crate) fn step(points: &Vector<Point>, centres: &Vector<Point>) -> skel::Result<Vector<Point>> {
    let assigned = points.map(kernel!(|point: Point| (
        nearest(point, &centres[..]),
        (point, 1_u32)
    )));
    let mean = kernel!(|(sum, count): (Point, u32), old: Point| {
        if count == 0 {
            old
        } else {
            sum.map(|x| x / count as f32)
        }
    });
    assigned
        .sum_by_key(centres.len())?
        .zip(centres)
        .map(mean)
        .collect()
}

fn cluster(len: usize) -> support::Result<()> {
    let points = points(len, false)?;
    let mut centres = points.slice(..CLUSTERS).collect()?;
    for steps in 1..=MOST_STEPS {
        let next = step(&points, &centres)?;
        // Equal inputs give equal bits, so the steps end exactly.
        if std::mem::replace(&mut centres, next) == centres {
            support::say(format_args!("The centres settled after {steps} steps."));
            break;
        }
    }
    let errors = centres
        .as_slice()?
        .iter()
        .enumerate()
        .flat_map(|(cluster, centre)| {
            (0..4).map(move |axis| f64::from(centre[axis] - corner(cluster)[axis]).abs())
        });
    let standard_error = f64::from(SPREAD) / ((len / CLUSTERS) as f64).sqrt();
    let worst = errors.max_by(f64::total_cmp).unwrap_or(0.0);
    support::check_error(
        "The farthest coordinate from the true one",
        worst,
        5.0 * standard_error,
    )
}

fn main() -> ExitCode {
    let example = Example {
        name: "kmeans",
        default_size: 1 << 20,
        sizes: 256..=1 << 28,
    };
    example.run(cluster)
}
