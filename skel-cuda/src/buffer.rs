//! Device memory.

use std::sync::Arc;

use cudarc::driver::sys::{self, CUdeviceptr, CUresult};
use cudarc::driver::{DriverError, result};
use skel_core::Result;
use skel_core::device::Buffer;

use crate::event::timed;
use crate::queue::Queue;

/// Memory on a CUDA device. It is freed after the launches that use it.
pub struct CudaBuffer {
    pub(crate) address: CUdeviceptr,
    pub(crate) bytes: usize,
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
            queue,
        })
    }

    /// # Safety
    /// The range lies inside the buffer, and `from` stays as it is until the stream has passed the copy.
    pub(crate) unsafe fn queue_upload(
        &self,
        offset: usize,
        from: *const u8,
        bytes: usize,
    ) -> Result<()> {
        let (queue, to) = (&self.queue, self.address + offset as u64);
        // SAFETY: the caller vouches for both ranges.
        timed(queue, |stream| unsafe {
            sys::cuMemcpyHtoDAsync_v2(to, from.cast(), bytes, stream).result()
        })
        .map_err(|error| queue.failure(format_args!("copy {bytes} bytes from the host"), error))
    }

    /// # Safety
    /// The range lies inside the buffer, and nothing else uses `to` until the stream has passed the copy.
    pub(crate) unsafe fn queue_download(
        &self,
        offset: usize,
        to: *mut u8,
        bytes: usize,
    ) -> Result<()> {
        let (queue, from) = (&self.queue, self.address + offset as u64);
        // SAFETY: the caller vouches for both ranges.
        timed(queue, |stream| unsafe {
            sys::cuMemcpyDtoHAsync_v2(to.cast(), from, bytes, stream).result()
        })
        .map_err(|error| queue.failure(format_args!("copy {bytes} bytes to the host"), error))
    }

    /// # Safety
    /// This is the buffer's last use.
    unsafe fn free(&self) -> Result<(), DriverError> {
        if self.queue.has_memory_pools {
            let stream = self.queue.enter()?;
            // SAFETY: the memory is this buffer's, and every launch that uses it is earlier in the stream.
            unsafe { result::free_async(self.address, stream) }
        } else {
            self.queue.wait()?;
            // SAFETY: the memory is this buffer's, and every launch that uses it is done.
            unsafe { result::free_sync(self.address) }
        }
    }
}

fn allocate(queue: &Queue, bytes: usize) -> Result<CUdeviceptr, DriverError> {
    let stream = queue.enter()?;
    // The driver rounds sizes up, which must not overflow.
    if isize::try_from(bytes).is_err() {
        return Err(DriverError(CUresult::CUDA_ERROR_OUT_OF_MEMORY));
    }
    if !queue.has_memory_pools {
        // SAFETY: the context is current.
        return unsafe { result::malloc_sync(bytes) };
    }
    // SAFETY: the stream is alive and its context is current.
    let from_pool = || unsafe { result::malloc_async(stream, bytes) };
    match from_pool() {
        // Waiting completes the frees that are still queued.
        Err(DriverError(CUresult::CUDA_ERROR_OUT_OF_MEMORY)) => {
            queue.wait().and_then(|()| from_pool())
        }
        allocated => allocated,
    }
}

impl Buffer for CudaBuffer {
    unsafe fn upload(&self, offset: usize, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller vouches for both ranges, and this waits until `from` is read.
        unsafe { self.queue_upload(offset, from, bytes) }?;
        self.queue.finish()
    }

    unsafe fn download(&self, offset: usize, to: *mut u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller vouches for both ranges, and this waits until `to` is written.
        unsafe { self.queue_download(offset, to, bytes) }?;
        self.queue.finish()
    }
}

impl Drop for CudaBuffer {
    fn drop(&mut self) {
        // SAFETY: nothing follows a drop. A failed context also fails its next call, which reports it.
        let _ = unsafe { self.free() };
    }
}
