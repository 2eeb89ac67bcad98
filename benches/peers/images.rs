//! A stencil over an image.

use rayon::prelude::*;
use skel::prelude::*;

use crate::compare::{Times, compare, uniform};
use crate::cpp;

pub fn image(side: usize) -> skel::Result<Matrix<f32>> {
    Matrix::from_vec((side, side), uniform(side * side, 1, 0.0, 1.0))
}

pub fn sobel(side: usize) -> skel::Result<Times> {
    let image = image(side)?;
    let pixels = image.as_slice()?;
    let sobel = kernel!(|w: Window2<f32>| {
        let across =
            (w[(-1, 1)] - w[(-1, -1)]) + 2.0 * (w[(0, 1)] - w[(0, -1)]) + (w[(1, 1)] - w[(1, -1)]);
        let down =
            (w[(1, -1)] - w[(-1, -1)]) + 2.0 * (w[(1, 0)] - w[(-1, 0)]) + (w[(1, 1)] - w[(-1, 1)]);
        (across * across + down * down).sqrt()
    });
    compare(
        Matrix::filled((side, side), 0.0),
        1e-6,
        |out| image.stencil((1, 1), Edge::Clamp, sobel).collect_into(out),
        |out| clamped_square(side, pixels, out, slope),
        // SAFETY: both arrays have `side` squared items.
        |out| unsafe { cpp::sobel(side, pixels.as_ptr(), out.as_mut_ptr()) },
    )
}

fn slope(a: &[f32], b: &[f32], c: &[f32]) -> f32 {
    let across = (a[2] - a[0]) + 2.0 * (b[2] - b[0]) + (c[2] - c[0]);
    let down = (c[0] - a[0]) + 2.0 * (c[1] - a[1]) + (c[2] - a[2]);
    (across * across + down * down).sqrt()
}

/// Rayon's stencil over a square with clamped edges. `rule` gets three items of each of three rows.
pub fn clamped_square<T: Element>(
    side: usize,
    grid: &[T],
    out: &mut [T],
    rule: impl Fn(&[T], &[T], &[T]) -> T + Sync,
) {
    let row = |r: usize| &grid[r.min(side - 1) * side..][..side];
    out.par_chunks_mut(side).enumerate().for_each(|(r, out)| {
        clamped_row([r.saturating_sub(1), r, r + 1].map(row), out, &rule);
    });
}

/// The interior has a loop of its own, with no bounds checks, which the compiler vectorises.
fn clamped_row<T: Copy>(rows: [&[T]; 3], out: &mut [T], rule: &impl Fn(&[T], &[T], &[T]) -> T) {
    let [above, level, below] = rows;
    let windows = above.windows(3).zip(level.windows(3)).zip(below.windows(3));
    for (out, ((a, b), c)) in out[1..].iter_mut().zip(windows) {
        *out = rule(a, b, c);
    }
    let last = out.len() - 1;
    for cols in [[0, 0, 1], [last - 1, last, last]] {
        let [a, b, c] = rows.map(|row| cols.map(|col| row[col]));
        out[cols[1]] = rule(&a, &b, &c);
    }
}
