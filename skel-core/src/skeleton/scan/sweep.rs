//! A scan as one pass over memory, for the CPU backends.
//!
//! Threads take batches of tiles in order. A batch's carries are known once all before it are
//! scanned, which is usually while the batch is still in the cache. No thread waits for that:
//! whichever thread finds the carries known adds them.

use std::ops::Range;
use std::slice;
use std::sync::Mutex;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};

use skel_kernel::{Element, Kernel};
use skel_runtime::Result;
use skel_runtime::op::{Footprint, Op, Operand, SCAN_TILE};
use skel_runtime::plan::{Action, Mode, Pass, Runner};
use skel_runtime::storage::{Extent, Storage};

use super::segments::Segments;
use crate::chain::{Source, TypedOperands, with_scratch};

/// A batch of this size stays in the cache, and repays its turn at the lock.
const BATCH_BYTES: usize = 64 * 1024;

struct Sweep<'a, T, K> {
    segments: &'a Segments<'a, T, K>,
    tiles_per_batch: usize,
    batches: usize,
    /// Each segment's total, and then the prefix of the next. A tile's last is its total, and then
    /// its carry.
    totals: AtomicPtr<T>,
    /// The next batch to scan.
    next: AtomicUsize,
    progress: Mutex<Progress<'a, T>>,
}

struct Progress<'a, T> {
    is_scanned: &'a mut [bool],
    /// The batches whose carries are known, and that no thread has taken to finish.
    ready: Range<usize>,
    /// The carry into batch `ready.end`.
    carry: T,
}

impl<T: Element, K: Kernel<(T, T), Output = T>> Segments<'_, T, K> {
    pub(super) fn sweep<S: Source<Item = T>>(
        &self,
        source: &S,
        initial: T,
        output: &Storage,
        runner: Runner<'_>,
    ) -> Result<()> {
        let items_per_batch = (BATCH_BYTES / size_of::<T>()).max(source.grain());
        let tiles_per_batch = items_per_batch.div_ceil(SCAN_TILE * Self::SIZE);
        let batches = self.tiles().div_ceil(tiles_per_batch);
        with_scratch(self.count(), |totals| {
            with_scratch(batches, |flags: *mut bool| {
                // SAFETY: the scratch has space for the flags, and zero is `false`.
                let is_scanned = unsafe {
                    flags.write_bytes(0, batches);
                    slice::from_raw_parts_mut(flags, batches)
                };
                let sweep = Sweep {
                    segments: self,
                    tiles_per_batch,
                    batches,
                    totals: AtomicPtr::new(totals),
                    next: AtomicUsize::new(0),
                    progress: Mutex::new(Progress {
                        is_scanned,
                        ready: 0..0,
                        carry: initial,
                    }),
                };
                sweep.run(source, output, runner)
            })
        })
    }
}

impl<T: Element, K: Kernel<(T, T), Output = T>> Sweep<'_, T, K> {
    /// Each item of the pass scans whichever batch is next, so its footprint is all of each operand.
    fn run<S: Source<Item = T>>(
        &self,
        source: &S,
        output: &Storage,
        runner: Runner<'_>,
    ) -> Result<()> {
        runner.run(&Pass {
            op: Op::on_host(Extent::column(self.batches), &|_, operands| {
                operands.input(source, Footprint::among(0..self.segments.len));
                operands.combine(self.segments.operator);
                operands.add(Operand::Writes(output, output.all()));
            }),
            grain: 1,
            calls_per_item: self.tiles_per_batch * SCAN_TILE * Segments::<T, K>::SIZE,
            // SAFETY: the executor has made the operands ready. The counter gives each batch
            // to one thread to scan, and the lock then gives it to one thread to finish.
            action: Action::Each(&|turns, mode| unsafe {
                let to = [output.host(), self.totals.load(Ordering::Relaxed)];
                let mut bound = source.bind(mode);
                for _ in turns {
                    let batch = self.next.fetch_add(1, Ordering::Relaxed);
                    assert!(batch < self.batches, "a pass runs each item once");
                    let (all, tiles) = (self.segments, self.tiles_of(batch));
                    all.scan(
                        (source, &mut bound),
                        all.segments_of(tiles.clone()),
                        mode,
                        to,
                    );
                    all.prefixes(tiles, mode, to[1]);
                    let mut scanned = Some(batch);
                    while let Some(batch) = self.take_ready(scanned.take(), mode) {
                        let items = all.items(all.segments_of(self.tiles_of(batch)));
                        let carry_of = |tile| Some(*self.total_of(tile));
                        all.join(items, mode, to[0], (Some(to[1]), &carry_of));
                    }
                }
            }),
        })
    }

    fn tiles_of(&self, batch: usize) -> Range<usize> {
        let start = batch * self.tiles_per_batch;
        start..self.segments.tiles().min(start + self.tiles_per_batch)
    }

    fn total_of(&self, tile: usize) -> *mut T {
        let last = self.segments.segments_of(tile..tile + 1).end - 1;
        self.totals.load(Ordering::Relaxed).wrapping_add(last)
    }

    /// Notes that a batch is `scanned`, and takes one to finish. A poisoned lock means that
    /// the operator has faulted, which fails the pass.
    ///
    /// # Safety
    /// The operands are current, the CPU supports the mode, and the caller has just scanned that
    /// batch, if it names one.
    unsafe fn take_ready(&self, scanned: Option<usize>, mode: Mode) -> Option<usize> {
        let progress = &mut *self.progress.lock().ok()?;
        if let Some(batch) = scanned {
            progress.is_scanned[batch] = true;
        }
        while progress.is_scanned.get(progress.ready.end) == Some(&true) {
            let (tiles, place) = (self.tiles_of(progress.ready.end), |it| self.total_of(it));
            // SAFETY: the batch's totals are written, and nobody else uses them until it is ready.
            unsafe { (self.segments).carry(&mut progress.carry, tiles, mode, place) };
            progress.ready.end += 1;
        }
        progress.ready.next()
    }
}
