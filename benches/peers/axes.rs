//! Work along the axes of a square matrix, beside rayon.

use std::hint::black_box;

use rayon::prelude::*;
use skel::prelude::*;
use skel::{Container, Shape};

use crate::compare::{check, uniform};
use crate::loops::{bands, greatest};
use crate::race::{direct, in_pool, race};

/// Gives rayon's time over skel's, for a matrix with this side.
type Row = fn(usize) -> skel::Result<f64>;

pub const ROWS: [(&str, Row); 7] = [
    ("`scan_rows`", scan_rows),
    ("`scan_cols`", scan_cols),
    ("`max_rows`", max_rows),
    ("`sum_axis(1)` of 16 layers", sum_axis),
    ("Each row less its maximum, by `broadcast`", broadcast),
    ("`flip(1)`", flip),
    ("`update_cols`, a recursive filter", update_cols),
];

fn against_rayon<S: Shape>(
    side: usize,
    shape: S,
    skel: impl Fn(&Matrix<f32>, &mut Container<f32, S>) -> skel::Result<()>,
    rayon: impl Fn(&[f32], &mut [f32]) + Sync,
) -> skel::Result<f64> {
    let items = uniform(side * side, 1, 0.0, 1.0);
    let (matrix, mut ours) = (
        Matrix::from_vec((side, side), items.clone())?,
        Container::filled(shape, 1.0),
    );
    let mut theirs = ours.to_vec()?;
    skel(&matrix, &mut ours)?;
    rayon(&items, &mut theirs);
    check("rayon", &theirs, ours.as_slice()?, 1e-5);
    let [skel, rayon] = race([
        direct(|| skel(&matrix, black_box(&mut ours)).unwrap()),
        in_pool(|| rayon(&items, black_box(&mut theirs))),
    ]);
    Ok(rayon / skel)
}

fn each_row(
    side: usize,
    work: impl Fn(&[f32], &mut [f32]) + Sync,
) -> impl Fn(&[f32], &mut [f32]) + Sync {
    move |items, out| {
        (items.par_chunks(side).zip(out.par_chunks_mut(side))).for_each(|(row, out)| work(row, out))
    }
}

/// Each thread has a band of columns. `work` gets the band's part of a row, and of the output's row before.
fn down_bands(
    side: usize,
    work: impl Fn(&[f32], &[f32], &mut [f32]) + Sync,
) -> impl Fn(&[f32], &mut [f32]) + Sync {
    move |items, out| {
        let (width, bands) = bands(out, side);
        bands.into_par_iter().enumerate().for_each(|(band, parts)| {
            let zeros = vec![0.0; width];
            let mut before = &zeros[..];
            for (row, part) in items.chunks(side).zip(parts) {
                work(&row[band * width..], before, part);
                before = part;
            }
        });
    }
}

fn add() -> impl Kernel<(f32, f32), Output = f32> {
    kernel!(|a: f32, b: f32| a + b)
}

fn scan_rows(side: usize) -> skel::Result<f64> {
    let rayon = each_row(side, |row, out| {
        let mut sum = 0.0;
        for (out, x) in out.iter_mut().zip(row) {
            sum += x;
            *out = sum;
        }
    });
    against_rayon(
        side,
        (side, side),
        |m, out| m.scan_rows(0.0, add()).collect_into(out),
        rayon,
    )
}

fn scan_cols(side: usize) -> skel::Result<f64> {
    let rayon = down_bands(side, |row, before, out| {
        (out.iter_mut().zip(row).zip(before)).for_each(|((out, x), sum)| *out = sum + x);
    });
    against_rayon(
        side,
        (side, side),
        |m, out| m.scan_cols(0.0, add()).collect_into(out),
        rayon,
    )
}

fn max_rows(side: usize) -> skel::Result<f64> {
    let rayon = |items: &[f32], out: &mut [f32]| {
        (items.par_chunks(side).zip(out)).for_each(|(row, out)| *out = greatest(row));
    };
    against_rayon(side, side, |m, out| m.max_rows().collect_into(out), rayon)
}

fn sum_axis(side: usize) -> skel::Result<f64> {
    let rayon = |items: &[f32], out: &mut [f32]| {
        (items
            .par_chunks(side * side / 16)
            .zip(out.par_chunks_mut(side)))
        .for_each(|(layer, out)| {
            out.fill(0.0);
            for row in layer.chunks(side) {
                out.iter_mut().zip(row).for_each(|(sum, x)| *sum += x);
            }
        });
    };
    let layers = (16, side / 16, side);
    against_rayon(
        side,
        (16, side),
        |m, out| m.reshape(layers).sum_axis(1).collect_into(out),
        rayon,
    )
}

fn broadcast(side: usize) -> skel::Result<f64> {
    let skel = |m: &Matrix<f32>, out: &mut Matrix<f32>| {
        let tops = m.max_rows().reshape((side, 1)).broadcast((side, side));
        m.zip(tops)
            .map(kernel!(|x: f32, top: f32| x - top))
            .collect_into(out)
    };
    let rayon = each_row(side, |row, out| {
        let top = greatest(row);
        out.iter_mut().zip(row).for_each(|(out, x)| *out = x - top);
    });
    against_rayon(side, (side, side), skel, rayon)
}

fn flip(side: usize) -> skel::Result<f64> {
    let rayon = each_row(side, |row, out| {
        (out.iter_mut().zip(row.iter().rev())).for_each(|(out, x)| *out = *x);
    });
    against_rayon(
        side,
        (side, side),
        |m, out| m.flip(1).collect_into(out),
        rayon,
    )
}

fn update_cols(side: usize) -> skel::Result<f64> {
    let smooth = kernel!(|_col: usize, items: &mut [f32]| {
        let mut before = 0.0;
        for x in items {
            before = 0.5 * (before + *x + 1.0);
            *x = before;
        }
    });
    let rayon = down_bands(side, |_, before, out| {
        (out.iter_mut().zip(before)).for_each(|(x, before)| *x = 0.5 * (before + *x + 1.0));
    });
    against_rayon(side, (side, side), |_, out| out.update_cols(smooth), rayon)
}
