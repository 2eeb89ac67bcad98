//! What the `auto` backend remembers about a container, to foresee its copies.

use std::ptr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicPtr, AtomicU64};

/// Only choices of backend depend on a trail, so races do no harm.
#[derive(Default)]
pub struct Trail {
    /// A bit for each pass that has used the items, or those that they were computed from,
    /// since the program last changed them on the host. Passes may share a bit.
    passes: AtomicU64,
    /// The counter that the program's next read increments, or null.
    reads: AtomicPtr<AtomicU64>,
}

impl Trail {
    pub fn passes(&self) -> u64 {
        self.passes.load(Relaxed)
    }

    pub fn set_passes(&self, passes: u64) {
        self.passes.store(passes, Relaxed);
    }

    /// Adds 1 to `reads` if the program reads the items before this is called again.
    pub fn watch(&self, reads: &'static AtomicU64) {
        self.reads.store(ptr::from_ref(reads).cast_mut(), Relaxed);
    }

    /// Notes that the program reads the items on the host.
    #[inline]
    pub fn read(&self) {
        if !self.reads.load(Relaxed).is_null() {
            self.count();
        }
    }

    #[cold]
    fn count(&self) {
        // SAFETY: the pointer is null, or came from a `&'static`.
        if let Some(reads) = unsafe { self.reads.swap(ptr::null_mut(), Relaxed).as_ref() } {
            reads.fetch_add(1, Relaxed);
        }
    }

    /// Notes that the program changes the items on the host.
    #[inline]
    pub(super) fn changed(&mut self) {
        self.read();
        *self.passes.get_mut() = 0;
    }
}
