//! What a call allocates on the host.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use skel::prelude::*;

use crate::support::{is_device, is_small, on_device};

struct Counting;

thread_local! {
    static BYTES: Cell<usize> = const { Cell::new(0) };
}

// SAFETY: it passes everything on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        BYTES.set(BYTES.get().wrapping_add(layout.size()));
        // SAFETY: the caller's promise is passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise is passed on.
        unsafe { System.dealloc(memory, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The bytes that this thread allocates the second time that it runs `work`.
fn allocated(mut work: impl FnMut() -> skel::Result<()>) -> usize {
    work().unwrap();
    let before = BYTES.get();
    work().unwrap();
    BYTES.get() - before
}

#[test]
fn a_small_call_on_the_cpu_allocates_nothing() {
    let (x, mut y) = (Vector::filled(16, 1), Vector::filled(16, 0));
    for backend in Backend::available()
        .iter()
        .filter(|backend| !is_device(backend))
    {
        let calls = || {
            x.zip(&x)
                .map(kernel!(|a: i32, b: i32| a + b + x[0]))
                .collect_into(&mut y)?;
            y.sum().map(|sum| assert_eq!(sum, 48))
        };
        assert_eq!(backend.install(|| allocated(calls)), 0, "on {backend}");
    }
}

#[test]
fn a_chain_stores_only_its_result_and_only_where_it_is_made() {
    let len = if is_small() { 20_000 } else { 200_000 };
    let chain = generate(len, kernel!(|i: usize| i as u64)).map(kernel!(|x: u64| x + 1));
    let on_host = if on_device() { 0 } else { 8 * len };
    let bytes = allocated(|| chain.collect().map(drop));
    assert!((on_host..on_host + 10_000).contains(&bytes), "{bytes}");
}
