//! What a call costs when it has nearly nothing to do.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering};

use skel::prelude::*;

use crate::race::{direct, race};

/// Enough to hide the cost of reading the clock.
const CALLS: usize = 1000;

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

struct Counted;

#[global_allocator]
static ALLOCATOR: Counted = Counted;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Ordering::Relaxed);
        // SAFETY: the caller's promise is passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise is passed on.
        unsafe { System.dealloc(block, layout) }
    }
}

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
