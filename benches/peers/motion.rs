//! Kernels that take many steps from a state of their own.

use rayon::prelude::*;
use skel::prelude::*;
use skel::random::Rng;

use crate::compare::{Times, compare, uniform};
use crate::cpp;
use crate::loops::bands;

const SEED: u64 = 11;

/// Where a random walk ends. Rayon runs this too.
#[kernel_fn]
fn walk(stream: usize, steps: u32) -> f32 {
    let (mut rng, mut place) = (Rng::new(SEED, stream as u64), 0.0);
    for _ in 0..steps {
        place += rng.normal_f32();
    }
    place
}

pub fn walks(n: usize) -> skel::Result<Times> {
    walks_of(n, 256)
}

/// The native peers take their steps in fours.
pub fn walks_of(n: usize, steps: u32) -> skel::Result<Times> {
    compare(
        Vector::filled(n, 0.0),
        1e-4,
        |out| generate(n, kernel!(|stream: usize| walk(stream, steps))).collect_into(out),
        |out| (out.par_iter_mut().enumerate()).for_each(|(stream, out)| *out = walk(stream, steps)),
        // SAFETY: the output has `n` items.
        |out| unsafe { cpp::walk(n, steps, SEED, out.as_mut_ptr()) },
    )
}

#[derive(Clone, Copy, Element)]
struct Spring {
    stiffness: f32,
    x: f32,
    v: f32,
}

/// The peers keep an array for each field, and step many springs at once. Each call of theirs starts anew.
pub fn oscillators(n: usize) -> skel::Result<Times> {
    const STEPS: usize = 500;
    let stiffness = uniform(n, 1, 0.001, 0.1);
    let (x, v) = (1.0, 0.0);
    let mut springs =
        Vector::from_iter(
            stiffness
                .iter()
                .map(|&stiffness| Spring { stiffness, x, v }),
        );
    let swing = kernel!(|spring: &mut Spring, _item: usize, _step: usize| {
        spring.v -= spring.stiffness * spring.x;
        spring.x += spring.v;
        spring.x
    });
    compare(
        Matrix::filled((STEPS, n), 0.0),
        1e-4,
        |out| springs.unfold(STEPS, swing).collect_into(out),
        |out| {
            let (width, bands) = bands(out, n);
            (stiffness.par_chunks(width).zip(bands)).for_each(|(stiffness, rows)| {
                let [mut x, mut v] = [x, v].map(|start| vec![start; width]);
                for out in rows {
                    swing_all(stiffness, &mut x, &mut v, out);
                }
            });
        },
        // SAFETY: the input has `n` items, and the output so many for each step.
        |out| unsafe { cpp::oscillate(n, STEPS, stiffness.as_ptr(), out.as_mut_ptr()) },
    )
}

fn swing_all(stiffness: &[f32], x: &mut [f32], v: &mut [f32], out: &mut [f32]) {
    for (((stiffness, x), v), out) in stiffness.iter().zip(x).zip(v).zip(out) {
        *v -= stiffness * *x;
        *x += *v;
        *out = *x;
    }
}
