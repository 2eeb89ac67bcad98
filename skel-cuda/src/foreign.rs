//! The streams and the memory of other CUDA code in the process, which shares the primary context.

use skel_runtime::Result;

use crate::event::Event;
use crate::ffi::{Handle, Status};
use crate::{CudaBuffer, CudaDevice};

impl CudaDevice {
    /// An error unless `stream` is of this device's context, in which alone it can record an event.
    ///
    /// # Safety
    /// The stream is alive.
    pub unsafe fn check_stream(&self, stream: Handle) -> Result<()> {
        // SAFETY: by the caller's promise.
        let recorded = unsafe { Event::mark_in(&self.queue, stream) };
        let action = "use a stream, which must be of its own primary context";
        (recorded.map(drop)).map_err(|status| self.queue.failure(action, status))
    }

    /// Makes the device's later work wait for all that `stream` holds now. The host does not wait.
    ///
    /// # Safety
    /// The stream is alive.
    pub unsafe fn follow(&self, stream: Handle) -> Result<()> {
        // SAFETY: by the caller's promise, and the queue's own stream is alive too.
        self.queue
            .enter(|_, own| unsafe { self.order(stream, own) })
            .map_err(|status| self.queue.failure("wait for another stream", status))
    }

    /// Makes the later work of `stream` wait for all that the device holds now.
    ///
    /// # Safety
    /// The stream is alive.
    pub unsafe fn precede(&self, stream: Handle) -> Result<()> {
        // SAFETY: by the caller's promise, and the queue's own stream is alive too.
        self.queue
            .enter(|_, own| unsafe { self.order(own, stream) })
            .map_err(|status| self.queue.failure("make another stream wait", status))
    }

    /// Memory must not be freed or reused too early, so where no event can be had, the host waits.
    ///
    /// # Safety
    /// Both streams are alive.
    unsafe fn order(&self, first: Handle, then: Handle) -> Result<(), Status> {
        // SAFETY: by the caller's promise.
        unsafe {
            let ordered = Event::mark_in(&self.queue, first).and_then(|event| event.delay(then));
            ordered.or_else(|_| {
                (self.queue).enter(|driver, _| driver.cuStreamSynchronize(first).result())
            })
        }
    }

    /// A buffer that leaves its memory to its owner.
    ///
    /// # Safety
    /// The device has these bytes at `address`, for as long as the buffer or its launches last.
    pub unsafe fn borrow(&self, address: u64, bytes: usize) -> CudaBuffer {
        CudaBuffer::borrowed(&self.queue, address, bytes)
    }
}
