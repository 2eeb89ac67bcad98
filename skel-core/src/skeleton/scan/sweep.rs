//! A scan as one pass over memory, for the CPU backends.
//!
//! Threads take batches of tiles in order. A batch's carries are known once all before it are
//! scanned. No thread waits for that: it scans another batch, and then adds the carries while the
//! first is still in its own cache. If they are not known even then, it leaves that batch to the
//! thread that finds them.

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

/// The least batch repays its turn at the lock, and two of the largest stay in the cache. A long
/// scan takes large ones, as nothing prefetches the start of a batch.
const BATCH_BYTES: [usize; 2] = [64 << 10, 256 << 10];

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
    stages: &'a mut [Stage],
    /// How many batches have their carries.
    known: usize,
    /// The carry into batch `known`.
    carry: T,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Unscanned,
    /// The thread that scanned it will finish it.
    Kept,
    /// The thread that finds its carries will.
    Left,
}

impl<T: Element, K: Kernel<(T, T), Output = T>> Segments<'_, T, K> {
    pub(super) fn sweep<S: Source<Item = T>>(
        &self,
        source: &S,
        initial: T,
        output: &Storage,
        runner: Runner<'_>,
    ) -> Result<()> {
        let [least, most] = BATCH_BYTES.map(|bytes| bytes / size_of::<T>());
        let items_per_batch = (self.len / 128).clamp(least, most).max(source.grain());
        let tiles_per_batch = items_per_batch.div_ceil(SCAN_TILE * Self::SIZE);
        let batches = self.tiles().div_ceil(tiles_per_batch);
        with_scratch(self.count(), |totals| {
            with_scratch(batches, |stages: *mut Stage| {
                // SAFETY: the scratch has space for the stages, and each is written first.
                let stages = unsafe {
                    (0..batches).for_each(|batch| stages.add(batch).write(Stage::Unscanned));
                    slice::from_raw_parts_mut(stages, batches)
                };
                let sweep = Sweep {
                    segments: self,
                    tiles_per_batch,
                    batches,
                    totals: AtomicPtr::new(totals),
                    next: AtomicUsize::new(0),
                    progress: Mutex::new(Progress {
                        stages,
                        known: 0,
                        carry: initial,
                    }),
                };
                sweep.run(source, output, runner)
            })
        })
    }
}

impl<T: Element, K: Kernel<(T, T), Output = T>> Sweep<'_, T, K> {
    /// Each item of the pass scans whichever batches remain, so its footprint is all of each operand.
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
            action: Action::Each(&|_, mode| unsafe {
                let to = [output.host(), self.totals.load(Ordering::Relaxed)];
                let (all, mut bound, mut kept) = (self.segments, source.bind(mode), None);
                let finish = |batch| {
                    let items = all.items(all.segments_of(self.tiles_of(batch)));
                    let carry_of = |tile| Some(*self.total_of(tile));
                    all.join(items, mode, to[0], (Some(to[1]), &carry_of));
                };
                loop {
                    let next = self.next.fetch_add(1, Ordering::Relaxed);
                    let next = (next < self.batches).then_some(next);
                    if let Some(tiles) = next.map(|batch| self.tiles_of(batch)) {
                        let segments = all.segments_of(tiles.clone());
                        all.scan((source, &mut bound), segments, mode, to);
                        all.prefixes(tiles, mode, to[1]);
                    } else if kept.is_none() {
                        break;
                    }
                    if self.advance(next, &mut kept, mode, &finish).is_none() {
                        break;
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

    /// Notes that a batch is `scanned`, finishes those that now fall to this thread, and keeps that
    /// batch if it must wait. `None` means that the operator has faulted, which fails the pass.
    ///
    /// # Safety
    /// The operands are current, the CPU supports the mode, and the caller has scanned both batches.
    unsafe fn advance(
        &self,
        scanned: Option<usize>,
        kept: &mut Option<usize>,
        mode: Mode,
        finish: &dyn Fn(usize),
    ) -> Option<()> {
        let mut progress = self.progress.lock().ok()?;
        if let Some(batch) = scanned {
            progress.stages[batch] = Stage::Kept;
        }
        let (first, mut left) = (progress.known, 0..0);
        while let Some(&stage @ (Stage::Kept | Stage::Left)) = progress.stages.get(progress.known) {
            let (tiles, place) = (self.tiles_of(progress.known), |it| self.total_of(it));
            // SAFETY: the batch's totals are written, and nobody else uses them until it is known.
            unsafe { (self.segments).carry(&mut progress.carry, tiles, mode, place) };
            progress.known += 1;
            if stage == Stage::Left {
                left = first..progress.known;
            }
        }
        let known = progress.known;
        if let Some(batch) = kept.take_if(|batch| *batch >= known) {
            progress.stages[batch] = Stage::Left;
        }
        drop(progress);

        let own = [scanned.filter(|&batch| batch < known), *kept];
        own.into_iter().flatten().for_each(finish);
        *kept = scanned.filter(|&batch| batch >= known);
        for batch in left {
            let stage = self.progress.lock().ok()?.stages[batch];
            if stage == Stage::Left {
                finish(batch);
            }
        }
        Some(())
    }
}
