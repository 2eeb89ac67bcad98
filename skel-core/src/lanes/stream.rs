//! Writing an output that is far larger than the cache.

use std::ptr::null_mut;

use super::value::is_scalar;
use super::{Lanes, arch};
use crate::Element;

/// Writes groups past the cache, which then need not first read the lines that they replace.
///
/// Each group is written one group late. Large arrays lie alike within their pages, and a load
/// waits for any recent store to the same place in another page.
pub(crate) struct Stream<T: Element> {
    held: Lanes<T::Primitive>,
    /// Where `held` belongs, or null.
    place: *mut T,
}

impl<T: Element> Stream<T> {
    /// Whether a group is whole cache lines, in the layout of memory.
    pub(crate) const SUITS: bool = arch::STREAMS && is_scalar::<T>() && size_of::<T>() >= 4;

    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self {
            held: Lanes::zeroed(),
            place: null_mut(),
        }
    }

    /// # Safety
    /// The type suits, `place` starts a cache line, and nothing reads it before a [`Fence`] is dropped.
    #[inline(always)]
    pub(crate) unsafe fn put(&mut self, values: Lanes<T>, place: *mut T) {
        self.finish();
        (self.held, self.place) = (values.cast(), place);
    }

    /// Writes the last group.
    #[inline(always)]
    pub(crate) unsafe fn finish(&self) {
        if Self::SUITS && !self.place.is_null() {
            arch::stream(self.held, self.place.cast());
        }
    }
}

/// Once it is dropped, this thread's streams are ordered as other stores are.
pub(crate) struct Fence;

impl Drop for Fence {
    fn drop(&mut self) {
        arch::fence();
    }
}
