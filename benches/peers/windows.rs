//! Windows along a vector.

use rayon::prelude::*;
use skel::prelude::*;

use crate::compare::{Times, compare, uniform};
use crate::cpp;
use crate::loops::larger;
use crate::streams::CHUNK;

pub fn fir(n: usize) -> skel::Result<Times> {
    const WIDTH: usize = 15;
    let x = Vector::from(uniform(n + WIDTH - 1, 1, -1.0, 1.0));
    let taps: [f32; WIDTH] = uniform(WIDTH, 2, -1.0, 1.0).try_into().unwrap();
    let xs = x.as_slice()?;
    let fir = kernel!(|w: Window1<f32>| {
        let mut sum = 0.0;
        for k in -7..=7 {
            sum += taps[(k + 7) as usize] * w[k];
        }
        sum
    });
    compare(
        Vector::filled(n, 0.0),
        1e-6,
        |out| x.stencil(WIDTH / 2, Edge::Valid, fir).collect_into(out),
        |out| {
            (out.par_chunks_mut(CHUNK).enumerate()).for_each(|(chunk, out)| {
                convolve(&xs[chunk * CHUNK..], taps, out);
            });
        },
        // SAFETY: the output has `n` items, and the input a window for each.
        |out| unsafe { cpp::fir(n, xs.as_ptr(), taps.as_ptr(), out.as_mut_ptr()) },
    )
}

/// The compiler unrolls the taps, and vectorises the loop over the windows.
fn convolve<const WIDTH: usize>(x: &[f32], taps: [f32; WIDTH], out: &mut [f32]) {
    for (out, window) in out.iter_mut().zip(x.windows(WIDTH)) {
        *out = (0..WIDTH).map(|k| taps[k] * window[k]).sum();
    }
}

const RADIUS: usize = 31;
const TILE: usize = 2048;

pub fn sliding_max(n: usize) -> skel::Result<Times> {
    let x = Vector::from(uniform(n + 2 * RADIUS, 1, 0.0, 1.0));
    let (xs, max) = (x.as_slice()?, kernel!(|a: f32, b: f32| a.max(b)));
    compare(
        Vector::filled(n, 0.0),
        0.0,
        |out| x.slide(RADIUS, Edge::Valid, max).collect_into(out),
        |out| {
            (out.par_chunks_mut(TILE).enumerate()).for_each(|(tile, out)| {
                by_doubling(&xs[tile * TILE..][..out.len() + 2 * RADIUS], out);
            });
        },
        // SAFETY: the output has `n` items, and the input a window for each.
        |out| unsafe { cpp::sliding_max(n, xs.as_ptr(), out.as_mut_ptr()) },
    )
}

/// Each pass doubles the windows' width. Unlike van Herk's method, that vectorises.
fn by_doubling(x: &[f32], out: &mut [f32]) {
    let pass = |from: &[f32], gap: usize, to: &mut [f32]| {
        let pairs = from.iter().zip(&from[gap..]);
        (to.iter_mut().zip(pairs)).for_each(|(to, (&a, &b))| *to = larger(a, b));
    };
    let [even, odd] = &mut [[0.0; TILE + 2 * RADIUS]; 2];
    pass(x, 1, even);
    pass(even, 2, odd);
    pass(odd, 4, even);
    pass(even, 8, odd);
    pass(odd, 16, even);
    pass(even, RADIUS, out);
}
