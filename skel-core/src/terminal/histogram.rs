//! Counting items into bins.

use std::ops::Range;
use std::slice;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::container::{Extent, Storage};
use crate::fault::{self, Cause};
use crate::plan::{
    Action, Description, DeviceCode, Executor, Footprint, Mode, Operand, Part, Pass, Runner,
    Threads,
};
use crate::skeleton::{Reader, Source, Staging, generate, with_scratch};
use crate::stack::moving;
use crate::{Container, Element, Kernel, Result, Skeleton, Vector, kernel};

/// An item of the pass counts this many items of the chain.
const RUN: usize = 16;

/// A group of device threads counts so many bins in its shared memory.
const PRIVATE_BINS: usize = 4096;

/// Enough groups to fill a device. Each has to add its bins to the output.
const MOST_GROUPS: usize = 1024;

/// Up to this many bins, a CPU thread counts into [`TABLES`] tables in turn, as a count
/// is slow to grow twice in a row.
const FEW_BINS: usize = 1024;
const TABLES: usize = 4;

/// The most items that a CPU thread or a group counts in 32 bits before it adds them to the output.
const BATCH: usize = 1 << 30;

pub fn histogram<S: Skeleton, K: Kernel<S::Item, Output = usize>>(
    chain: S,
    bins: usize,
    bin_of: K,
    backend: &dyn Executor,
) -> Result<Vector<u64>> {
    moving::<(S::Source, K), _>(|| {
        let output = Storage::vacant::<u64>(Extent::of(bins)?);
        let source = chain.map(bin_of).stage(Staging::once(backend))?;
        let histogram = Histogram { source, bins };
        backend.execute(&|runner| histogram.count(&output, backend, runner))?;
        if bins == 0 && histogram.source.extent().items() > 0 {
            // The fault has no count to spoil, so no later read would report it.
            backend.wait()?;
        }
        Ok(Container::new(output))
    })
}

fn clear(counts: &Storage, backend: &dyn Executor, runner: Runner<'_>) -> Result<()> {
    let zeros = generate(counts.all().len(), kernel!(|_i: usize| 0_u64));
    zeros.stage(Staging::once(backend))?.store(counts, runner)
}

struct Histogram<S> {
    /// Each item's bin.
    source: S,
    bins: usize,
}

impl<S: Source<Item = usize>> Histogram<S> {
    fn count(&self, counts: &Storage, backend: &dyn Executor, runner: Runner<'_>) -> Result<()> {
        let Self { source, bins, .. } = self;
        let len = source.extent().items();
        let items_of = |runs: Range<usize>| len.min(runs.start * RUN)..len.min(runs.end * RUN);
        let groups = |runs| {
            let items = items_of(runs).len();
            items
                .div_ceil(PRIVATE_BINS)
                .min(MOST_GROUPS)
                .max(items.div_ceil(BATCH))
        };
        source.earlier(runner.reading(true))?;
        clear(counts, backend, runner)?;
        runner.run(&Pass {
            extent: Extent::column(len.div_ceil(RUN)),
            grain: (TABLES * *bins.min(&FEW_BINS))
                .max(source.grain())
                .div_ceil(RUN),
            calls_per_item: RUN,
            operands: &|runs, visit| {
                source.operands(Footprint::among(items_of(runs)), visit);
                visit(Operand::Changes(counts, counts.all()));
                for number in [&len, bins] {
                    visit(Operand::value(number));
                }
            },
            // SAFETY: the executor has made the operands ready. During the pass the counts
            // are used only as atomics, which have the layout of a `u64` on 64-bit targets.
            action: Action::Each(&|runs, mode| unsafe {
                let counts = slice::from_raw_parts(counts.host::<AtomicU64>(), *bins);
                let items = items_of(runs);
                for start in items.clone().step_by(BATCH) {
                    self.run(start..items.end.min(start + BATCH), mode, counts);
                }
            }),
            device: DeviceCode::on::<Self>(Threads::Groups(&groups), &|| self.describe()),
        })
    }

    fn describe(&self) -> Description {
        Description {
            template: include_str!("../emit/templates/histogram.cl"),
            parts: vec![
                Part::Chain("item", usize::TYPE, self.source.describe()),
                Part::Operand("COUNTS"),
                Part::Operand("LENGTH"),
                Part::Operand("BINS"),
                Part::Number("PRIVATE_BINS", PRIVATE_BINS),
                Part::Fault("NO_SUCH_BIN", Cause::Bin, fault::here()),
                Part::Number("RUN", RUN),
                Part::Number("LOW_HALF", cfg!(target_endian = "big").into()),
            ],
        }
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

    /// Visits each item's bin, with the numbers below [`TABLES`] in turn.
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
            Reader::with(&self.source, mode, |reader| {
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
