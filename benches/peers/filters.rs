//! Filters that keep half of the items, at random.

use rayon::prelude::*;
use skel::prelude::*;

use crate::compare::{Times, compare, uniform};
use crate::cpp;
use crate::loops::{fold_lanes, larger};
use crate::streams::{CHUNK, put};

fn is_positive() -> impl Kernel<f32, Output = bool> {
    kernel!(|x: f32| x > 0.0)
}

fn count(x: &[f32]) -> usize {
    x.iter().map(|&x| u32::from(x > 0.0)).sum::<u32>() as usize
}

/// Stores each item, and moves on only past those that stay, so there is no branch to mispredict.
fn pack(x: &[f32], out: &mut [f32]) {
    let mut place = 0;
    for &x in x {
        let Some(slot) = out.get_mut(place) else {
            break;
        };
        *slot = x;
        place += usize::from(x > 0.0);
    }
}

pub fn keep(n: usize) -> skel::Result<Times> {
    let x = Vector::from(uniform(n, 1, -1.0, 1.0));
    let xs = x.as_slice()?;
    compare(
        Vector::filled(count(xs), 0.0),
        0.0,
        |out| x.filter(is_positive()).collect_into(out),
        |mut out| {
            let counts: Vec<_> = xs.par_chunks(CHUNK).map(count).collect();
            let parts = Vec::from_iter(counts.iter().map(|&len| out.split_off_mut(..len).unwrap()));
            (xs.par_chunks(CHUNK).zip(parts)).for_each(|(x, part)| pack(x, part));
        },
        // SAFETY: the input has `n` items, and the output as many as are positive.
        |out| unsafe { cpp::keep_positive(n, xs.as_ptr(), out.as_mut_ptr()) },
    )
}

/// The peers add a zero for each item that is dropped.
pub fn sum_of_squares(n: usize) -> skel::Result<Times> {
    let x = Vector::from(uniform(n, 1, -1.0, 1.0));
    let (xs, square) = (x.as_slice()?, kernel!(|x: f32| x * x));
    let sum = |x| fold_lanes(x, 0.0, |x| larger(x, 0.0).powi(2), |a, b| a + b);
    compare(
        Vector::filled(1, 0.0),
        // C++ adds to few accumulators, which lose the smallest squares.
        1e-3,
        |out| put(x.filter(is_positive()).map(square).sum()?, out),
        |out| out[0] = xs.par_chunks(CHUNK).map(sum).sum(),
        // SAFETY: the input has `n` items, and the output one.
        |out| unsafe { cpp::sum_positive_squares(n, xs.as_ptr(), out.as_mut_ptr()) },
    )
}
