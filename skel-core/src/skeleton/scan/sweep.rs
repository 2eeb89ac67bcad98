//! A scan as one pass over memory, for the CPU backends.
//!
//! Threads take tiles of blocks in order. A tile's carries are known once all tiles
//! before it are scanned, which is usually while it is still in the cache. No thread
//! waits for that: whichever finds the carries known adds them.

use std::ops::Range;
use std::slice;
use std::sync::Mutex;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};

use super::blocks::Blocks;
use crate::container::{Extent, Storage};
use crate::lanes::LANES;
use crate::plan::{Action, Footprint, Mode, Operand, Pass, Runner};
use crate::skeleton::{Source, with_scratch};
use crate::{Element, Kernel, Result};

/// A tile of this size stays in the cache, and repays its turn at the lock.
const TILE_BYTES: usize = 64 * 1024;

struct Sweep<'a, T, K> {
    blocks: &'a Blocks<'a, T, K>,
    blocks_per_tile: usize,
    tiles: usize,
    /// Each block's total, and later its carry.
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

impl<T: Element, K: Kernel<(T, T), Output = T>> Blocks<'_, T, K> {
    pub(super) fn sweep<S: Source<Item = T>>(
        &self,
        source: &S,
        initial: T,
        output: &Storage,
        runner: Runner<'_>,
    ) -> Result<()> {
        let items_per_tile = (TILE_BYTES / size_of::<T>()).max(source.grain());
        let blocks_per_tile = items_per_tile.div_ceil(self.size).next_multiple_of(LANES);
        let tiles = self.count().div_ceil(blocks_per_tile);
        with_scratch(self.count(), |totals| {
            with_scratch(tiles, |flags: *mut bool| {
                // SAFETY: the scratch has room for the flags, and zero is `false`.
                let is_scanned = unsafe {
                    flags.write_bytes(0, tiles);
                    slice::from_raw_parts_mut(flags, tiles)
                };
                let sweep = Sweep {
                    blocks: self,
                    blocks_per_tile,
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
    /// An item of the pass is a turn at whichever tile is next, so each may use everything.
    fn run<S: Source<Item = T>>(
        &self,
        source: &S,
        output: &Storage,
        runner: Runner<'_>,
    ) -> Result<()> {
        runner.run(&Pass {
            extent: Extent::column(self.tiles),
            grain: 1,
            calls_per_item: self.blocks_per_tile * self.blocks.size,
            operands: &|_, visit| {
                source.operands(Footprint::among(0..self.blocks.len), visit);
                self.blocks.operator.operands(visit);
                visit(Operand::Writes(output, output.all()));
            },
            // SAFETY: the executor has made the operands ready. The counter gives each tile
            // to one thread to scan, and the lock then gives it to one thread to finish.
            action: Action::Each(&|turns, mode| unsafe {
                let to = [output.host(), self.totals.load(Ordering::Relaxed)];
                let mut bound = source.bind(mode);
                for _ in turns {
                    let tile = self.next.fetch_add(1, Ordering::Relaxed);
                    assert!(tile < self.tiles, "a pass runs each item once");
                    (self.blocks).scan((source, &mut bound), self.blocks_of(tile), mode, to);
                    let mut scanned = Some(tile);
                    while let Some(tile) = self.take_ready(scanned.take(), mode) {
                        let items = self.blocks.items(self.blocks_of(tile));
                        self.blocks.finish(items, mode, to);
                    }
                }
            }),
            device: None,
        })
    }

    fn blocks_of(&self, tile: usize) -> Range<usize> {
        let start = tile * self.blocks_per_tile;
        start..self.blocks.count().min(start + self.blocks_per_tile)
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
            let (blocks, totals) = (
                self.blocks_of(progress.ready.end),
                self.totals.load(Ordering::Relaxed),
            );
            // SAFETY: the tile's totals are written, and nobody else uses them until it is ready.
            unsafe { self.blocks.carry(&mut progress.carry, blocks, mode, totals) };
            progress.ready.end += 1;
        }
        progress.ready.next()
    }
}
