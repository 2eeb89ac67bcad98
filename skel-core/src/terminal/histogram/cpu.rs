//! A histogram's CPU code. A thread counts in 32 bits, in tables of its own.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::slice;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use skel_kernel::lanes;
use skel_runtime::Result;
use skel_runtime::fault::{self, Cause};
use skel_runtime::op::{Footprint, Op, Operand};
use skel_runtime::plan::{Action, Mode, Pass, Runner};
use skel_runtime::storage::{Extent, Storage, prefer_huge_pages};

use super::Histogram;
use crate::chain::{Reader, Source, TypedOperands};

/// Up to this many bins, a CPU thread counts into [`TABLES`] tables in turn, as incrementing one
/// count twice in a row is slow.
const FEW_BINS: usize = 1024;
const TABLES: usize = 4;

/// The distance between those tables. A load would wait for a store that is a multiple of 4 KiB away.
const APART: usize = FEW_BINS + 16;

/// The most items that a CPU thread counts in 32 bits before it adds them to the output.
const BATCH: usize = 1 << 30;

impl<S: Source<Item = usize>> Histogram<'_, S> {
    pub(super) fn grain(&self) -> usize {
        (TABLES * self.bins.min(FEW_BINS)).max(self.source.grain())
    }

    pub(super) fn repays_kept_tables(&self, threads: usize) -> bool {
        let len = self.source.extent().items();
        self.bins > FEW_BINS && len / threads >= self.bins / 4 && len <= u32::MAX as usize
    }

    /// Large tables are kept from chunk to chunk, so there is one for each thread. A last pass adds them.
    pub(super) fn count_in_kept_tables(&self, counts: &Storage, runner: Runner<'_>) -> Result<()> {
        let (len, idle) = (
            self.source.extent().items(),
            Mutex::new(Vec::<Vec<u32>>::new()),
        );
        let lock = || idle.lock().unwrap_or_else(PoisonError::into_inner);
        runner.run(&Pass {
            op: Op::on_host(Extent::column(len), &|items, operands| {
                operands.input(self.source, Footprint::point(items))
            }),
            grain: self.grain(),
            calls_per_item: 1,
            action: Action::Each(&|items, mode| {
                let kept = lock().pop();
                let mut table = kept.unwrap_or_else(|| {
                    let mut table = vec![0; self.bins];
                    prefer_huge_pages(table.as_mut_ptr(), self.bins);
                    table
                });
                let first = table.as_mut_ptr();
                // SAFETY: the executor has made the operands ready, and each bin is in range.
                unsafe { self.for_each(items, mode, |_, bin| *first.add(bin) += 1) };
                lock().push(table);
            }),
        })?;
        let tables = lock();
        runner.run(&Pass {
            op: Op::on_host(counts.extent(), &|bins, operands| {
                _ = operands.add(Operand::Writes(counts, bins))
            }),
            grain: FEW_BINS,
            calls_per_item: 1,
            // SAFETY: the executor has made these counts ours, and they are cleared first.
            action: Action::Each(&|bins, _| unsafe {
                let first = counts.host::<u64>().add(bins.start);
                first.write_bytes(0, bins.len());
                for table in tables.iter() {
                    let pairs = slice::from_raw_parts_mut(first, bins.len())
                        .iter_mut()
                        .zip(&table[bins.clone()]);
                    pairs.for_each(|(count, &more)| *count += u64::from(more));
                }
            }),
        })
    }

    /// # Safety
    /// The operands are current, and the CPU supports the mode.
    pub(super) unsafe fn add_to(&self, counts: &[AtomicU64], items: Range<usize>, mode: Mode) {
        for start in items.clone().step_by(BATCH) {
            // SAFETY: the caller's promise is passed on.
            unsafe { self.add_batch(start..items.end.min(start + BATCH), mode, counts) };
        }
    }

    /// Counts in tables of its own, unless there are too few items to repay them.
    ///
    /// # Safety
    /// The operands are current, and the CPU supports the mode.
    unsafe fn add_batch(&self, mut items: Range<usize>, mode: Mode, counts: &[AtomicU64]) {
        let bins = self.bins;
        // SAFETY: the caller has made the operands current. The tables are zeroed, and
        // `for_each` gives a table's number and a bin that are in range.
        unsafe {
            if items.len() < bins / 2 {
                return self.for_each(items, mode, |_, bin| {
                    counts[bin].fetch_add(1, Ordering::Relaxed);
                });
            }
            let add = |bin: usize, more: u32| {
                if more > 0 {
                    counts[bin].fetch_add(more.into(), Ordering::Relaxed);
                }
            };
            if bins > FEW_BINS {
                let mut table = vec![0; bins];
                let own = table.as_mut_ptr();
                self.for_each(items, mode, |_, bin| *own.add(bin) += 1);
                return (0..bins).for_each(|bin| add(bin, table[bin]));
            }
            let mut tables = MaybeUninit::<[u32; TABLES * APART]>::uninit();
            let own = tables.as_mut_ptr().cast::<u32>();
            let count = move |table: usize, bin: usize| own.add(table * APART + bin);
            (0..TABLES).for_each(|table| count(table, 0).write_bytes(0, bins));
            let visit = move |table, bin| *count(table, bin) += 1;
            if const { !S::STORED && !S::HAS_EDGES } && mode == Mode::Scalar {
                let turns = items.start..items.end - items.len() % TABLES;
                items.start = turns.end;
                self.one_by_one(turns, visit);
            }
            self.for_each(items, mode, visit);
            (0..bins).for_each(|bin| add(bin, (0..TABLES).map(|table| *count(table, bin)).sum()));
        }
    }

    /// As [`Self::for_each`] in scalar code, with no buffer between the kernel and `visit`. Where
    /// the kernel does little, that beats lanes.
    ///
    /// # Safety
    /// The operands are current, and the CPU supports [`Mode::Scalar`]. The items make whole turns.
    unsafe fn one_by_one(&self, items: Range<usize>, visit: impl Fn(usize, usize)) {
        let (source, bins) = (self.source, self.bins);
        // SAFETY: by the caller's promise.
        unsafe {
            lanes::with_fma(
                #[inline(always)]
                move || {
                    let bound = source.bind(Mode::Scalar);
                    source.expect(&bound, items.clone());
                    for turn in 0..items.len() / TABLES {
                        for table in 0..TABLES {
                            let item = items.start + turn * TABLES + table;
                            let bin = source.one::<false>(&bound, item);
                            fault::check_below(Cause::Bin, fault::here(), bin, bins);
                            visit(table, bin);
                        }
                    }
                },
            );
        }
    }

    /// Calls `visit` with a table and each item's bin. The [`TABLES`] tables take turns.
    ///
    /// # Safety
    /// As for [`Self::add_to`].
    #[inline(always)]
    unsafe fn for_each(&self, items: Range<usize>, mode: Mode, visit: impl Fn(usize, usize)) {
        let bins = self.bins;
        let checked = |table, bin| {
            fault::check_below(Cause::Bin, fault::here(), bin, bins);
            visit(table, bin);
        };
        // SAFETY: the caller has made the operands current, and the runs fit in the reader.
        unsafe {
            Reader::with(self.source, mode, |reader| {
                for start in items.clone().step_by(Reader::<S>::CAPACITY) {
                    let len = Reader::<S>::CAPACITY.min(items.end - start);
                    let run = slice::from_raw_parts(reader.run(start..start + len, 0), len);
                    let (turns, rest) = run.as_chunks::<TABLES>();
                    for turn in turns {
                        (0..TABLES).for_each(|table| checked(table, turn[table]));
                    }
                    rest.iter().for_each(|&bin| checked(0, bin));
                }
            });
        }
    }
}
