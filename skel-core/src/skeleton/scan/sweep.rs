//! A scan as one pass over memory, for the CPU backends.
//!
//! Threads take tiles of segments in order. A tile's carries are known once all tiles before it are
//! scanned, which is usually while the tile is still in the cache. No thread waits for that:
//! whichever thread finds the carries known adds them.

use std::ops::Range;
use std::slice;
use std::sync::Mutex;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};

use skel_kernel::lanes::LANES;
use skel_kernel::{Element, Kernel};
use skel_runtime::Result;
use skel_runtime::op::{Footprint, Op, Operand};
use skel_runtime::plan::{Action, Mode, Pass, Runner};
use skel_runtime::storage::{Extent, Storage};

use super::segments::Segments;
use crate::chain::{Source, TypedOperands, with_scratch};

/// A tile of this size stays in the cache, and repays its turn at the lock.
const TILE_BYTES: usize = 64 * 1024;

struct Sweep<'a, T, K> {
    segments: &'a Segments<'a, T, K>,
    segments_per_tile: usize,
    tiles: usize,
    /// Each segment's total, and later its carry.
    totals: AtomicPtr<T>,
    /// The next tile to scan.
    next: AtomicUsize,
    progress: Mutex<Progress<'a, T>>,
}

struct Progress<'a, T> {
    is_scanned: &'a mut [bool],
    /// The tiles whose carries are known, and that no thread has taken to finish.
    ready: Range<usize>,
    /// The carry into tile `ready.end`.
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
        let items_per_tile = (TILE_BYTES / size_of::<T>()).max(source.grain());
        let segments_per_tile = items_per_tile.div_ceil(self.size).next_multiple_of(LANES);
        let tiles = self.count().div_ceil(segments_per_tile);
        with_scratch(self.count(), |totals| {
            with_scratch(tiles, |flags: *mut bool| {
                // SAFETY: the scratch has space for the flags, and zero is `false`.
                let is_scanned = unsafe {
                    flags.write_bytes(0, tiles);
                    slice::from_raw_parts_mut(flags, tiles)
                };
                let sweep = Sweep {
                    segments: self,
                    segments_per_tile,
                    tiles,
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
    /// Each item of the pass scans whichever tile is next, so its footprint is all of each operand.
    fn run<S: Source<Item = T>>(
        &self,
        source: &S,
        output: &Storage,
        runner: Runner<'_>,
    ) -> Result<()> {
        runner.run(&Pass {
            op: Op::on_host(Extent::column(self.tiles), &|_, operands| {
                operands.input(source, Footprint::among(0..self.segments.len));
                operands.combine(self.segments.operator);
                operands.add(Operand::Writes(output, output.all()));
            }),
            grain: 1,
            calls_per_item: self.segments_per_tile * self.segments.size,
            // SAFETY: the executor has made the operands ready. The counter gives each tile
            // to one thread to scan, and the lock then gives it to one thread to finish.
            action: Action::Each(&|turns, mode| unsafe {
                let to = [output.host(), self.totals.load(Ordering::Relaxed)];
                let mut bound = source.bind(mode);
                for _ in turns {
                    let tile = self.next.fetch_add(1, Ordering::Relaxed);
                    assert!(tile < self.tiles, "a pass runs each item once");
                    (self.segments).scan((source, &mut bound), self.segments_of(tile), mode, to);
                    let mut scanned = Some(tile);
                    while let Some(tile) = self.take_ready(scanned.take(), mode) {
                        let items = self.segments.items(self.segments_of(tile));
                        self.segments.finish(items, mode, to);
                    }
                }
            }),
        })
    }

    fn segments_of(&self, tile: usize) -> Range<usize> {
        let start = tile * self.segments_per_tile;
        start..self.segments.count().min(start + self.segments_per_tile)
    }

    /// Notes that a tile is `scanned`, and takes one to finish. A poisoned lock means that
    /// the operator has faulted, which fails the pass.
    ///
    /// # Safety
    /// The operands are current, the CPU supports the mode, and the caller has just scanned that
    /// tile, if it names one.
    unsafe fn take_ready(&self, scanned: Option<usize>, mode: Mode) -> Option<usize> {
        let progress = &mut *self.progress.lock().ok()?;
        if let Some(tile) = scanned {
            progress.is_scanned[tile] = true;
        }
        while progress.is_scanned.get(progress.ready.end) == Some(&true) {
            let (segments, totals) = (
                self.segments_of(progress.ready.end),
                self.totals.load(Ordering::Relaxed),
            );
            // SAFETY: the tile's totals are written, and nobody else uses them until it is ready.
            unsafe {
                self.segments
                    .carry(&mut progress.carry, segments, mode, totals)
            };
            progress.ready.end += 1;
        }
        progress.ready.next()
    }
}
