//! Counting items into bins.
//!
//! Each member of a team, and each rank, counts its share of the items into a table of its own. The
//! tables are then added, each rank adding its own bins.

mod cpu;

use std::ops::Range;
use std::slice;
use std::sync::atomic::AtomicU64;

use skel_kernel::number::add;
use skel_kernel::{Kernel, storage};
use skel_runtime::Result;
use skel_runtime::op::{Footprint, HISTOGRAM_RUN as RUN, Op, OpKind, Operand};
use skel_runtime::plan::{Action, Executor, Pass, Runner};
use skel_runtime::stack::moving;
use skel_runtime::storage::{Extent, Storage};

use crate::chain::{Setup, Source, TypedOperands, load};
use crate::layout::{Layout, Selection};
use crate::skeleton::{Map, Selected, Zip, fill};
use crate::{Container, Skeleton, Vector};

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
    let (len, bins) = (source.extent().items(), counts.all().len());
    let histogram = Histogram { source, bins };
    source.earlier(runner.reading(true))?;
    if runner
        .own_threads()
        .is_some_and(|threads| histogram.repays_kept_tables(threads))
    {
        return histogram.count_in_kept_tables(counts, runner);
    }
    if runner.shares <= 1 || bins == 0 || len == 0 {
        return histogram.count(counts, 1, runner);
    }
    let tables = storage::vacant::<u64>(Extent::of((runner.shares, bins))?);
    histogram.count(&tables, runner.shares, runner)?;
    add_rows(&tables, counts, runner)
}

/// A pass for each row reads only the bins that it writes.
fn add_rows(tables: &Storage, counts: &Storage, runner: Runner<'_>) -> Result<()> {
    let row = |row| {
        let layout = Selection::at(0, row).of::<(usize, usize)>(Layout::whole(tables.extent()));
        layout.map(|layout| Selected::<_, usize>::new(load::<u64>(tables), layout))
    };
    row(0)?.store(counts, runner)?;
    (1..tables.extent().rows()).try_for_each(|later| {
        Map::new(Zip::new((load::<u64>(counts), row(later)?)), add::<u64>()).store(counts, runner)
    })
}

struct Histogram<'a, S> {
    /// Each item's bin.
    source: &'a S,
    bins: usize,
}

impl<S: Source<Item = usize>> Histogram<'_, S> {
    /// Fills so many `tables` in `counts`, each from an equal share of the items.
    fn count(&self, counts: &Storage, tables: usize, runner: Runner<'_>) -> Result<()> {
        let (source, bins, len) = (self.source, self.bins, self.source.extent().items());
        let each = len.div_ceil(RUN * tables);
        let items_of = |runs: Range<usize>| len.min(runs.start * RUN)..len.min(runs.end * RUN);
        let tables_of =
            |runs: &Range<usize>| runs.start / each.max(1)..runs.end.div_ceil(each.max(1));
        // A chunk adds all its bins to the table, which only many items for each repay.
        let repaying = runner
            .host_threads
            .map_or(0, |threads| (each / (2 * threads)).min(bins));
        fill(counts, 0_u64, runner)?;
        runner.run(&Pass {
            op: Op::new::<Self>(
                OpKind::Histogram { len, bins },
                Extent::of((tables, each))?,
                &|runs, operands| {
                    let tables = tables_of(&runs);
                    operands.input(source, Footprint::among(items_of(runs)));
                    operands.named(
                        "counts",
                        Operand::Changes(counts, tables.start * bins..tables.end * bins),
                    );
                },
            ),
            grain: self.grain().div_ceil(RUN).max(repaying),
            calls_per_item: RUN,
            // SAFETY: the executor has made the operands ready. During the pass the counts
            // are used only as atomics, which have the layout of a `u64` on 64-bit targets.
            action: Action::Each(&|runs, mode| unsafe {
                for table in tables_of(&runs) {
                    let counts =
                        slice::from_raw_parts(counts.host::<AtomicU64>().add(table * bins), bins);
                    let own = runs.start.max(table * each)..runs.end.min((table + 1) * each);
                    self.add_to(counts, items_of(own), mode);
                }
            }),
        })
    }
}
