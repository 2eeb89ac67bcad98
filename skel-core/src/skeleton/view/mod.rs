//! View: some of a chain's items.

mod tiles;

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Range;

use skel_kernel::lanes::{Gang, LANES, Lanes};
use skel_kernel::{Element, Shape};
use skel_runtime::Result;
use skel_runtime::op::{Footprint, Node, NodeId, Operands};
use skel_runtime::plan::{Mode, Runner};
use skel_runtime::storage::{Extent, Storage};

use self::tiles::Tiles;
use super::Skeleton;
use crate::chain::{
    Describe, Evaluate, Setup, Source, TypedOperands, any_gang, no_columns, one_by_one, store,
    stored_at,
};
use crate::layout::{BACKWARDS, Layout, Selection, Walk};
use crate::sealed::Sealed;

/// The skeleton that [`Skeleton::slice`], `step_by`, `row`, `col`, `layer`, `transpose`, `permute`,
/// `flip` and `rev` build. Its shape has the type `D`.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy, Debug)]
pub struct View<S, D> {
    input: S,
    selection: Selection,
    shape: PhantomData<D>,
}

impl<S, D> View<S, D> {
    pub(crate) fn new(input: S, selection: Selection) -> Self {
        Self {
            input,
            selection,
            shape: PhantomData,
        }
    }
}

impl<S, D> Sealed for View<S, D> {}

impl<S: Skeleton, D: Shape> Skeleton for View<S, D> {
    type Item = S::Item;
    type Shape = D;
    type Source = Selected<S::Source, D>;

    fn into_source(self, setup: Setup<'_>) -> Result<Self::Source> {
        let input = self.input.into_source(setup)?;
        let layout = self
            .selection
            .of::<S::Shape>(Layout::whole(input.extent()))?;
        Ok(Selected::new(input, layout))
    }
}

/// The items at the places of a layout.
pub struct Selected<S, D> {
    input: S,
    layout: Layout,
    shape: PhantomData<D>,
}

impl<S, D: Shape> Selected<S, D> {
    const MAY_TRANSPOSE: bool = D::RANK > 1;

    pub(crate) fn new(input: S, layout: Layout) -> Self {
        Self {
            input,
            layout,
            shape: PhantomData,
        }
    }
}

impl<S: Source<Item: Element>, D: Shape> Source for Selected<S, D> {
    fn extent(&self) -> Extent {
        self.layout.extent()
    }

    fn earlier(&self, runner: Runner<'_>) -> Result<()> {
        let in_order = runner.in_order && self.layout.is_ascending();
        self.input.earlier(runner.reading(in_order))
    }

    fn grain(&self) -> usize {
        let kept = self.extent().items();
        let spacing = self.layout.hull(0..kept).len() / kept.max(1);
        let own = Tiles::<S>::grain(&self.layout);
        self.input.grain().div_ceil(spacing.max(1)).max(own)
    }

    fn layout(&self) -> Option<Layout> {
        Some(self.layout.within(&self.input.layout()?))
    }

    fn store(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        store(self, &output, runner)
    }
}

impl<S: Source<Item: Element>, D: Shape> Describe for Selected<S, D> {
    fn describe(&self, wanted: Footprint, operands: &mut Operands<'_>) -> NodeId {
        let (layout, places) = (operands.value(&self.layout), self.layout.hull(wanted.items));
        let input = self.input.describe(Footprint::among(places), operands);
        operands.node(&|| Node::View {
            input,
            placement: self.layout.placement(layout, D::RANK),
        })
    }
}

impl<S: Source<Item: Element>, D: Shape> Evaluate for Selected<S, D> {
    type Item = S::Item;
    type Bound = (S::Bound, Walk, Tiles<S>);
    const STORED: bool = false;
    const HAS_EDGES: bool = false;
    const HAS_COLUMNS: bool = false;
    const NUMBER_AT: Option<usize> = None;

    #[inline(always)]
    fn address(&self) -> Option<*const Self::Item> {
        None
    }

    #[inline(always)]
    unsafe fn bind(&self, mode: Mode) -> Self::Bound {
        // SAFETY: the caller's promise is passed on.
        unsafe {
            let tiles = match const { Self::MAY_TRANSPOSE } {
                true => Tiles::new(&self.input, &self.layout, mode),
                false => Tiles::none(),
            };
            (self.input.bind(mode), Walk::new(&self.layout), tiles)
        }
    }

    #[inline(always)]
    fn expect(&self, (input, _, tiles): &Self::Bound, items: Range<usize>) {
        if self.layout.is_contiguous() {
            self.input.expect(input, self.layout.hull(items));
        } else {
            tiles.expect(items);
        }
    }

    #[inline(always)]
    unsafe fn one<const INTERIOR: bool>(
        &self,
        (input, walk, tiles): &Self::Bound,
        item: usize,
    ) -> Self::Item {
        // SAFETY: the place is in the input's footprint.
        unsafe {
            if const { Self::MAY_TRANSPOSE }
                && !walk.is_contiguous()
                && let Some(held) = tiles.find(&self.input, item, 1)
            {
                return held.read();
            }
            self.input.one::<false>(input, walk.place(item))
        }
    }

    #[inline(always)]
    fn interior_until(&self, _: &Self::Bound, _: usize) -> usize {
        usize::MAX
    }

    /// Items that are not neighbours are computed one by one, as those between them may fault.
    #[inline(always)]
    unsafe fn lanes<const INTERIOR: bool>(
        &self,
        bound @ (input, walk, tiles): &Self::Bound,
        gang: Gang,
    ) -> Lanes<Self::Item> {
        // SAFETY: the caller's promise is passed on, and the tile holds the gang.
        unsafe {
            if const { Self::MAY_TRANSPOSE }
                && gang.count == LANES
                && let Some(held) = tiles.find(&self.input, gang.start, LANES)
            {
                return Lanes::read_all(held);
            }
        }
        let ((start, left), step) = (walk.find(gang.start), walk.step());
        // SAFETY: the places are in the input's footprint.
        unsafe {
            if matches!(step, 1 | BACKWARDS) && left >= gang.count {
                let start = if step == 1 {
                    start
                } else {
                    start + 1 - gang.count
                };
                let values = any_gang(&self.input, input, Gang { start, ..gang });
                return if step == 1 {
                    values
                } else {
                    reversed(values, gang.count)
                };
            }
            if S::STORED && gang.count == LANES && left >= LANES {
                let first = stored_at(&self.input).add(start);
                return match step {
                    0 => Lanes::splat(&*first),
                    _ => Lanes::gather(
                        #[inline(always)]
                        |lane| first.offset(lane as isize * step.cast_signed()),
                    ),
                };
            }
            one_by_one(self, bound, gang)
        }
    }

    #[inline(always)]
    unsafe fn columns(
        &self,
        _: &Self::Bound,
        _: Gang,
    ) -> Option<impl Fn(usize) -> Lanes<Self::Item>> {
        no_columns()
    }
}

/// The first `count` lanes in reverse. The spare lanes repeat the last of the result.
///
/// # Safety
/// The contract of lane code holds, and `count` is from 1 to `LANES`.
#[inline(always)]
unsafe fn reversed<T: Element>(values: Lanes<T>, count: usize) -> Lanes<T> {
    let mut items = MaybeUninit::<[T; LANES]>::uninit();
    let items = items.as_mut_ptr().cast::<T>();
    // SAFETY: the array has a place for each lane, and all are written before any is read.
    unsafe {
        values.write(items, LANES);
        if count == LANES {
            (*items.cast::<[T; LANES]>()).reverse();
        } else {
            std::slice::from_raw_parts_mut(items, count).reverse();
        }
        Lanes::read(items, Gang { start: 0, count })
    }
}
