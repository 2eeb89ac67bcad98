//! The pass that stores a chain's items.

use std::mem::ManuallyDrop;
use std::ops::Range;

use skel_kernel::lanes::{Fence, Gang, LANES, Lanes};
use skel_kernel::{Element, storage};
use skel_runtime::Result;
use skel_runtime::op::{Footprint, Op, OpKind, Operand, Operands};
use skel_runtime::plan::{Accelerator, Action, Executor, Mode, Pass, Plan, Runner};
use skel_runtime::storage::Storage;

use super::{Put, Sink, Source, TypedOperands, dispatch, in_registers};

/// From this many items on, stores that straddle no cache lines repay one more gang. Large
/// allocations have the same offset within their pages, so most loads are then aligned too.
const WORTH_ALIGNING: usize = 2048;

/// An output of this many bytes would not stay in the cache until it is read.
const WORTH_STREAMING: usize = 64 << 20;

/// What [`write_items`] may do to be quicker.
#[derive(Clone, Copy, PartialEq)]
enum Stores {
    Plain,
    /// Gangs are not shifted to cache lines, so that none has two rows. What a kernel reads from a
    /// table by its row is then one load for all lanes.
    InRows,
    /// The last gang may overlap the one before, as a full gang costs less than a partial one.
    Repeating,
    /// Stores may bypass the cache. The caller holds a [`Fence`].
    Streaming,
}

/// Runs all passes that leave a source's items in a new storage.
pub(crate) fn collect<S: Source<Item: Element>>(
    source: &S,
    backend: &dyn Executor,
) -> Result<Storage> {
    #[inline(never)]
    fn filled(output: Storage, backend: &dyn Executor, fill: Fill<'_>) -> Result<Storage> {
        backend.execute(&|runner| fill(&output, runner))?;
        Ok(output)
    }
    type Fill<'a> = &'a dyn Fn(&Storage, Runner<'_>) -> Result<()>;

    let output = storage::vacant::<S::Item>(source.extent());
    filled(output, backend, &|output, runner| {
        source.store(output, runner)
    })
}

pub(crate) fn store<S: Source<Item: Element>, O: Sink<S::Item>>(
    source: &S,
    output: &O,
    runner: Runner<'_>,
) -> Result<()> {
    let describe =
        |items, operands: &mut Operands<'_>| describe_map(source, output, items, operands);
    let op = Op::new::<(S, O)>(OpKind::Map, source.extent(), &describe);
    let map = Map {
        op,
        has_edges: S::HAS_EDGES,
        streams_from: match Lanes::<S::Item>::STREAMS {
            true => WORTH_STREAMING / size_of::<S::Item>().max(1),
            false => usize::MAX,
        },
    };
    let stores = map.prepare(runner, &|runner| source.earlier(runner))?;
    runner.run(&Pass {
        op,
        grain: source.grain().max(LANES),
        calls_per_item: 1,
        // SAFETY: the executor has made the operands ready, and these items of the output ours.
        action: Action::Each(&|items, mode| unsafe {
            let _fence = (stores == Stores::Streaming).then(|| Fence);
            write_items(
                source,
                &mut source.bind(mode),
                items,
                mode,
                &output.bind(),
                stores,
            );
        }),
    })
}

/// What [`store`] decides by. It has no type parameters, so all chains share its code.
struct Map<'a> {
    op: Op<'a>,
    has_edges: bool,
    /// The fewest items that are worth writing past the cache.
    streams_from: usize,
}

impl Map<'_> {
    /// Runs the chain's `earlier` passes, and chooses how to store.
    fn prepare(&self, runner: Runner<'_>, earlier: Plan<'_>) -> Result<Stores> {
        let (op, len) = (&self.op, self.op.extent.items());
        let fuses = |device: &dyn Accelerator| {
            earlier(Runner::idle().fusing(true)).is_ok() && device.accepts(op)
        };
        let fuses = self.has_edges && runner.device.is_some_and(fuses);
        earlier(runner.reading(true).fusing(fuses))?;
        Ok(if len >= self.streams_from && !reads_its_output(op) {
            Stores::Streaming
        } else if self.has_edges && len >= WORTH_ALIGNING && !reads_its_output(op) {
            Stores::Repeating
        } else if len >= WORTH_ALIGNING && self.has_rows_of_gangs() && reads_a_table(op) {
            Stores::InRows
        } else {
            Stores::Plain
        })
    }

    fn has_rows_of_gangs(&self) -> bool {
        let lens = self.op.extent.axes();
        lens[if lens[2] > 1 { 2 } else { 1 }].is_multiple_of(LANES)
    }
}

fn reads_a_table(op: &Op<'_>) -> bool {
    let mut does = false;
    op.visit(op.all(), &mut |it| does |= matches!(it, Operand::Table(_)));
    does
}

/// Names the operands of a map.
#[inline(always)]
pub(crate) fn describe_map<S: Source<Item: Element>>(
    source: &S,
    output: &impl Sink<S::Item>,
    items: Range<usize>,
    operands: &mut Operands<'_>,
) {
    operands.input(source, Footprint::point(items.clone()));
    let store = output.describe(items, operands);
    operands.name_output("output", S::Item::TYPE, store);
}

/// As an update does. Its items cannot be computed twice, and their lines are in the cache anyway.
fn reads_its_output(op: &Op<'_>) -> bool {
    let mut is_read = false;
    op.visit(op.all(), &mut |output| {
        if let Some((written, _)) = output.written() {
            op.visit(op.all(), &mut |input| {
                is_read |= matches!(input, Operand::Reads(read, _) | Operand::Table(read) if std::ptr::eq(read, written));
            });
        }
    });
    is_read
}

/// Writes `items` side by side from `to` on.
///
/// # Safety
/// The contract of `Evaluate` holds, `bound` was made for `mode`, and `to` has space for the items,
/// which the source does not read.
#[inline(always)]
pub(crate) unsafe fn compute<S: Source<Item: Element>>(
    source: &S,
    bound: &mut S::Bound,
    items: Range<usize>,
    mode: Mode,
    to: *mut S::Item,
) {
    let origin = to.wrapping_sub(items.start);
    // SAFETY: the caller's promise is passed on.
    unsafe { write_items(source, bound, items, mode, &origin, Stores::Repeating) }
}

/// All code that needs a run of items in memory calls this, so a chain's kernels are compiled into
/// one loop for each mode.
///
/// # Safety
/// The contract of `Evaluate` holds, and `bound` was made for `mode`. These items of `output` are
/// the caller's, and what `stores` allows does no harm.
#[inline(never)]
unsafe fn write_items<S: Source<Item: Element>, P: Put<S::Item>>(
    source: &S,
    bound: &mut S::Bound,
    items: Range<usize>,
    mode: Mode,
    output: &P,
    stores: Stores,
) {
    source.expect(bound, items.clone());
    let (bound, output) = (&raw mut *bound, &raw const *output);
    // SAFETY: by the caller's promise. The copy of the output is not dropped.
    unsafe {
        dispatch(
            mode,
            #[inline(always)]
            || {
                let output = ManuallyDrop::new(output.read());
                in_registers(
                    bound,
                    #[inline(always)]
                    |bound| write_each(source, bound, items.clone(), &*output),
                );
            },
            #[inline(always)]
            || {
                let output = ManuallyDrop::new(output.read());
                in_registers(
                    bound,
                    #[inline(always)]
                    |bound| write_gangs(source, bound, items.clone(), &*output, stores),
                );
            },
        );
    }
}

/// The scalar code of [`write_items`].
///
/// # Safety
/// As for [`write_items`].
#[inline(always)]
unsafe fn write_each<S: Source<Item: Element>, P: Put<S::Item>>(
    source: &S,
    bound: &S::Bound,
    Range { mut start, end }: Range<usize>,
    output: &P,
) {
    // SAFETY: by the caller's promise.
    unsafe {
        while start < end {
            let interior = source.interior_until(bound, start).min(end);
            if const { S::HAS_EDGES } && start < interior {
                while start < interior {
                    output.one(start, source.one::<true>(bound, start));
                    start += 1;
                }
            } else {
                output.one(start, source.one::<false>(bound, start));
                start += 1;
            }
        }
    }
}

/// The lane code of [`write_items`].
///
/// # Safety
/// As for [`write_items`], and the contract of lane code holds.
#[inline(always)]
unsafe fn write_gangs<S: Source<Item: Element>, P: Put<S::Item>>(
    source: &S,
    bound: &S::Bound,
    Range { mut start, end }: Range<usize>,
    output: &P,
    stores: Stores,
) {
    let is_long = end - start >= WORTH_ALIGNING && stores != Stores::InRows;
    let mut count = LANES.min(end - start);
    // A short first gang is computed in full too, and the surplus dropped.
    let mut kept = match output.unaligned(start) {
        head @ 1.. if is_long => head,
        _ => count,
    };
    let origin = match stores {
        Stores::Streaming if Lanes::<S::Item>::STREAMS && is_long => output.origin(),
        _ => None,
    };
    // A load waits for a recent store to the same offset in another page, and large arrays start at one
    // offset. Where that costs most, a full gang is written only after the next one's loads.
    let is_late = const { S::HAS_EDGES && size_of::<S::Item>() <= 8 } || origin.is_some();
    let (mut held, mut held_start) = (Lanes::zeroed(), None);
    macro_rules! write_held {
        () => {
            match (held_start, origin) {
                (Some(start), Some(origin)) if Lanes::<S::Item>::STREAMS => {
                    held.stream(origin.add(start))
                }
                (Some(start), _) if S::HAS_EDGES => output.lanes(Gang::full(start), held),
                _ => {}
            }
        };
    }
    macro_rules! put {
        ($values:expr, $count:expr) => {
            let (values, count) = ($values, $count);
            if is_late && count == LANES {
                // Else the kernel's arithmetic moves behind the store's branches, away from its loads.
                values.settle();
                write_held!();
                (held, held_start) = (values, Some(start));
            } else {
                output.lanes(Gang { start, count }, values);
            }
            start += count;
        };
    }
    // SAFETY: by the caller's promise. In a long run each full gang starts a cache line.
    unsafe {
        while count > 0 {
            let interior = source.interior_until(bound, start).min(end);
            if const { S::HAS_EDGES } && kept == LANES && start + LANES <= interior {
                while start + LANES <= interior {
                    put!(source.lanes::<true>(bound, Gang::full(start)), LANES);
                }
            } else {
                put!(source.lanes::<false>(bound, Gang { start, count }), kept);
            }
            count = LANES;
            if start + LANES > end {
                (start, count) = last_gang(start..end, stores == Stores::Repeating);
            }
            kept = count;
        }
        write_held!();
    }
}

#[cold]
fn last_gang(rest: Range<usize>, may_repeat: bool) -> (usize, usize) {
    match may_repeat && !rest.is_empty() {
        true => (rest.end - LANES, LANES),
        false => (rest.start, rest.len()),
    }
}
