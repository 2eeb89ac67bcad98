//! Calls whose work would not repay a second thread, so their peers stay on the caller's.

use std::hint::black_box;

use skel::prelude::*;

use crate::compare::{Times, compare, uniform};
use crate::cpp;
use crate::streams::put;

/// Enough calls to hide the cost of reading the clock.
fn repeat<T: ?Sized>(out: &mut T, call: impl Fn(&mut T)) {
    let calls = if crate::turns::is_wanted() { 100 } else { 1 };
    (0..calls).for_each(|_| call(black_box(out)));
}

/// Rayon's peer runs this too.
#[kernel_fn]
fn horner(x: f64) -> f64 {
    1.0 + x * (0.5 + x * (0.25 + x * 0.125))
}

pub fn cubic(n: usize) -> skel::Result<Times> {
    let x = Vector::from_iter(uniform(n, 1, -1.0, 1.0).into_iter().map(f64::from));
    let (xs, cubic) = (x.as_slice()?, kernel!(|x: f64| horner(x)));
    let plain = |out: &mut [f64]| (out.iter_mut().zip(xs)).for_each(|(out, &x)| *out = horner(x));
    // SAFETY: both arrays have `n` items.
    let native = |out: &mut [f64]| unsafe { cpp::small_cubic(n, xs.as_ptr(), out.as_mut_ptr()) };
    compare(
        Vector::filled(n, 0.0),
        1e-14,
        |out| {
            repeat(out, |out| x.map(cubic).collect_into(out).unwrap());
            Ok(())
        },
        |out| repeat(out, plain),
        |out| repeat(out, native),
    )
}

/// With an accumulator for each lane, the compiler vectorises it.
fn plain_dot(x: &[f32], y: &[f32]) -> f32 {
    let ((x, x_rest), (y, y_rest)) = (x.as_chunks::<16>(), y.as_chunks::<16>());
    let lanes = (x.iter().zip(y)).fold([0.0; 16], |sums, (x, y)| {
        std::array::from_fn(|k| sums[k] + x[k] * y[k])
    });
    let rest = x_rest.iter().zip(y_rest).map(|(x, y)| x * y);
    lanes.into_iter().chain(rest).sum()
}

pub fn dot(n: usize) -> skel::Result<Times> {
    let [x, y] = [3, 4].map(|seed| Vector::from(uniform(n, seed, 0.0, 1.0)));
    let (xs, ys, multiply) = (
        x.as_slice()?,
        y.as_slice()?,
        kernel!(|x: f32, y: f32| x * y),
    );
    // SAFETY: both inputs have `n` items, and the output one.
    let native =
        |out: &mut [f32]| unsafe { cpp::small_dot(n, xs.as_ptr(), ys.as_ptr(), out.as_mut_ptr()) };
    compare(
        Vector::filled(1, 0.0),
        1e-5,
        |out| {
            repeat(out, |out| {
                put(x.zip(&y).map(multiply).sum().unwrap(), out).unwrap()
            });
            Ok(())
        },
        |out| repeat(out, |out| out[0] = plain_dot(black_box(xs), ys)),
        |out| repeat(out, native),
    )
}
