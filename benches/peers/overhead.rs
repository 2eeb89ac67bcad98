//! What a call costs when it has nearly nothing to do, and what a sort allocates.

use std::hint::black_box;
use std::sync::atomic::Ordering;

use skel::prelude::*;

use crate::allocator::{ALLOCATIONS, HELD, PEAK};
use crate::race::{direct, race};

/// Enough to hide the cost of reading the clock.
const CALLS: usize = 1000;

/// The seconds of one 16-item `collect_into`, and the allocations of a thousand.
pub fn small_call() -> skel::Result<(f64, usize)> {
    let (x, mut out) = (Vector::filled(16, 1.5_f32), Vector::filled(16, 0.0_f32));
    let double = kernel!(|x: f32| 2.0 * x);
    let mut calls = || {
        for _ in 0..CALLS {
            black_box(&x).map(double).collect_into(&mut out).unwrap();
        }
    };
    let [seconds] = race([direct(&mut calls)]);
    let before = ALLOCATIONS.load(Ordering::Relaxed);
    calls();
    let allocations = ALLOCATIONS.load(Ordering::Relaxed) - before;
    assert_eq!(out.as_slice()?, [3.0; 16]);
    Ok((seconds / CALLS as f64, allocations))
}

/// The scratch memory of `sort` and of `sort_by`, in copies of their items.
pub fn sort_scratch(len: usize) -> skel::Result<[f64; 2]> {
    let copies = |sort: &dyn Fn(&mut Vector<f32>) -> skel::Result<()>| {
        let mut x = Vector::from(crate::compare::uniform(len, 1, 0.0, 1.0));
        let before = HELD.load(Ordering::Relaxed);
        PEAK.store(before, Ordering::Relaxed);
        sort(&mut x).map(|()| (PEAK.load(Ordering::Relaxed) - before) as f64 / (4 * len) as f64)
    };
    Ok([
        copies(&|x| x.sort())?,
        copies(&|x| x.sort_by(kernel!(|a: f32, b: f32| a.total_cmp(&b))))?,
    ])
}
