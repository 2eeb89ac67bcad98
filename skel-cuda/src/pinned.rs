//! Page-locked host memory.

use std::sync::Arc;

use skel_gpu::Pinned;

use crate::ffi::{Status, output};
use crate::queue::Queue;

pub(crate) struct PinnedMemory {
    start: *mut u8,
    queue: Arc<Queue>,
}

// SAFETY: it owns plain memory, which any thread that has entered the queue may free.
unsafe impl Send for PinnedMemory {}

impl PinnedMemory {
    pub(crate) fn new(queue: &Arc<Queue>, bytes: usize) -> Result<Self, Status> {
        // The memory is not write-combined, which would make it slow for the host to read.
        let start = queue.enter(|driver, _| {
            // SAFETY: the context is current.
            output(|start| unsafe { driver.cuMemHostAlloc(start, bytes, 0) })
        })?;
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
        _ = self.queue.enter(|driver, _| {
            self.queue.wait()?;
            // SAFETY: the memory's copies are done, and this is its last use.
            unsafe { driver.cuMemFreeHost(self.start) }.result()
        });
    }
}
