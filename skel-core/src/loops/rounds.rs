//! The rounds of up to three loops as a chain. An item has the round's index, and what the round
//! reads at affine indices.

use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::Range;

use skel_kernel::lanes::{Gang, LANES, Lanes};
use skel_kernel::{Cursor, Shape};
use skel_runtime::Result;
use skel_runtime::op::{Footprint, NodeId, Operands};
use skel_runtime::plan::{Mode, Runner};
use skel_runtime::storage::{Extent, Storage};

use super::streams::{Stream, Streams};
use super::{Axis, Places};
use crate::Skeleton;
use crate::chain::{Describe, Evaluate, Setup, Source, no_columns, store};
use crate::layout::Layout;
use crate::sealed::Sealed;

pub struct Rounds<S, L> {
    shape: S,
    extent: Extent,
    streams: L,
}

impl<S: Shape> Rounds<S, ()> {
    pub fn new(loops: &[Axis]) -> Result<Self> {
        let len = |k: usize| loops.get(k).map_or(1, |axis| axis.len.bits());
        let shape = S::from_axes([0, 1, 2].map(len));
        Ok(Self {
            shape,
            extent: Extent::of(shape)?,
            streams: (),
        })
    }
}

impl<S: Shape, L> Rounds<S, L> {
    /// The places have the shape of the rounds, and `STEP` is true of them.
    pub fn with<'a, const STEP: usize, T>(
        self,
        places: Places<'a, T, S>,
    ) -> Rounds<S, Stream<'a, L, T, STEP>> {
        // `axes` gives an index a 1 for each axis that it lacks.
        let stride = |k| {
            if k < S::RANK {
                places.layout.stride(k)
            } else {
                0
            }
        };
        let (first, lens) = (places.layout.place_at([0; 3]), places.layout.lens());
        Rounds {
            shape: self.shape,
            extent: self.extent,
            streams: Stream {
                before: self.streams,
                storage: places.storage,
                layout: Layout::new(first, lens, [0, 1, 2].map(stride)),
                items: PhantomData,
            },
        }
    }
}

impl<S, L> Sealed for Rounds<S, L> {}

impl<S: Shape, L: Streams<S>> Skeleton for Rounds<S, L> {
    type Item = L::Item;
    type Shape = S;
    type Source = Self;

    fn into_source(self, _: Setup<'_>) -> Result<Self> {
        Ok(self)
    }
}

impl<S: Shape, L: Streams<S>> Source for Rounds<S, L> {
    fn extent(&self) -> Extent {
        self.extent
    }

    fn earlier(&self, _: Runner<'_>) -> Result<()> {
        Ok(())
    }

    fn grain(&self) -> usize {
        1
    }

    fn layout(&self) -> Option<Layout> {
        None
    }

    fn store(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        store(self, &output, runner)
    }
}

impl<S: Shape, L: Streams<S>> Describe for Rounds<S, L> {
    fn describe(&self, wanted: Footprint, operands: &mut Operands<'_>) -> NodeId {
        self.streams.describe(&self.shape, wanted.items, operands)
    }
}

/// Where the CPU code is.
pub struct Position<Row> {
    cursors: [Cursor; 2],
    /// The number of the row's first item, and its index.
    first: Cell<(usize, [usize; 3])>,
    row: Row,
}

impl<Row> Position<Row> {
    #[inline(always)]
    fn index<S: Shape>(&self, column: usize) -> S {
        let mut index = self.first.get().1;
        index[S::RANK - 1] = column;
        S::from_axes(index)
    }
}

impl<S: Shape, L: Streams<S>> Rounds<S, L> {
    /// Moves to an item's row, and gives its index.
    #[inline(always)]
    fn locate(&self, at: &Position<L::Row>, item: usize) -> S {
        if S::RANK > 1 && item.wrapping_sub(at.first.get().0) >= at.cursors[0].width() {
            let mut first = S::index(&at.cursors, item).axes();
            let column = std::mem::take(&mut first[S::RANK - 1]);
            at.first.set((item - column, first));
            self.streams.seek(&at.row, first);
        }
        at.index(if S::RANK == 1 {
            item
        } else {
            item - at.first.get().0
        })
    }

    /// Moves to each row that has some of these items, and gives its first index and their columns.
    #[inline(always)]
    pub(super) fn each_row(
        &self,
        at: &Position<L::Row>,
        mut items: Range<usize>,
        mut visit: impl FnMut([usize; 3], Range<usize>),
    ) {
        while !items.is_empty() {
            let start = self.locate(at, items.start).axes()[S::RANK - 1];
            let len = items.len().min(at.cursors[0].width() - start);
            visit(at.first.get().1, start..start + len);
            items.start += len;
        }
    }

    /// # Safety
    /// The contract of `Evaluate` holds for this item of the present row.
    #[inline(always)]
    pub(super) unsafe fn in_row(&self, at: &Position<L::Row>, column: usize) -> L::Item {
        // SAFETY: by the caller's promise.
        unsafe { L::one(&at.row, at.index(column)) }
    }

    /// # Safety
    /// The same for a gang of its columns, and the contract of lane code holds.
    #[inline(always)]
    pub(super) unsafe fn along_row(&self, at: &Position<L::Row>, columns: Gang) -> Lanes<L::Item> {
        let (index, start) = (at.index(columns.start), at.first.get().0 + columns.start);
        // SAFETY: by the caller's promise.
        unsafe {
            match columns.count {
                LANES => L::along(&at.row, index),
                count => (self.streams).across(&at.cursors, index, Gang { start, count }),
            }
        }
    }
}

impl<S: Shape, L: Streams<S>> Evaluate for Rounds<S, L> {
    type Item = L::Item;
    type Bound = Position<L::Row>;
    const STORED: bool = false;
    const HAS_EDGES: bool = false;
    const HAS_COLUMNS: bool = false;
    const NUMBER_AT: Option<usize> = None;

    fn address(&self) -> Option<*const Self::Item> {
        None
    }

    #[inline(always)]
    unsafe fn bind(&self, _: Mode) -> Self::Bound {
        let row = self.streams.row();
        self.streams.seek(&row, [0; 3]);
        Position {
            cursors: self.shape.cursors(),
            first: Cell::new((0, [0; 3])),
            row,
        }
    }

    #[inline(always)]
    fn expect(&self, _: &Self::Bound, _: Range<usize>) {}

    #[inline(always)]
    unsafe fn one<const INTERIOR: bool>(&self, at: &Self::Bound, item: usize) -> Self::Item {
        // SAFETY: the item is in the row that `locate` moves to, and in the footprints.
        unsafe { L::one(&at.row, self.locate(at, item)) }
    }

    #[inline(always)]
    fn interior_until(&self, _: &Self::Bound, _: usize) -> usize {
        usize::MAX
    }

    #[inline(always)]
    unsafe fn lanes<const INTERIOR: bool>(
        &self,
        at: &Self::Bound,
        gang: Gang,
    ) -> Lanes<Self::Item> {
        let index = self.locate(at, gang.start);
        let is_in_row = S::RANK == 1 || index.axes()[S::RANK - 1] + LANES <= at.cursors[0].width();
        // SAFETY: the caller's promise is passed on.
        unsafe {
            if gang.count == LANES && is_in_row {
                return L::along(&at.row, index);
            }
            self.streams.across(&at.cursors, index, gang)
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
