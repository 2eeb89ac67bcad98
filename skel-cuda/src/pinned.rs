//! Page-locked host memory.

use std::sync::Arc;

use cudarc::driver::{DriverError, result};
use skel_core::device::Pinned;

use crate::queue::Queue;

pub(crate) struct PinnedMemory {
    start: *mut u8,
    queue: Arc<Queue>,
}

// SAFETY: it owns plain memory, which any thread that has entered the queue may free.
unsafe impl Send for PinnedMemory {}

impl PinnedMemory {
    pub(crate) fn new(queue: &Arc<Queue>, bytes: usize) -> Result<Self, DriverError> {
        queue.enter()?;
        // It is not write-combined, which would make it slow for the host to read.
        // SAFETY: the context is current.
        let start = unsafe { result::malloc_host(bytes, 0) }?.cast();
        let queue = Arc::clone(queue);
        Ok(Self { start, queue })
    }
}

impl Pinned for PinnedMemory {
    fn start(&self) -> *mut u8 {
        self.start
    }
}

impl Drop for PinnedMemory {
    fn drop(&mut self) {
        if self.queue.wait().is_ok() {
            // SAFETY: the memory's copies are done, and this is its last use.
            let _ = unsafe { result::free_host(self.start.cast()) };
        }
    }
}
