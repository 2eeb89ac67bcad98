//! Biconjugate gradients on a dense and a sparse matrix. The vectors and the scalars
//! stay on the device, and only the test for convergence reads a number back.
//!
//! The system is convection and diffusion on a square grid, so it is not symmetric.
//!
//! `cargo run --release --example bicg -- [SIDE]`

mod support;

use std::process::ExitCode;

use skel::prelude::*;
use support::Example;

/// The residual at which to stop, as a share of the right-hand side.
const TOLERANCE: f64 = 1e-10;
const STEPS_BETWEEN_TESTS: usize = 10;

/// A row, a column and the value there.
type Entry = (usize, usize, f64);

/// `y = A x`, and `y = Aᵀ x`.
pub(crate) trait Operator {
    fn apply(&self, x: &Vector<f64>, y: &mut Vector<f64>) -> skel::Result<()>;
    fn apply_transpose(&self, x: &Vector<f64>, y: &mut Vector<f64>) -> skel::Result<()>;
}

impl Operator for Matrix<f64> {
    fn apply(&self, x: &Vector<f64>, y: &mut Vector<f64>) -> skel::Result<()> {
        let term = kernel!(|(_, col): (usize, usize), a: f64| a * x[col]);
        self.enumerate().map(term).sum_rows().collect_into(y)
    }

    fn apply_transpose(&self, x: &Vector<f64>, y: &mut Vector<f64>) -> skel::Result<()> {
        let term = kernel!(|(row, _): (usize, usize), a: f64| a * x[row]);
        self.enumerate().map(term).sum_cols().collect_into(y)
    }
}

/// Compressed sparse rows.
pub(crate) struct Csr {
    /// Where each row starts among the entries, and where the last ends.
    starts: Vector<usize>,
    entries: Vector<(usize, f64)>,
}

impl Csr {
    pub(crate) fn new(n: usize, mut entries: Vec<Entry>) -> Self {
        entries.sort_by_key(|&(row, col, _)| (row, col));
        let start = |row| entries.partition_point(|entry| entry.0 < row);
        Self {
            starts: (0..=n).map(start).collect(),
            entries: entries.iter().map(|&(_, col, a)| (col, a)).collect(),
        }
    }

    pub(crate) fn multiply(&self, x: &Vector<f64>, y: &mut Vector<f64>) -> skel::Result<()> {
        let Self { starts, entries } = self;
        let row_times_x = kernel!(|row: usize| {
            let mut sum = 0.0;
            for k in starts[row]..starts[row + 1] {
                let (col, a) = entries[k];
                sum += a * x[col];
            }
            sum
        });
        generate(y.len(), row_times_x).collect_into(y)
    }
}

/// A sparse matrix and its transpose.
impl Operator for [Csr; 2] {
    fn apply(&self, x: &Vector<f64>, y: &mut Vector<f64>) -> skel::Result<()> {
        self[0].multiply(x, y)
    }

    fn apply_transpose(&self, x: &Vector<f64>, y: &mut Vector<f64>) -> skel::Result<()> {
        self[1].multiply(x, y)
    }
}

fn dot(x: &Vector<f64>, y: &Vector<f64>, result: &mut Vector<f64>) -> skel::Result<()> {
    x.zip(y)
        .map(kernel!(|x: f64, y: f64| x * y))
        .sum_into(result)
}

/// An exact solution between two tests would give 0 / 0.
#[kernel_fn]
fn ratio(a: f64, b: f64) -> f64 {
    if b == 0.0 { 0.0 } else { a / b }
}

/// The solution of `A x = b`, and the steps that it took. `r2`, `p2` and `q2` belong to `Aᵀ`.
fn solve(a: &dyn Operator, b: &Vector<f64>) -> support::Result<(Vector<f64>, usize)> {
    let zeros = |len| generate(len, kernel!(|_i: usize| 0.0_f64)).collect();
    let (mut x, mut q, mut q2) = (zeros(b.len())?, zeros(b.len())?, zeros(b.len())?);
    let (mut r, mut r2, mut p, mut p2) = (b.collect()?, b.collect()?, b.collect()?, b.collect()?);
    let (mut rho, mut next_rho, mut sigma) = (zeros(1)?, zeros(1)?, zeros(1)?);
    let norm = |v: &Vector<f64>| v.map(kernel!(|v: f64| v * v)).sum().map(f64::sqrt);
    let goal = TOLERANCE * norm(b)?;

    dot(&r2, &r, &mut rho)?;
    for step in 1..=b.len().max(10) * STEPS_BETWEEN_TESTS {
        a.apply(&p, &mut q)?;
        a.apply_transpose(&p2, &mut q2)?;
        dot(&p2, &q, &mut sigma)?;
        x.update_with(
            &p,
            kernel!(|x: f64, p: f64| x + ratio(rho[0], sigma[0]) * p),
        )?;
        let descend = kernel!(|r: f64, q: f64| r - ratio(rho[0], sigma[0]) * q);
        r.update_with(&q, descend)?;
        r2.update_with(&q2, descend)?;

        dot(&r2, &r, &mut next_rho)?;
        let turn = kernel!(|p: f64, r: f64| r + ratio(next_rho[0], rho[0]) * p);
        p.update_with(&r, turn)?;
        p2.update_with(&r2, turn)?;
        std::mem::swap(&mut rho, &mut next_rho);

        if step % STEPS_BETWEEN_TESTS == 0 && norm(&r)? <= goal {
            return Ok((x, step));
        }
    }
    Err("the solver did not converge".into())
}

/// Central differences, with a wind along the rows.
pub(crate) fn entries(side: usize) -> Vec<Entry> {
    let (wind, mut entries) = (2.0 / side as f64, Vec::new());
    for i in 0..side * side {
        entries.push((i, i, 4.0));
        if i % side > 0 {
            entries.extend([(i, i - 1, -1.0 - wind), (i - 1, i, -1.0 + wind)]);
        }
        if i >= side {
            entries.extend([(i, i - side, -1.0), (i - side, i, -1.0)]);
        }
    }
    entries
}

fn compare(side: usize) -> support::Result<()> {
    let (n, entries) = (side * side, entries(side));
    let mut dense = Matrix::filled((n, n), 0.0);
    for &(row, col, a) in &entries {
        dense[(row, col)] = a;
    }
    let transposed = entries.iter().map(|&(row, col, a)| (col, row, a)).collect();
    let sparse = [Csr::new(n, entries.clone()), Csr::new(n, transposed)];
    let b = Vector::filled(n, 1.0);

    for (name, a) in [("Dense", &dense as &dyn Operator), ("CSR", &sparse)] {
        let (outcome, report) = skel::profile(|| solve(a, &b));
        let ((x, steps), bytes) = (outcome?, report.bytes_to_host());
        support::say(format_args!(
            "{name}: {n} unknowns in {steps} steps, with {bytes} bytes read from a device."
        ));

        let mut residual = b.to_vec()?;
        for &(row, col, a) in &entries {
            residual[row] -= a * x[col];
        }
        let share = (residual.iter().map(|r| r * r).sum::<f64>() / n as f64).sqrt();
        support::check_error("The residual in plain Rust", share, 2.0 * TOLERANCE)?;
    }
    Ok(())
}

fn main() -> ExitCode {
    let example = Example {
        name: "bicg",
        default_size: 40,
        sizes: 1..=96,
    };
    example.run(compare)
}
