//! What a call costs when it has nearly nothing to do, and what a sort allocates.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering};

use skel::prelude::*;

use crate::race::{direct, race};

/// Enough to hide the cost of reading the clock.
const CALLS: usize = 1000;

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

/// The bytes that are allocated now, and their most since that was last reset.
static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

struct Counted;

#[global_allocator]
static ALLOCATOR: Counted = Counted;

fn note(layout: Layout) {
    ALLOCATIONS.fetch_add(1, Ordering::Relaxed);
    let held = HELD.fetch_add(layout.size(), Ordering::Relaxed) + layout.size();
    PEAK.fetch_max(held, Ordering::Relaxed);
}

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note(layout);
        // SAFETY: the caller's promise is passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        note(layout);
        // SAFETY: the caller's promise is passed on.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Ordering::Relaxed);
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
