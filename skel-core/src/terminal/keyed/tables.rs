//! Few bins: each chunk of items folds into a table of its own, and the tables' columns are reduced.

use std::ops::Range;
use std::slice;

use skel_kernel::{Element, Kernel, storage};
use skel_runtime::Result;
use skel_runtime::op::{Bins, Footprint, Op, OpKind, Operand};
use skel_runtime::plan::{Action, Executor, Mode, Pass};
use skel_runtime::storage::{Extent, Storage};

use crate::chain::{Reader, Setup, Source, TypedOperands, in_scalars};
use crate::{Matrix, Skeleton};

/// The most bytes of a table, which then stays in a CPU's cache, and of one bin.
const LARGEST_TABLE: usize = 256 << 10;
const LARGEST_BIN: usize = 256;

/// The items that a chunk has for each bin. It has fewer to make [`ENOUGH_CHUNKS`].
const ITEMS_PER_BIN: [usize; 2] = [4, 32];
const ENOUGH_CHUNKS: usize = 256;
const SHORTEST_CHUNK: usize = 2048;

/// So few items are computed at once that the next ones arrive from memory while they are folded.
const BATCH: usize = 256;

/// Whether so many `T`s make a table.
pub(super) fn fit<T>(bins: usize) -> bool {
    size_of::<T>() <= LARGEST_BIN && (1..=LARGEST_TABLE / size_of::<T>()).contains(&bins)
}

/// The length of the chunks, if `len` items repay tables of so many `T`s.
pub(super) fn chunk<T>(len: usize, bins: usize) -> Option<usize> {
    (fit::<T>(bins) && len >= bins * ITEMS_PER_BIN[0]).then(|| chunk_len(len, bins))
}

/// The same for bins that [`fit`], however few the items.
pub(super) fn chunk_len(len: usize, bins: usize) -> usize {
    let [least, most] = ITEMS_PER_BIN.map(|items| bins * items);
    (len / ENOUGH_CHUNKS)
        .clamp(least, most)
        .next_multiple_of(SHORTEST_CHUNK)
}

/// Fills `totals` with each bin's items, joined to the operator's identity.
pub(super) fn fold<T: Element, S: Source<Item = (u32, T)>, K: Kernel<(T, T), Output = T>>(
    pairs: &S,
    chunk: usize,
    (identity, operator): (T, &K),
    totals: &Storage,
    backend: &dyn Executor,
) -> Result<()> {
    let (len, bins) = (pairs.extent().items(), totals.all().len());
    let chunks = Extent::column(len.div_ceil(chunk));
    let tables = Matrix::<T>::new(storage::vacant::<T>(Extent::of((chunks.items(), bins))?));
    let columns = tables
        .reduce_cols(identity, operator)
        .into_source(Setup::once(backend))?;
    let items_of =
        |chunks: Range<usize>| len.min(chunks.start * chunk)..len.min(chunks.end * chunk);
    let kind = OpKind::Bins(Bins { len, bins, chunk });
    backend.execute(&|runner| {
        pairs.earlier(runner.reading(true))?;
        runner.run(&Pass {
            op: Op::new::<(Bins, S, K)>(kind, chunks, &|chunks, operands| {
                operands.input(pairs, Footprint::among(items_of(chunks.clone())));
                operands.named("initial", storage::operand(&identity));
                operands.combine(operator);
                operands.named(
                    "tables",
                    Operand::Writes(tables.storage(), chunks.start * bins..chunks.end * bins),
                );
            }),
            grain: pairs.grain().div_ceil(chunk),
            calls_per_item: chunk,
            // SAFETY: the executor has made the operands ready, and these tables ours.
            action: Action::Each(&|chunks, mode| unsafe {
                Reader::with(pairs, mode, |reader| {
                    for chunk in chunks {
                        let table = tables.storage().host::<T>().add(chunk * bins);
                        (0..bins).for_each(|bin| table.add(bin).write(identity));
                        fold_chunk(reader, items_of(chunk..chunk + 1), operator, table, mode);
                    }
                });
            }),
        })?;
        columns.store(totals, runner)
    })
}

/// # Safety
/// The operands are current, the CPU supports the mode, and `table` has every bin that a pair names.
unsafe fn fold_chunk<T: Element, S: Source<Item = (u32, T)>>(
    reader: &mut Reader<'_, S>,
    items: Range<usize>,
    operator: &impl Kernel<(T, T), Output = T>,
    table: *mut T,
    mode: Mode,
) {
    for start in items.clone().step_by(BATCH) {
        let len = BATCH.min(items.end - start);
        // SAFETY: by the caller's promise. The run fits in the reader.
        unsafe {
            let pairs = slice::from_raw_parts(reader.run(start..start + len, 0), len);
            in_scalars(
                mode,
                #[inline(always)]
                || {
                    let env = operator.bind();
                    for &(bin, value) in pairs {
                        let bin = table.add(bin as usize);
                        *bin = operator.one(&env, (*bin, value));
                    }
                },
            );
        }
    }
}
