//! The places that a stage writes.

use std::mem::MaybeUninit;

use skel_kernel::lanes::{Gang, LANES, Lanes};
use skel_kernel::{Element, Shape, storage};
use skel_runtime::Result;
use skel_runtime::plan::Runner;
use skel_runtime::storage::Storage;

use super::Places;
use super::streams::{NEXT, step};
use crate::chain::{Put, Sink};
use crate::layout::Layout;
use crate::output::{Fields, Placed};

/// A [`Target`], or a tuple of several. `in_place` says whether the backend is the host's threads.
pub trait Targets<T: Element>: Sync {
    /// Writes the items of one row, by their columns.
    type Row: Put<T>;

    fn sink(&self, in_place: bool) -> impl Sink<T>;

    /// The row whose first index this is. The outputs have memory on the host.
    fn row(&self, in_place: bool, first: [usize; 3]) -> Self::Row;

    /// Moves the items that were not written in place to their places.
    fn unload(&self, runner: Runner<'_>) -> Result<()>;
}

/// Places in one array, which lie `STEP` apart along a row.
pub struct Target<'a, T, S, const STEP: usize> {
    places: Places<'a, T, S>,
    scratch: Option<Storage>,
}

impl<'a, T: Element, S: Shape, const STEP: usize> Target<'a, T, S, STEP> {
    /// If the stage uses other items of the array too, the output `is_interleaved` with those. Only
    /// the host's threads can then write it in place, as other backends move whole ranges.
    pub fn new(places: Places<'a, T, S>, is_interleaved: bool) -> Self {
        let scratch = is_interleaved.then(|| storage::vacant::<T>(places.layout.extent()));
        Self { places, scratch }
    }

    #[inline(always)]
    fn parts(&self, in_place: bool) -> (&Storage, Layout) {
        match &self.scratch {
            Some(scratch) if !in_place => (scratch, Layout::whole(scratch.extent())),
            _ => (self.places.storage, self.places.layout),
        }
    }
}

impl<T: Element, S: Shape, const STEP: usize> Targets<T> for Target<'_, T, S, STEP> {
    type Row = Row<T, STEP>;

    fn sink(&self, in_place: bool) -> impl Sink<T> {
        let (storage, layout) = self.parts(in_place);
        Placed::<S>::new(storage, layout, false)
    }

    #[inline(always)]
    fn row(&self, in_place: bool, first: [usize; 3]) -> Row<T, STEP> {
        let (storage, layout) = self.parts(in_place);
        let first = std::array::from_fn(|k| if k < S::RANK { first[k] } else { 0 });
        let start = storage.host::<T>().wrapping_add(layout.place_at(first));
        Row(start, step::<STEP>(layout.stride(S::RANK - 1)))
    }

    fn unload(&self, runner: Runner<'_>) -> Result<()> {
        let (storage, layout) = self.parts(false);
        match self.scratch {
            Some(_) => {
                (self.sink(true)).fill(&Places::<T, S>::new(storage, layout).source(), runner)
            }
            None => Ok(()),
        }
    }
}

/// Where a row starts, and the distance between its items.
pub struct Row<T, const STEP: usize>(*mut T, isize);

impl<T: Element, const STEP: usize> Put<T> for Row<T, STEP> {
    #[inline(always)]
    unsafe fn one(&self, column: usize, value: T) {
        // SAFETY: the item is the caller's, and no other has its place.
        unsafe { self.0.offset(column.cast_signed() * self.1).write(value) }
    }

    #[inline(always)]
    unsafe fn lanes(&self, gang: Gang, values: Lanes<T>) {
        let mut copies = MaybeUninit::<[T; LANES]>::uninit();
        let copies = copies.as_mut_ptr().cast::<T>();
        // SAFETY: the items are the caller's, and no others have their places.
        unsafe {
            if STEP == NEXT {
                return values.write(self.0.add(gang.start), gang.count);
            }
            values.write(copies, LANES);
            for lane in 0..gang.count {
                self.one(gang.start + lane, copies.add(lane).read());
            }
        }
    }

    #[inline(always)]
    fn unaligned(&self, column: usize) -> usize {
        if STEP == NEXT {
            self.0.unaligned(column)
        } else {
            0
        }
    }
}

macro_rules! tuples {
    ($(($($index:tt $item:ident $target:ident),*))*) => {$(
        impl<$($item: Element, $target: Targets<$item>),*> Targets<($($item,)*)> for ($($target,)*) {
            type Row = Fields<($($target::Row,)*)>;

            fn sink(&self, in_place: bool) -> impl Sink<($($item,)*)> {
                Fields(($(self.$index.sink(in_place),)*))
            }

            #[inline(always)]
            fn row(&self, in_place: bool, first: [usize; 3]) -> Self::Row {
                Fields(($(self.$index.row(in_place, first),)*))
            }

            fn unload(&self, runner: Runner<'_>) -> Result<()> {
                $(self.$index.unload(runner)?;)*
                Ok(())
            }
        }
    )*};
}

tuples! {
    (0 A T0, 1 B T1)
    (0 A T0, 1 B T1, 2 C T2)
    (0 A T0, 1 B T1, 2 C T2, 3 D T3)
    (0 A T0, 1 B T1, 2 C T2, 3 D T3, 4 E T4)
    (0 A T0, 1 B T1, 2 C T2, 3 D T3, 4 E T4, 5 F T5)
    (0 A T0, 1 B T1, 2 C T2, 3 D T3, 4 E T4, 5 F T5, 6 G T6)
    (0 A T0, 1 B T1, 2 C T2, 3 D T3, 4 E T4, 5 F T5, 6 G T6, 7 H T7)
}
