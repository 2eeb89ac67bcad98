//! What a call allocates on the host.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use skel::prelude::*;

use crate::support::{
    in_process_with, is_device, is_mixed, is_small, on_cpu, on_device, on_threads,
};

struct Counting;

thread_local! {
    static BYTES: Cell<usize> = const { Cell::new(0) };
}

/// The bytes that all threads hold, and the most that they have held.
static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

// SAFETY: it passes everything on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        BYTES.set(BYTES.get().wrapping_add(layout.size()));
        PEAK.fetch_max(
            HELD.fetch_add(layout.size(), Relaxed)
                .wrapping_add(layout.size()),
            Relaxed,
        );
        // SAFETY: the caller's promise is passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Relaxed);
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

/// Sums `n * n` pairs of 16 bytes by rows, and checks the sums.
fn sum_pairs(n: usize) -> skel::Result<()> {
    let points = generate(n, kernel!(|i: usize| (i as u32, 1_u32)));
    let term = kernel!(|a: (u32, u32), b: (u32, u32)| (a.0 * b.1) as u64);
    let sums = points
        .pairs(points)
        .map(term)
        .reduce_rows(0, kernel!(|a: u64, b: u64| a + b));
    let sums = sums.collect()?;
    assert!((0..n).all(|i| sums[i] == (i * n) as u64));
    Ok(())
}

mod single {
    use super::*;

    #[test]
    #[ignore = "skipped: needs one CPU backend or one device"]
    fn a_chain_stores_only_its_result_and_only_where_it_is_made() {
        assert!(!is_mixed());
        let len = if is_small() { 20_000 } else { 200_000 };
        let chain = generate(len, kernel!(|i: usize| i as u64)).map(kernel!(|x: u64| x + 1));
        let on_host = if on_device() { 0 } else { 8 * len };
        let bytes = allocated(|| chain.collect().map(drop));
        assert!((on_host..on_host + 10_000).contains(&bytes), "{bytes}");
    }

    #[test]
    #[ignore = "skipped: needs one CPU backend or one device"]
    fn pairs_with_a_row_reduction_need_linear_memory() {
        assert!(!is_mixed());
        // With one thread in the pool, this one does all the work and so all the allocating.
        for n in if is_small() { [60, 120] } else { [600, 1200] } {
            let bytes = on_threads(1, || allocated(|| sum_pairs(n)));
            assert!(bytes < 64 * n + 12_000, "{bytes} bytes for {n}");
        }
    }
}

mod cpu {
    use super::*;

    #[test]
    #[ignore = "skipped: needs a CPU backend"]
    fn a_fused_chain_of_stencils_needs_under_a_tenth_of_an_image() {
        assert!(on_cpu());
        // Devices store each stage. Unoptimised code takes a smaller image, which is the harder case.
        let side = if cfg!(debug_assertions) { 1024 } else { 4096 };
        // In a process of its own, so that no other test allocates meanwhile.
        in_process_with(&[], || {
            let ramp = generate((side, side), kernel!(|row: usize, _: usize| row as f32));
            let (image, mut output) = (ramp.collect().unwrap(), Matrix::filled((side, side), 0.0));
            let mean = kernel!(|w: Window2<f32>| 0.5 * (w[(-1, -1)] + w[(1, 1)]));
            let chain = (image.stencil((1, 1), Edge::Clamp, mean))
                .stencil((1, 1), Edge::Clamp, mean)
                .stencil((1, 1), Edge::Clamp, mean);
            let extra = on_threads(4, || {
                let before = HELD.load(Relaxed);
                PEAK.store(before, Relaxed);
                chain.collect_into(&mut output).unwrap();
                PEAK.load(Relaxed) - before
            });
            println!("{extra} bytes beside an image of {}", 4 * side * side);
            assert!(extra < 4 * side * side / 10, "{extra}");
            assert_eq!(
                output.slice((3..side - 3, 0..1)).sum().unwrap() as usize,
                (3..side - 3).sum::<usize>()
            );
        });
    }
}

mod stand_in {
    use super::*;

    #[test]
    #[ignore = "skipped: needs the stand-in CUDA driver"]
    fn pairs_with_a_row_reduction_fit_on_a_small_device() {
        // Only the stand-in's memory can be made this small. The matrix of terms has 288 MB.
        let variables = [
            ("SKEL_BACKEND", "cuda"),
            ("SKEL_STAND_IN_MEMORY", "1000000"),
        ];
        in_process_with(&variables, || {
            assert_eq!(Backend::current().unwrap().device_memory(), Some(1_000_000));
            sum_pairs(6000).unwrap();
        });
    }
}
