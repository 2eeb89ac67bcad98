//! Work stealing in chunks.
//!
//! Each thread starts on a run of chunks of its own. So it streams through memory, and in a
//! series of calls it meets the items that are still in its own cache.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Chunks, in one run for each thread.
pub(crate) struct Shares {
    runs: Vec<Run>,
    /// How many threads have begun.
    takers: AtomicUsize,
}

/// One thread's chunks. A run has its cache lines to itself.
#[repr(align(128))]
struct Run {
    next: AtomicUsize,
    end: usize,
}

impl Shares {
    pub(crate) fn new(chunks: Range<usize>, threads: usize) -> Self {
        let border = |run: usize| chunks.start + (chunks.len() * run).div_ceil(threads);
        let run = |run| Run {
            next: AtomicUsize::new(border(run)),
            end: border(run + 1),
        };
        Self {
            runs: (0..threads).map(run).collect(),
            takers: AtomicUsize::new(0),
        }
    }

    /// The chunks of one more thread: those of its own run, then what is left of the others.
    pub(crate) fn take(&self) -> impl Iterator<Item = usize> {
        let own = self.takers.fetch_add(1, Ordering::Relaxed);
        let runs = self.runs.iter().cycle().skip(own).take(self.runs.len());
        runs.flat_map(|run| {
            let next = || run.next.fetch_add(1, Ordering::Relaxed);
            std::iter::repeat_with(next).take_while(|&chunk| chunk < run.end)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Shares;

    #[test]
    fn a_thread_takes_its_own_run_and_then_what_is_left() {
        let shares = Shares::new(1..11, 3);
        let (mut first, second) = (shares.take(), shares.take());
        assert_eq!(first.next(), Some(1));
        assert_eq!(Vec::from_iter(second), [5, 6, 7, 8, 9, 10, 2, 3, 4]);
        assert_eq!(first.next(), None);
    }
}
