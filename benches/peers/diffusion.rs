//! Stencils that do little but move memory.

use rayon::prelude::*;
use skel::prelude::*;

use crate::compare::{Times, compare, uniform};
use crate::cpp;
use crate::images::{clamped_square, image};

pub fn diffuse() -> impl Kernel<Window2<f32>, Output = f32> + Copy {
    kernel!(|w: Window2<f32>| 0.2 * (w[(0, 0)] + w[(-1, 0)] + w[(1, 0)] + w[(0, -1)] + w[(0, 1)]))
}

fn rayon_step(side: usize, grid: &[f32], out: &mut [f32]) {
    clamped_square(side, grid, out, |a, b, c| {
        0.2 * (b[1] + a[1] + c[1] + b[0] + b[2])
    });
}

fn native_step(side: usize, grid: &[f32], out: &mut [f32]) {
    assert!(grid.len() == side * side && out.len() == grid.len());
    // SAFETY: both arrays have `side` squared items.
    unsafe { cpp::five_point(side, grid.as_ptr(), out.as_mut_ptr()) }
}

pub fn five_point(side: usize) -> skel::Result<Times> {
    let grid = image(side)?;
    let items = grid.as_slice()?;
    compare(
        Matrix::filled((side, side), 0.0),
        1e-6,
        |out| {
            grid.stencil((1, 1), Edge::Clamp, diffuse())
                .collect_into(out)
        },
        |out| rayon_step(side, items, out),
        |out| native_step(side, items, out),
    )
}

/// The peers sweep the whole grid at each step.
pub fn iterate(side: usize) -> skel::Result<Times> {
    const STEPS: usize = 16;
    let to_and_fro = |step: fn(usize, &[f32], &mut [f32])| {
        let mut spare = vec![0.0; side * side];
        move |grid: &mut [f32]| {
            for _ in 0..STEPS / 2 {
                step(side, grid, &mut spare);
                step(side, &spare, grid);
            }
        }
    };
    compare(
        image(side)?,
        1e-6,
        |grid| grid.iterate(STEPS, |grid| grid.stencil((1, 1), Edge::Clamp, diffuse())),
        to_and_fro(rayon_step),
        to_and_fro(native_step),
    )
}

pub fn seven_point(side: usize) -> skel::Result<Times> {
    let (shape, last) = ((side, side, side), side - 1);
    let noise = uniform(side.pow(3), 1, 0.0, 1.0).into_iter().map(f64::from);
    let grid = Tensor::from_vec(shape, noise.collect())?;
    let items = grid.as_slice()?;
    let relax = kernel!(|w: Window3<f64>| {
        let across = w[(-1, 0, 0)] + w[(1, 0, 0)] + w[(0, -1, 0)] + w[(0, 1, 0)];
        0.4 * w[(0, 0, 0)] + 0.1 * (across + w[(0, 0, -1)] + w[(0, 0, 1)])
    });
    let line = |layer: usize, row: usize| {
        &items[(layer.min(last) * side + row.min(last)) * side..][..side]
    };
    compare(
        Tensor::filled(shape, 0.0),
        1e-14,
        |out| {
            grid.stencil((1, 1, 1), Edge::Clamp, relax)
                .collect_into(out)
        },
        |out| {
            (out.par_chunks_mut(side * side).enumerate()).for_each(|(l, layer)| {
                for (r, out) in layer.chunks_mut(side).enumerate() {
                    let (front, back) = (line(l.saturating_sub(1), r), line(l + 1, r));
                    let (above, below) = (line(l, r.saturating_sub(1)), line(l, r + 1));
                    relax_line(line(l, r), [front, back, above, below], out);
                }
            });
        },
        // SAFETY: both arrays have `side` cubed items.
        |out| unsafe { cpp::seven_point(side, items.as_ptr(), out.as_mut_ptr()) },
    )
}

/// The slices have one length, so the interior has no bounds checks.
fn relax_line(own: &[f64], [a, b, c, d]: [&[f64]; 4], out: &mut [f64]) {
    let (len, last) = (out.len(), out.len() - 1);
    let (own, a, b, c, d) = (&own[..len], &a[..len], &b[..len], &c[..len], &d[..len]);
    let rule = |left: usize, k: usize, right: usize| {
        0.4 * own[k] + 0.1 * (a[k] + b[k] + c[k] + d[k] + own[left] + own[right])
    };
    out[0] = rule(0, 0, 1);
    for (k, out) in (1..last).zip(&mut out[1..]) {
        *out = rule(k - 1, k, k + 1);
    }
    out[last] = rule(last - 1, last, last);
}
