//! Conjugate gradients on a sparse matrix whose rows differ greatly in length: the Laplacian of a
//! skewed graph, plus the identity. The diagonal is the preconditioner.
//!
//! `cargo run --release --example sparse_cg -- [UNKNOWNS]`

pub(crate) mod support;

use std::process::ExitCode;

use skel::prelude::*;
use support::Example;
use support::graph::{self, Edge, Graph};

/// The residual at which to stop, as a share of the right-hand side.
const TOLERANCE: f64 = 1e-10;
const MOST_STEPS: usize = 1000;

/// Compressed sparse rows. The values of one place add up.
pub(crate) struct Sparse {
    pub(crate) pattern: Graph,
    pub(crate) values: Vector<f64>,
    /// One over each item of the diagonal.
    pub(crate) scales: Vector<f64>,
}

impl Sparse {
    pub(crate) fn laplacian(nodes: usize, edges: &Vector<Edge>) -> skel::Result<Self> {
        let links = edges
            .filter(kernel!(|to: u32, from: u32| to != from))
            .collect()?;
        let back = links.map(kernel!(|to: u32, from: u32| (from, to)));
        let diagonal = generate(nodes, kernel!(|node: usize| (node as u32, node as u32)));
        let pattern = Graph::new(nodes, links.chain(back).chain(diagonal))?;
        let Graph { offsets, sources } = &pattern;

        let lens = generate(
            nodes,
            kernel!(|row: usize| (row, (offsets[row + 1] - offsets[row]) as usize)),
        );
        let value = kernel!(|(row, len): (usize, usize), k: usize| {
            let is_diagonal = sources[offsets[row] as usize + k] as usize == row;
            if is_diagonal { len as f64 } else { -1.0 }
        });
        let values = lens
            .expand(kernel!(|_row: usize, len: usize| len), value)
            .collect()?;
        let scales = lens
            .map(kernel!(|_row: usize, len: usize| 1.0 / len as f64))
            .collect()?;
        Ok(Self {
            pattern,
            values,
            scales,
        })
    }

    fn multiply(&self, x: &Vector<f64>, y: &mut Vector<f64>) -> skel::Result<()> {
        let entries = self.values.zip(&self.pattern.sources);
        let products = entries.map(kernel!(|value: f64, col: u32| value * x[col as usize]));
        products.sum_segments(&self.pattern.offsets).collect_into(y)
    }
}

/// The state of the method. `p` is the direction, and `q` its product with the matrix.
pub(crate) struct Solver {
    pub(crate) x: Vector<f64>,
    pub(crate) r: Vector<f64>,
    pub(crate) p: Vector<f64>,
    q: Vector<f64>,
    /// The square of the residual, in the preconditioner's norm.
    pub(crate) rho: f64,
}

fn weighted_square(r: &Vector<f64>, a: &Sparse) -> skel::Result<f64> {
    r.zip(&a.scales)
        .map(kernel!(|r: f64, scale: f64| r * r * scale))
        .sum()
}

impl Solver {
    pub(crate) fn new(a: &Sparse, b: &Vector<f64>) -> skel::Result<Self> {
        let p = b
            .zip(&a.scales)
            .map(kernel!(|b: f64, scale: f64| b * scale))
            .collect()?;
        let (x, q) = (Vector::filled(b.len(), 0.0), Vector::filled(b.len(), 0.0));
        Ok(Self {
            x,
            r: b.collect()?,
            p,
            q,
            rho: weighted_square(b, a)?,
        })
    }

    pub(crate) fn step(&mut self, a: &Sparse) -> skel::Result<()> {
        let Self { x, r, p, q, rho } = self;
        a.multiply(p, q)?;
        let alpha = *rho / p.zip(&*q).map(kernel!(|p: f64, q: f64| p * q)).sum()?;
        x.update_with(&*p, kernel!(|x: f64, p: f64| x + alpha * p))?;
        r.update_with(&*q, kernel!(|r: f64, q: f64| r - alpha * q))?;
        let before = std::mem::replace(rho, weighted_square(r, a)?);
        let beta = *rho / before;
        p.update_with(
            r.zip(&a.scales),
            kernel!(|p: f64, (r, scale): (f64, f64)| r * scale + beta * p),
        )
    }
}

pub(crate) fn right_side(len: usize) -> skel::Result<Vector<f64>> {
    generate(len, kernel!(|row: usize| (row % 7) as f64 - 2.5)).collect()
}

fn solve(len: usize) -> support::Result<()> {
    let (edges, b) = (graph::edges(len, true)?, right_side(len)?);
    let a = Sparse::laplacian(len, &edges)?;
    let (mut solver, mut steps) = (Solver::new(&a, &b)?, 0);
    let goal = solver.rho * TOLERANCE * TOLERANCE;
    while solver.rho > goal && steps < MOST_STEPS {
        solver.step(&a)?;
        steps += 1;
    }
    support::say(format_args!("{} entries, {steps} steps.", a.values.len()));

    let (x, b) = (solver.x.as_slice()?, b.as_slice()?);
    let mut residual = Vec::from_iter(b.iter().zip(x).map(|(b, x)| b - x));
    for &(to, from) in edges.as_slice()? {
        let flow = x[to as usize] - x[from as usize];
        residual[to as usize] -= flow;
        residual[from as usize] += flow;
    }
    let norm = |v: &[f64]| v.iter().map(|v| v * v).sum::<f64>().sqrt();
    support::check_error(
        "The residual in plain Rust",
        norm(&residual) / norm(b),
        100.0 * TOLERANCE,
    )
}

fn main() -> ExitCode {
    let example = Example {
        name: "sparse_cg",
        default_size: 1 << 17,
        sizes: 2..=1 << 26,
    };
    example.run(solve)
}
