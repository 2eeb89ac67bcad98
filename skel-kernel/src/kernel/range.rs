//! What a kernel sees of a captured range.

use std::ops::{Range, RangeInclusive};

use super::{CaptureElement, CaptureTable, Captured, Captures};
use crate::{Element, kernel_fn};

#[derive(Clone, Copy, Element)]
pub struct CapturedRange<T, const IS_CLOSED: bool> {
    start: T,
    end: T,
}

#[kernel_fn]
impl<T: Copy + PartialOrd, const IS_CLOSED: bool> CapturedRange<T, IS_CLOSED> {
    pub fn contains(&self, value: &T) -> bool {
        self.start <= *value && self.reaches(*value)
    }

    pub fn is_empty(&self) -> bool {
        !self.reaches(self.start)
    }

    fn reaches(&self, value: T) -> bool {
        if IS_CLOSED {
            value <= self.end
        } else {
            value < self.end
        }
    }
}

#[kernel_fn]
impl<T: Copy> CapturedRange<T, true> {
    pub fn start(&self) -> &T {
        &self.start
    }

    pub fn end(&self) -> &T {
        &self.end
    }
}

impl<T: Element> CaptureTable for Range<T> {
    type View = CapturedRange<T, false>;

    #[inline(always)]
    unsafe fn __capture(&self, captures: &mut Captures<'_>) -> Self::View {
        let Self { start, end } = *self;
        // SAFETY: the view is a copy.
        unsafe { CapturedRange { start, end }.__capture(captures) }
    }
}

impl<T: Element + PartialOrd> CaptureTable for RangeInclusive<T> {
    type View = CapturedRange<T, true>;

    #[inline(always)]
    unsafe fn __capture(&self, captures: &mut Captures<'_>) -> Self::View {
        let (start, end) = (*self.start(), *self.end());
        assert!(
            !(start <= end && self.is_empty()),
            "a kernel cannot capture a range that has been run to its end"
        );
        // SAFETY: the view is a copy.
        unsafe { CapturedRange { start, end }.__capture(captures) }
    }
}

#[diagnostic::do_not_recommend]
impl<T> Captured for Range<T> {}
#[diagnostic::do_not_recommend]
impl<T> Captured for RangeInclusive<T> {}
