//! Writing an output that is far larger than the cache.

use std::ptr::null_mut;

use super::value::is_scalar;
use super::{Lanes, arch};
use crate::Element;

/// Writes gangs with stores that bypass the cache, and so need not first read the old lines.
///
/// Each gang is written one gang late. Large arrays start at the same offset within a page, and a
/// load waits for any recent store to the same offset in another page.
pub struct Stream<T: Element> {
    held: Lanes<T::Primitive>,
    /// Where `held` belongs, or null.
    place: *mut T,
}

impl<T: Element> Stream<T> {
    /// Whether a gang of `T`s fills whole cache lines, and has the layout that it has in memory.
    pub const SUITS: bool = arch::STREAMS && is_scalar::<T>() && size_of::<T>() >= 4;

    #[allow(clippy::new_without_default)]
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            held: Lanes::zeroed(),
            place: null_mut(),
        }
    }

    /// # Safety
    /// `SUITS` is true, `place` starts a cache line, and nothing reads `place` before a [`Fence`]
    /// is dropped.
    #[inline(always)]
    pub unsafe fn put(&mut self, values: Lanes<T>, place: *mut T) {
        self.finish();
        (self.held, self.place) = (values.cast(), place);
    }

    /// Writes the last gang.
    #[inline(always)]
    pub unsafe fn finish(&self) {
        if Self::SUITS && !self.place.is_null() {
            arch::stream(self.held, self.place.cast());
        }
    }
}

/// Dropping it orders this thread's streaming stores as ordinary stores are ordered.
pub struct Fence;

impl Drop for Fence {
    fn drop(&mut self) {
        arch::fence();
    }
}
