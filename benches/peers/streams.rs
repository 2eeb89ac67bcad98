//! Kernels that do little but move memory.

use std::hint::black_box;

use rayon::prelude::*;
use skel::prelude::*;

use crate::compare::{Times, compare, uniform};
use crate::cpp;

/// Items in one of rayon's tasks: the compiler vectorises a loop over a slice.
pub const CHUNK: usize = 1 << 14;

pub fn saxpy(n: usize) -> skel::Result<Times> {
    let (a, x) = (black_box(0.5_f32), Vector::from(uniform(n, 1, -1.0, 1.0)));
    let xs = x.as_slice()?;
    compare(
        Vector::from(uniform(n, 2, -1.0, 1.0)),
        1e-6,
        |y| y.update_with(&x, kernel!(|y: f32, x: f32| a * x + y)),
        |y| {
            let chunks = y.par_chunks_mut(CHUNK).zip(xs.par_chunks(CHUNK));
            chunks.for_each(|(y, x)| y.iter_mut().zip(x).for_each(|(y, x)| *y += a * x));
        },
        // SAFETY: both arrays have `n` items.
        |y| unsafe { cpp::saxpy(n, a, xs.as_ptr(), y.as_mut_ptr()) },
    )
}

/// Stores a result of one item.
pub fn put<T: Element>(result: T, out: &mut Vector<T>) -> skel::Result<()> {
    out.as_mut_slice().map(|out| out[0] = result)
}

pub fn sum(n: usize) -> skel::Result<Times> {
    let x = Vector::from(uniform(n, 1, -1.0, 1.0));
    let xs = x.as_slice()?;
    compare(
        Vector::filled(1, 0.0),
        1e-3,
        |out| put(x.sum()?, out),
        |out| out[0] = xs.par_chunks(CHUNK).map(|x| x.iter().sum::<f32>()).sum(),
        // SAFETY: the input has `n` items, and the output one.
        |out| unsafe { cpp::sum(n, xs.as_ptr(), out.as_mut_ptr()) },
    )
}

pub fn dot(n: usize) -> skel::Result<Times> {
    let [x, y] = [1, 2].map(|seed| Vector::from(uniform(n, seed, -1.0, 1.0)));
    let (xs, ys) = (x.as_slice()?, y.as_slice()?);
    let products = x.zip(&y).map(kernel!(|x: f32, y: f32| x * y));
    compare(
        Vector::filled(1, 0.0),
        1e-3,
        |out| put(products.sum()?, out),
        |out| {
            let chunks = xs.par_chunks(CHUNK).zip(ys.par_chunks(CHUNK));
            let sums = chunks.map(|(x, y)| x.iter().zip(y).map(|(x, y)| x * y).sum::<f32>());
            out[0] = sums.sum();
        },
        // SAFETY: both inputs have `n` items, and the output one.
        |out| unsafe { cpp::dot(n, xs.as_ptr(), ys.as_ptr(), out.as_mut_ptr()) },
    )
}

pub fn scan(n: usize) -> skel::Result<Times> {
    let x = Vector::from(Vec::from_iter(
        uniform(n, 1, 0.0, 16.0).iter().map(|&x| x as u32),
    ));
    let xs = x.as_slice()?;
    let mut starts = vec![0; n.div_ceil(CHUNK)];
    compare(
        Vector::filled(n, 0),
        0.0,
        |out| x.scan(0, kernel!(|a: u32, b: u32| a + b)).collect_into(out),
        |out| {
            let totals = xs.par_chunks(CHUNK).map(|x| x.iter().sum::<u32>());
            totals.collect_into_vec(&mut starts);
            (starts.iter_mut()).fold(0, |sum, start| sum + std::mem::replace(start, sum));
            let chunks = (out.par_chunks_mut(CHUNK), xs.par_chunks(CHUNK), &starts);
            chunks.into_par_iter().for_each(|(out, x, &start)| {
                let mut sum = start;
                for (out, x) in out.iter_mut().zip(x) {
                    sum += x;
                    *out = sum;
                }
            });
        },
        // SAFETY: both arrays have `n` items.
        |out| unsafe { cpp::scan(n, xs.as_ptr(), out.as_mut_ptr()) },
    )
}
