//! Counting items into bins.

use std::ops::Range;
use std::slice;
use std::sync::atomic::{AtomicU64, Ordering};

use skel_kernel::{Kernel, storage};
use skel_runtime::Result;
use skel_runtime::fault::{self, Cause};
use skel_runtime::op::{Footprint, HISTOGRAM_RUN as RUN, Op, OpKind, Operand};
use skel_runtime::plan::{Action, Executor, Mode, Pass, Runner};
use skel_runtime::stack::moving;
use skel_runtime::storage::{Extent, Storage};

use crate::chain::{Reader, Setup, Source, TypedOperands, with_scratch};
use crate::skeleton::fill;
use crate::{Container, Skeleton, Vector};

/// Up to this many bins, a CPU thread counts into [`TABLES`] tables in turn, as incrementing one
/// count twice in a row is slow.
const FEW_BINS: usize = 1024;
const TABLES: usize = 4;

/// The most items that a CPU thread counts in 32 bits before it adds them to the output.
const BATCH: usize = 1 << 30;

pub fn histogram<S: Skeleton, K: Kernel<S::Item, Output = usize>>(
    chain: S,
    bins: usize,
    bin_of: K,
    backend: &dyn Executor,
) -> Result<Vector<u64>> {
    moving::<(S::Source, K), _>(|| {
        let output = storage::vacant::<u64>(Extent::of(bins)?);
        let source = chain.map(bin_of).into_source(Setup::once(backend))?;
        backend.execute(&|runner| count(&source, &output, runner))?;
        if bins == 0 && source.extent().items() > 0 {
            // With no bins the fault has no item to spoil, so no later read would report it.
            backend.wait()?;
        }
        Ok(Container::new(output))
    })
}

/// Fills `counts` with how often `source` names each.
pub(super) fn count(
    source: &impl Source<Item = usize>,
    counts: &Storage,
    runner: Runner<'_>,
) -> Result<()> {
    let bins = counts.all().len();
    Histogram { source, bins }.count(counts, runner)
}

struct Histogram<'a, S> {
    /// Each item's bin.
    source: &'a S,
    bins: usize,
}

impl<S: Source<Item = usize>> Histogram<'_, S> {
    fn count(&self, counts: &Storage, runner: Runner<'_>) -> Result<()> {
        let Self { source, bins, .. } = self;
        let len = source.extent().items();
        let items_of = |runs: Range<usize>| len.min(runs.start * RUN)..len.min(runs.end * RUN);
        let (kind, runs) = (
            OpKind::Histogram { len, bins: *bins },
            Extent::column(len.div_ceil(RUN)),
        );
        source.earlier(runner.reading(true))?;
        fill(counts, 0_u64, runner)?;
        runner.run(&Pass {
            op: Op::new::<Self>(kind, runs, &|runs, operands| {
                operands.input(*source, Footprint::among(items_of(runs)));
                operands.named("counts", Operand::Changes(counts, counts.all()));
            }),
            grain: (TABLES * *bins.min(&FEW_BINS))
                .max(source.grain())
                .div_ceil(RUN),
            calls_per_item: RUN,
            // SAFETY: the executor has made the operands ready. During the pass the counts
            // are used only as atomics, which have the layout of a `u64` on 64-bit targets.
            action: Action::Each(&|runs, mode| unsafe {
                let counts = slice::from_raw_parts(counts.host::<AtomicU64>(), *bins);
                let items = items_of(runs);
                for start in items.clone().step_by(BATCH) {
                    self.run(start..items.end.min(start + BATCH), mode, counts);
                }
            }),
        })
    }

    /// Counts in tables of its own, unless there are too few items to repay them.
    ///
    /// # Safety
    /// The operands are current, and the CPU supports the mode.
    unsafe fn run(&self, items: Range<usize>, mode: Mode, counts: &[AtomicU64]) {
        let bins = self.bins;
        // SAFETY: the caller has made the operands current. The tables are zeroed, and
        // `for_each` gives a table's number and a bin that are in range.
        unsafe {
            if items.len() < bins / 2 {
                return self.for_each(items, mode, |_, bin| {
                    counts[bin].fetch_add(1, Ordering::Relaxed);
                });
            }
            let (tables, apart) = if bins <= FEW_BINS {
                (TABLES, bins)
            } else {
                (1, 0)
            };
            with_scratch(tables * bins, |own: *mut u32| {
                own.write_bytes(0, tables * bins);
                self.for_each(items, mode, |table, bin| *own.add(table * apart + bin) += 1);
                for (bin, count) in counts.iter().enumerate() {
                    match (0..tables).map(|table| *own.add(table * apart + bin)).sum() {
                        0_u32 => {}
                        more => _ = count.fetch_add(more.into(), Ordering::Relaxed),
                    }
                }
            });
        }
    }

    /// Calls `visit` with a table and each item's bin. The [`TABLES`] tables take turns.
    ///
    /// # Safety
    /// As for [`Self::run`].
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
