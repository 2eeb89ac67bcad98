//! Kernels that read at computed places.

use rayon::prelude::*;
use skel::prelude::*;

use crate::compare::{Times, compare, uniform};
use crate::cpp;
use crate::inputs::{random, range};

/// Rayon runs this too.
#[kernel_fn]
fn between(x: f32, table: &[f32]) -> f32 {
    let cell = x as u32;
    let (left, right) = (table[cell as usize], table[cell as usize + 1]);
    left + (x - cell as f32) * (right - left)
}

/// Linear interpolation at random places, in a table that outgrows the first level of the cache.
pub fn interpolate(n: usize) -> skel::Result<Times> {
    const CELLS: usize = 1 << 15;
    let x = Vector::from(uniform(n, 1, 0.0, CELLS as f32));
    let table = Vector::from(uniform(CELLS + 1, 2, 0.0, 1.0));
    let (xs, values) = (x.as_slice()?, table.as_slice()?);
    let look_up = kernel!(|x: f32, table: &[f32]| between(x, table));
    compare(
        Vector::filled(n, 0.0),
        1e-6,
        |out| x.map_array(&table, look_up).collect_into(out),
        |out| (out.par_iter_mut().zip(xs)).for_each(move |(out, &x)| *out = between(x, values)),
        // SAFETY: two arrays have `n` items, and skel has read the same places with checks.
        |out| unsafe { cpp::interpolate(n, xs.as_ptr(), values.as_ptr(), out.as_mut_ptr()) },
    )
}

pub fn bisect(n: usize) -> skel::Result<Times> {
    const LEN: usize = 4096;
    let (x, mut edges) = (
        Vector::from(uniform(n, 1, 0.0, 1.0)),
        uniform(LEN, 2, 0.0, 1.0),
    );
    edges.sort_by(f32::total_cmp);
    let table = Vector::from(edges);
    let (xs, edges) = (x.as_slice()?, table.as_slice()?);
    let search = kernel!(|x: f32| table.partition_point(|&edge| edge < x) as u32);
    compare(
        Vector::filled(n, 0),
        0.0,
        |out| x.map(search).collect_into(out),
        |out| {
            let items = out.par_iter_mut().zip(xs);
            items.for_each(move |(out, &x)| *out = edges.partition_point(|&edge| edge < x) as u32);
        },
        // SAFETY: two arrays have `n` items, and the table `LEN`.
        |out| unsafe { cpp::bisect(n, xs.as_ptr(), LEN, edges.as_ptr(), out.as_mut_ptr()) },
    )
}

/// A square matrix in compressed rows, with 32 entries at random columns in each, times a vector.
pub fn sparse(entries: usize) -> skel::Result<Times> {
    const WIDTH: usize = 32;
    let rows = entries / WIDTH;
    let offsets = Vector::from_iter((0..=rows).map(|row| (row * WIDTH) as u32));
    let cols = Vector::from(random(entries, rows));
    let [values, x] = [entries, rows].map(|len| Vector::from(uniform(len, 1, 0.0, 1.0)));
    let product = kernel!(|row: usize| {
        let mut sum = 0.0;
        for k in offsets[row] as usize..offsets[row + 1] as usize {
            sum += values[k] * x[cols[k] as usize];
        }
        sum
    });
    let (ends, at) = (offsets.as_slice()?, cols.as_slice()?);
    let (weights, xs) = (values.as_slice()?, x.as_slice()?);
    compare(
        Vector::filled(rows, 0.0),
        1e-6,
        |out| generate(rows, product).collect_into(out),
        |out| {
            (out.par_iter_mut().zip(ends.par_windows(2))).for_each(move |(out, ends)| {
                let row = weights[range(ends)].iter().zip(&at[range(ends)]);
                *out = row.map(|(weight, &col)| weight * xs[col as usize]).sum();
            });
        },
        |out| {
            let (ends, at, out) = (ends.as_ptr(), at.as_ptr(), out.as_mut_ptr());
            // SAFETY: skel has read the same places with checks.
            unsafe { cpp::sparse(rows, ends, at, weights.as_ptr(), xs.as_ptr(), out) }
        },
    )
}
