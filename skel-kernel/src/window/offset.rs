//! A window's indices, in each rank.

use super::{Point, Shift};
use crate::lanes::Lanes;
use crate::{Element, Index};

pub trait Offset: Element {
    /// An index of the input.
    type Index: Index;

    fn shift(self) -> Shift;

    /// # Safety
    /// The contract of lane code applies.
    unsafe fn shifts(offsets: Lanes<Self>) -> [Lanes<isize>; 3];

    fn index(point: Point) -> Self::Index;
}

impl Offset for isize {
    type Index = usize;

    #[inline(always)]
    fn shift(self) -> Shift {
        [0, 0, self]
    }

    #[inline(always)]
    unsafe fn shifts(offsets: Lanes<Self>) -> [Lanes<isize>; 3] {
        [Lanes::zeroed(), Lanes::zeroed(), offsets]
    }

    #[inline(always)]
    fn index([.., col]: Point) -> usize {
        col
    }
}

impl Offset for (isize, isize) {
    type Index = (usize, usize);

    #[inline(always)]
    fn shift(self) -> Shift {
        [0, self.0, self.1]
    }

    #[inline(always)]
    unsafe fn shifts(offsets: Lanes<Self>) -> [Lanes<isize>; 3] {
        // SAFETY: the caller's promise is passed on.
        let (down, right) = unsafe { offsets.unzip() };
        [Lanes::zeroed(), down, right]
    }

    #[inline(always)]
    fn index([_, row, col]: Point) -> Self::Index {
        (row, col)
    }
}

impl Offset for (isize, isize, isize) {
    type Index = (usize, usize, usize);

    #[inline(always)]
    fn shift(self) -> Shift {
        self.into()
    }

    #[inline(always)]
    unsafe fn shifts(offsets: Lanes<Self>) -> [Lanes<isize>; 3] {
        // SAFETY: the caller's promise is passed on.
        unsafe { offsets.unzip3() }
    }

    #[inline(always)]
    fn index(point: Point) -> Self::Index {
        point.into()
    }
}
