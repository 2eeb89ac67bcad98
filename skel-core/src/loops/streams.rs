//! The items that the rounds of a stage read at affine indices.
//!
//! A device sees a zip of views. The CPU code differs from theirs: all *streams* share one test for
//! the end of a row, and the macro has told each its step along a row, so a gang costs a load for each.

use std::cell::Cell;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Range;

use skel_kernel::lanes::{Gang, LANES, Lanes};
use skel_kernel::{Cursor, Element, Shape};
use skel_runtime::op::{Footprint, Node, NodeId, Operands};
use skel_runtime::storage::Storage;

use crate::chain::TypedOperands;
use crate::layout::Layout;

/// The steps of a stream along a row: none, one item, or one that only its layout knows.
pub const SAME: usize = 0;
pub const NEXT: usize = 1;
pub const ANY: usize = 2;

/// The index, or a shorter list and one more stream.
pub trait Streams<S: Shape>: Sync {
    type Item: Element;
    /// For each stream, where the present row starts.
    type Row;

    fn describe(&self, shape: &S, items: Range<usize>, operands: &mut Operands<'_>) -> NodeId;

    fn row(&self) -> Self::Row;

    /// Moves to the row whose first index this is.
    fn seek(&self, row: &Self::Row, first: [usize; 3]);

    /// # Safety
    /// The index lies in the row, whose items are current on the host.
    unsafe fn one(row: &Self::Row, index: S) -> Self::Item;

    /// # Safety
    /// As above for a whole gang from the index on, and the contract of lane code holds.
    unsafe fn along(row: &Self::Row, index: S) -> Lanes<Self::Item>;

    /// Any gang, whose first item has this index.
    ///
    /// # Safety
    /// The contracts of `Evaluate` and of lane code hold.
    unsafe fn across(&self, at: &[Cursor; 2], index: S, gang: Gang) -> Lanes<Self::Item>;
}

impl<S: Shape> Streams<S> for () {
    type Item = S;
    type Row = ();

    fn describe(&self, shape: &S, _: Range<usize>, operands: &mut Operands<'_>) -> NodeId {
        operands.indices(shape)
    }

    #[inline(always)]
    fn row(&self) {}

    #[inline(always)]
    fn seek(&self, (): &(), _: [usize; 3]) {}

    #[inline(always)]
    unsafe fn one((): &(), index: S) -> S {
        index
    }

    #[inline(always)]
    unsafe fn along((): &(), index: S) -> Lanes<S> {
        // SAFETY: the contract of lane code is passed on.
        unsafe { S::along_row(index) }
    }

    #[inline(always)]
    unsafe fn across(&self, at: &[Cursor; 2], _: S, gang: Gang) -> Lanes<S> {
        // SAFETY: the contract of lane code is passed on.
        unsafe { S::indices(&at.clone(), gang) }
    }
}

pub struct Stream<'a, Before, T, const STEP: usize> {
    pub(super) before: Before,
    pub(super) storage: &'a Storage,
    pub(super) layout: Layout,
    pub(super) items: PhantomData<T>,
}

#[inline(always)]
pub(super) fn step<const STEP: usize>(own: usize) -> isize {
    (if STEP == ANY { own } else { STEP }).cast_signed()
}

impl<S: Shape, B: Streams<S>, T: Element, const STEP: usize> Streams<S> for Stream<'_, B, T, STEP> {
    type Item = (B::Item, T);
    type Row = (B::Row, Cell<*const T>, usize);

    fn describe(&self, shape: &S, items: Range<usize>, operands: &mut Operands<'_>) -> NodeId {
        let before = self.before.describe(shape, items.clone(), operands);
        let own = describe_view(self.storage, &self.layout, S::RANK, items, operands);
        operands.zip(Self::Item::TYPE, &[before, own])
    }

    #[inline(always)]
    fn row(&self) -> Self::Row {
        let step = self.layout.stride(S::RANK - 1);
        (self.before.row(), Cell::new(std::ptr::null()), step)
    }

    #[inline(always)]
    fn seek(&self, row: &Self::Row, first: [usize; 3]) {
        self.before.seek(&row.0, first);
        let place = self.layout.place_at(first);
        row.1.set(self.storage.host::<T>().wrapping_add(place));
    }

    #[inline(always)]
    unsafe fn one(row: &Self::Row, index: S) -> Self::Item {
        let offset = index.axes()[S::RANK - 1].cast_signed() * step::<STEP>(row.2);
        // SAFETY: by the caller's promise.
        unsafe { (B::one(&row.0, index), row.1.get().offset(offset).read()) }
    }

    #[inline(always)]
    unsafe fn along(row: &Self::Row, index: S) -> Lanes<Self::Item> {
        let step = step::<STEP>(row.2);
        // SAFETY: by the caller's promise.
        unsafe {
            let first = (row.1.get()).offset(index.axes()[S::RANK - 1].cast_signed() * step);
            let own = match STEP {
                SAME => Lanes::splat(first),
                NEXT => Lanes::read(first, Gang::full(0)),
                _ => Lanes::gather(
                    #[inline(always)]
                    |lane| first.offset(lane as isize * step),
                ),
            };
            Lanes::zip(B::along(&row.0, index), own)
        }
    }

    #[inline(always)]
    unsafe fn across(&self, at: &[Cursor; 2], index: S, gang: Gang) -> Lanes<Self::Item> {
        let mut items = MaybeUninit::<[T; LANES]>::uninit();
        let items = items.as_mut_ptr().cast::<T>();
        // SAFETY: by the caller's promise. `copy_gang` fills all lanes.
        unsafe {
            copy_gang::<T, S>(self.storage.host(), &self.layout, index, gang.count, items);
            Lanes::zip(self.before.across(at, index, gang), Lanes::read_all(items))
        }
    }
}

fn describe_view(
    storage: &Storage,
    layout: &Layout,
    rank: usize,
    items: Range<usize>,
    operands: &mut Operands<'_>,
) -> NodeId {
    let operand = operands.value(layout);
    let input = operands.load(storage, Footprint::among(layout.hull(items)));
    operands.node(&|| Node::View {
        input,
        placement: layout.placement(operand, rank),
    })
}

/// Copies `count` items from `index` on, row by row. The spare lanes repeat the last.
///
/// # Safety
/// Those items are current at `base`, and `to` has space for a gang.
#[inline(never)]
unsafe fn copy_gang<T: Copy, S: Shape>(
    base: *const T,
    layout: &Layout,
    index: S,
    count: usize,
    to: *mut T,
) {
    let (mut at, lens, last) = (index.axes(), layout.lens(), S::RANK - 1);
    let (step, mut done) = (layout.stride(last).cast_signed(), 0);
    // SAFETY: by the caller's promise.
    unsafe {
        while done < count {
            let (from, run) = (
                base.add(layout.place_at(at)),
                (lens[last] - at[last]).min(count - done),
            );
            match step {
                1 => to.add(done).copy_from_nonoverlapping(from, run),
                _ => (0..run).for_each(|k| *to.add(done + k) = *from.offset(k as isize * step)),
            }
            (done, at[last]) = (done + run, 0);
            at[last.saturating_sub(1)] += 1;
            if S::RANK == 3 && at[1] == lens[1] {
                at = [at[0] + 1, 0, 0];
            }
        }
        (count..LANES).for_each(|lane| *to.add(lane) = *to.add(count - 1));
    }
}
