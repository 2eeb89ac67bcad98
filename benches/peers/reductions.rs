//! Reductions to a place, and of lines and segments.

use rayon::prelude::*;
use skel::prelude::*;

use crate::compare::{Times, compare, uniform};
use crate::cpp;
use crate::inputs::offsets;
use crate::loops::{fold_lanes, greatest, par_sum_segments};
use crate::streams::put;

/// The peers take the maxima of blocks, which vectorise, and search only the best block.
pub fn argmax(n: usize) -> skel::Result<Times> {
    const BLOCK: usize = 4096;
    let x = Vector::from(uniform(n, 1, 0.0, 1.0));
    let xs = x.as_slice()?;
    let better = kernel!(|a: (usize, f32), b: (usize, f32)| if b.1 > a.1 { b } else { a });
    compare(
        Vector::filled(1, 0),
        0.0,
        |out| put(x.enumerate().reduce((0, f32::MIN), better)?.0 as u32, out),
        |out| {
            let tops = xs.par_chunks(BLOCK).map(greatest).enumerate();
            let (block, top) = tops.reduce(|| (0, f32::MIN), |a, b| if b.1 > a.1 { b } else { a });
            out[0] = (block * BLOCK..n).find(|&i| xs[i] == top).unwrap() as u32;
        },
        // SAFETY: the input has `n` items, and the output one.
        |out| unsafe { cpp::argmax(n, xs.as_ptr(), out.as_mut_ptr()) },
    )
}

pub fn sum_rows(items: usize) -> skel::Result<Times> {
    let (rows, cols) = (items / 64, std::hint::black_box(64));
    let x = Matrix::from_vec((rows, cols), uniform(rows * cols, 1, 0.0, 1.0))?;
    let xs = x.as_slice()?;
    compare(
        Vector::filled(rows, 0.0),
        1e-6,
        |out| x.sum_rows().collect_into(out),
        |out| {
            let rows = out.par_iter_mut().zip(xs.par_chunks_exact(cols));
            rows.for_each(|(out, row)| *out = fold_lanes(row, 0.0, |x| x, |a, b| a + b));
        },
        // SAFETY: the arrays have this shape.
        |out| unsafe { cpp::sum_rows(rows, cols, xs.as_ptr(), out.as_mut_ptr()) },
    )
}

pub fn sum_cols(side: usize) -> skel::Result<Times> {
    let noise = uniform(side * side, 1, 0.0, 1.0).into_iter().map(f64::from);
    let x = Matrix::from_vec((side, side), noise.collect())?;
    let (xs, band) = (x.as_slice()?, side.div_ceil(rayon::current_num_threads()));
    let add = |mut sums: Vec<f64>, row: &[f64]| {
        sums.iter_mut().zip(row).for_each(|(sum, x)| *sum += x);
        sums
    };
    compare(
        Vector::filled(side, 0.0),
        1e-14,
        |out| x.sum_cols().collect_into(out),
        |out| {
            let bands = xs.par_chunks(band * side);
            let sums = bands.map(|rows| rows.chunks(side).fold(vec![0.0; side], add));
            out.copy_from_slice(&sums.reduce_with(|a, b| add(a, &b)).unwrap());
        },
        // SAFETY: the input has `side` squared items, and the output `side`.
        |out| unsafe { cpp::sum_cols(side, xs.as_ptr(), out.as_mut_ptr()) },
    )
}

pub fn sum_segments(n: usize) -> skel::Result<Times> {
    let (x, ends) = (uniform(n, 1, 0.0, 1.0), offsets(n, 32));
    let segments = ends.len() - 1;
    compare(
        Vector::filled(segments, 0.0),
        1e-6,
        |out| view(&x).sum_segments(view(&ends)).collect_into(out),
        |out| par_sum_segments(&x, &ends, out),
        // SAFETY: there is an offset more than there are sums, and none passes the input's end.
        |out| unsafe { cpp::sum_segments(segments, ends.as_ptr(), x.as_ptr(), out.as_mut_ptr()) },
    )
}
