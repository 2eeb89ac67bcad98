//! Several items, or none, for each item.

use std::fmt;
use std::ops::Range;

use skel_kernel::kernel::Value;
use skel_kernel::{Element, Kernel, kernel, storage};
use skel_runtime::Result;
use skel_runtime::op::{Footprint, Op, OpKind, Operand, Segmented};
use skel_runtime::plan::{Action, Mode, Pass, Runner};
use skel_runtime::storage::{Extent, Storage, host_is_full};

use super::cuts::{Cuts, Share};
use super::{collected, stored, vector_of};
use crate::chain::{
    Evaluate, Load, Producer, SCRATCH_BYTES, Setup, Source, Stored, TypedOperands, compute, load,
    storage_of, with_scratch,
};
use crate::sealed::Sealed;
use crate::skeleton::{Map, Skeleton, filter, generate};

/// No memory holds so many items, and their cuts would take long to find.
const TOO_MANY: usize = 1 << 44;

/// The skeleton that [`Irregular::expand`](crate::skeleton::Irregular::expand) builds.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy)]
pub struct Expand<S, C, K> {
    pub(in crate::skeleton) input: S,
    pub(in crate::skeleton) count: C,
    pub(in crate::skeleton) item: K,
}

impl<S: fmt::Debug, C, K> fmt::Debug for Expand<S, C, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Expand")
            .field("input", &self.input)
            .finish_non_exhaustive()
    }
}

impl<S, C, K> Sealed for Expand<S, C, K> {}

impl<S: Skeleton, C: Kernel<S::Item, Output = usize>, K: Kernel<(S::Item, usize)>> Skeleton
    for Expand<S, C, K>
{
    type Item = K::Output;
    type Shape = usize;
    type Source = Load<K::Output, Storage, Counted<S::Source, K>>;

    fn into_source(self, setup: Setup<'_>) -> Result<Self::Source> {
        let (input, item) = (stored(self.input, "`expand`", setup)?, self.item);
        let counts =
            generate(1, kernel!(|_item: usize| 0_usize)).chain(vector_of(&input).map(self.count));
        let add = kernel!(|a: usize, b: usize| a.saturating_add(b));
        let offsets = collected(counts.scan(0, add), setup)?;
        let len = filter::last(&offsets)?;
        if len >= TOO_MANY {
            return Err(host_is_full(len.saturating_mul(size_of::<K::Output>())));
        }
        let output = storage::vacant::<K::Output>(Extent::column(len));
        Ok(Load::new(
            output,
            Counted {
                input,
                offsets,
                item,
            },
        ))
    }
}

pub struct Counted<S, K> {
    input: Stored<S>,
    offsets: Storage,
    item: K,
}

impl<T: Element, S: Source<Item = T>, K: Kernel<(T, usize)>> Producer for Counted<S, K> {
    const FILLS: bool = true;

    fn fill(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        let (len @ 1.., offsets) = (output.all().len(), load::<usize>(&self.offsets)) else {
            return Ok(());
        };
        if runner.own_threads().is_some() {
            output.reserve_on_host()?;
        }
        let bytes =
            len * output.item_size() + self.input.extent().items() * size_of::<(T, usize)>();
        let cuts = Cuts::new(&offsets, len, false, bytes, runner)?;
        runner.run(&Pass {
            op: Op::new::<Counted<T, K>>(
                OpKind::Segmented(cuts.tiles, Segmented::Expand),
                cuts.extent(),
                &|tiles, operands| {
                    let Share { segments, items } = cuts.bound(&tiles);
                    let own = Footprint::among(segments.start.saturating_sub(1)..segments.end);
                    operands.named("input", Operand::Reads(storage_of(&self.input), own));
                    cuts.describe(&tiles, operands);
                    operands.named_kernel("item", &self.item, &[T::KIND, usize::KIND]);
                    operands.named("output", cuts.writes(output, &tiles, items));
                },
            ),
            grain: 1,
            calls_per_item: cuts.tiles.steps,
            // SAFETY: the executor has made the operands ready, and these tiles ours.
            action: Action::Each(&|tiles, mode| unsafe {
                let Share { segments, items } = cuts.share(&tiles);
                self.run(
                    segments.start.saturating_sub(1),
                    items,
                    cuts.offsets(),
                    output.host(),
                    mode,
                );
            }),
        })
    }
}

impl<T: Element, S: Source<Item = T>, K: Kernel<(T, usize)>> Counted<S, K> {
    /// Lists the kernel's arguments in batches, so that lanes are full however short the segments are.
    ///
    /// # Safety
    /// The operands are current from `segment` on, which is not after the first of `items`. The CPU
    /// supports the mode, and those items of the output are the caller's.
    unsafe fn run(
        &self,
        mut segment: usize,
        items: Range<usize>,
        offset: impl Fn(usize) -> usize,
        output: *mut K::Output,
        mode: Mode,
    ) {
        let (batch, input) = (
            (SCRATCH_BYTES / size_of::<(T, usize)>()).max(1),
            storage_of(&self.input).host::<T>(),
        );
        // SAFETY: by the caller's promise. A batch's arguments are written before they are read.
        with_scratch(batch, |arguments: *mut (T, usize)| unsafe {
            let listed = storage::borrow(arguments, batch);
            let chain = Map::new(load::<(T, usize)>(&listed), &self.item);
            let mut bound = chain.bind(mode);
            for first in items.clone().step_by(batch) {
                let (mut next, end) = (first, items.end.min(first + batch));
                while next < end {
                    let (from, to, value) =
                        (offset(segment), offset(segment + 1), *input.add(segment));
                    (next..to.min(end))
                        .for_each(|item| arguments.add(item - first).write((value, item - from)));
                    next = next.max(to.min(end));
                    segment += usize::from(to <= end);
                }
                compute(&chain, &mut bound, 0..end - first, mode, output.add(first));
            }
        });
    }
}
