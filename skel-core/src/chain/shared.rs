//! Working memory that the threads of a pass share.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::slice;

use skel_runtime::Result;
use skel_runtime::storage::{host_is_full, prefer_huge_pages};

/// Uninitialised items on the host, of which each thread writes its own.
pub(crate) struct Shared<T> {
    first: *mut T,
    _memory: Vec<MaybeUninit<T>>,
}

// SAFETY: the items are reached only through raw pointers, whose users answer for races.
unsafe impl<T: Send> Sync for Shared<T> {}

impl<T: Copy> Shared<T> {
    pub(crate) fn new(len: usize) -> Result<Self> {
        let mut memory = Vec::<MaybeUninit<T>>::new();
        (memory.try_reserve_exact(len))
            .map_err(|_| host_is_full(len.saturating_mul(size_of::<T>())))?;
        prefer_huge_pages(memory.as_mut_ptr(), len);
        Ok(Self::of(memory))
    }

    /// For a few items.
    pub(crate) fn filled(len: usize, value: T) -> Self {
        Self::of(vec![MaybeUninit::new(value); len])
    }

    fn of(mut memory: Vec<MaybeUninit<T>>) -> Self {
        Self {
            first: memory.as_mut_ptr().cast(),
            _memory: memory,
        }
    }

    #[inline(always)]
    pub(crate) fn at(&self, item: usize) -> *mut T {
        self.first.wrapping_add(item)
    }

    /// # Safety
    /// These items exist, are initialised, and are the caller's while the result is in use.
    #[expect(clippy::mut_from_ref)]
    #[inline(always)]
    pub(crate) unsafe fn part(&self, items: Range<usize>) -> &mut [T] {
        // SAFETY: by the caller's promise.
        unsafe { slice::from_raw_parts_mut(self.at(items.start), items.len()) }
    }
}
