//! Writing an output that is far larger than the cache.

use super::value::is_scalar;
use super::{Lanes, arch};
use crate::Element;

impl<T: Element> Lanes<T> {
    /// Whether a gang of `T`s fills whole cache lines, and has the layout that it has in memory.
    pub const STREAMS: bool = arch::STREAMS && is_scalar::<T>() && size_of::<T>() >= 4;

    /// Writes the gang with stores that bypass the cache, and so need not first read the old lines.
    ///
    /// # Safety
    /// `STREAMS` is true, `place` starts a cache line, and nothing reads `place` before a [`Fence`]
    /// is dropped.
    #[inline(always)]
    pub unsafe fn stream(self, place: *mut T) {
        arch::stream(self.primitive(), place.cast());
    }
}

/// Dropping it orders this thread's streaming stores as ordinary stores are ordered.
pub struct Fence;

impl Drop for Fence {
    fn drop(&mut self) {
        arch::fence();
    }
}
