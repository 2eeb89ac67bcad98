//! Device memory.

use std::sync::Arc;

use skel_runtime::Result;
use skel_runtime::driver::Buffer;

use crate::driver::{Address, OUT_OF_MEMORY};
use crate::event::timed;
use crate::ffi::{Status, output};
use crate::queue::Queue;

/// Memory on a CUDA device. If it is skel's own, it is freed after the launches that use it.
pub struct CudaBuffer {
    pub(crate) address: Address,
    pub(crate) bytes: usize,
    is_own: bool,
    queue: Arc<Queue>,
}

impl CudaBuffer {
    pub(crate) fn new(queue: &Arc<Queue>, bytes: usize) -> Result<Self> {
        let address = allocate(queue, bytes)
            .map_err(|error| queue.failure(format_args!("allocate {bytes} bytes"), error))?;
        let queue = Arc::clone(queue);
        Ok(Self {
            address,
            bytes,
            is_own: true,
            queue,
        })
    }

    pub(crate) fn borrowed(queue: &Arc<Queue>, address: Address, bytes: usize) -> Self {
        Self {
            address,
            bytes,
            is_own: false,
            queue: Arc::clone(queue),
        }
    }

    /// Where its first byte lies on the device.
    pub fn address(&self) -> u64 {
        self.address
    }

    /// # Safety
    /// The range lies inside the buffer, and `from` stays as it is until the stream has passed the
    /// copy.
    pub(crate) unsafe fn queue_upload(
        &self,
        offset: usize,
        from: *const u8,
        bytes: usize,
    ) -> Result<()> {
        let (queue, to) = (&self.queue, self.address + offset as u64);
        // SAFETY: the caller promises that both ranges are valid.
        timed(queue, |driver, stream| unsafe {
            driver
                .cuMemcpyHtoDAsync_v2(to, from, bytes, stream)
                .result()
        })
        .map_err(|error| queue.failure(format_args!("copy {bytes} bytes from the host"), error))
    }

    /// # Safety
    /// The range lies inside the buffer, and nothing else uses `to` until the stream has passed the
    /// copy.
    pub(crate) unsafe fn queue_download(
        &self,
        offset: usize,
        to: *mut u8,
        bytes: usize,
    ) -> Result<()> {
        let (queue, from) = (&self.queue, self.address + offset as u64);
        // SAFETY: the caller promises that both ranges are valid.
        timed(queue, |driver, stream| unsafe {
            driver
                .cuMemcpyDtoHAsync_v2(to, from, bytes, stream)
                .result()
        })
        .map_err(|error| queue.failure(format_args!("copy {bytes} bytes to the host"), error))
    }

    /// # Safety
    /// This is the buffer's last use.
    unsafe fn free(&self) -> Result<(), Status> {
        self.queue.enter(|driver, stream| {
            if self.queue.has_memory_pools {
                // SAFETY: the memory is this buffer's, and every launch that uses it is earlier in
                // the stream.
                return unsafe { driver.cuMemFreeAsync(self.address, stream) }.result();
            }
            self.queue.wait()?;
            // SAFETY: the memory is this buffer's, and every launch that uses it is done.
            unsafe { driver.cuMemFree_v2(self.address) }.result()
        })
    }
}

fn allocate(queue: &Queue, bytes: usize) -> Result<Address, Status> {
    queue.enter(|driver, stream| {
        // The driver rounds sizes up, which must not overflow.
        if isize::try_from(bytes).is_err() {
            return Err(OUT_OF_MEMORY);
        }
        if !queue.has_memory_pools {
            // SAFETY: the context is current.
            return output(|address| unsafe { driver.cuMemAlloc_v2(address, bytes) });
        }
        // SAFETY: the stream is alive and its context is current.
        let from_pool = |address| unsafe { driver.cuMemAllocAsync(address, bytes, stream) };
        match output(from_pool) {
            // Waiting completes the frees that are still queued.
            Err(OUT_OF_MEMORY) => queue.wait().and_then(|()| output(from_pool)),
            allocated => allocated,
        }
    })
}

impl Buffer for CudaBuffer {
    unsafe fn upload(&self, offset: usize, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller promises that both ranges are valid. This waits until `from` is read.
        unsafe { self.queue_upload(offset, from, bytes) }?;
        self.queue.finish()
    }

    unsafe fn download(&self, offset: usize, to: *mut u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller promises that both ranges are valid. This waits until `to` is written.
        unsafe { self.queue_download(offset, to, bytes) }?;
        self.queue.finish()
    }
}

impl Drop for CudaBuffer {
    fn drop(&mut self) {
        if self.is_own {
            // SAFETY: nothing follows a drop. A failed context also fails its next call, which
            // reports it.
            let _ = unsafe { self.free() };
        }
    }
}
