//! Counting what the calling thread's calls cost.

use std::cell::Cell;

/// What the calls inside [`profile`] did.
#[derive(Clone, Debug, Default)]
pub struct Report {
    counts: Counts,
}

type Counts = [u64; 4];

#[derive(Clone, Copy)]
pub enum Counter {
    Launches,
    Compilations,
    BytesToDevice,
    BytesToHost,
}

thread_local! {
    static COUNTS: Cell<Counts> = const { Cell::new([0; 4]) };
}

#[inline]
pub fn count(counter: Counter, amount: usize) {
    let mut counts = COUNTS.get();
    counts[counter as usize] += amount as u64;
    COUNTS.set(counts);
}

/// Runs `work`, and reports what skel did for this thread meanwhile.
///
/// ```
/// use skel::prelude::*;
///
/// let x = Vector::filled(100, 1.0_f32);
/// let (sum, report) = skel::profile(|| x.map(kernel!(|x: f32| 2.0 * x)).sum());
/// assert_eq!((sum?, report.launches()), (200.0, 1));
/// # Ok::<(), skel::Error>(())
/// ```
pub fn profile<R>(work: impl FnOnce() -> R) -> (R, Report) {
    let before = COUNTS.get();
    let result = work();
    let after = COUNTS.get();
    let counts = std::array::from_fn(|i| after[i] - before[i]);
    (result, Report { counts })
}

impl Report {
    /// The passes over data that ran. A fused chain is one, on every backend.
    pub fn launches(&self) -> u64 {
        self.counts[Counter::Launches as usize]
    }

    /// The device programs that were compiled.
    pub fn compilations(&self) -> u64 {
        self.counts[Counter::Compilations as usize]
    }

    /// The bytes of containers and captured slices that were copied to a device.
    pub fn bytes_to_device(&self) -> u64 {
        self.counts[Counter::BytesToDevice as usize]
    }

    /// The bytes of containers and of reductions' results that were copied from a device.
    pub fn bytes_to_host(&self) -> u64 {
        self.counts[Counter::BytesToHost as usize]
    }
}
