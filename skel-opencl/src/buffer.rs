//! Device memory.

use std::ptr;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use opencl3::command_queue::{enqueue_read_buffer, enqueue_write_buffer};
use opencl3::error_codes::{
    CL_INVALID_BUFFER_SIZE, CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_HOST_MEMORY,
    CL_OUT_OF_RESOURCES, ClError,
};
use opencl3::memory::{CL_MEM_READ_WRITE, create_buffer, release_mem_object};
use opencl3::types::{CL_BLOCKING, cl_bool, cl_int, cl_mem};
use skel_runtime::driver::{Buffer, Journal};
use skel_runtime::{Error, Result};

use crate::handle::Handle;
use crate::queue::Queue;
use crate::turn::Turn;

/// Memory on an OpenCL device. The driver keeps it alive for the launches that use it.
pub struct OpenClBuffer {
    memory: Handle,
    share: Share,
}

/// A buffer's share of the device's capacity. Drivers allocate on first use and may
/// overcommit, so only this count finds a full device at the allocation.
struct Share {
    queue: Arc<Queue>,
    bytes: usize,
}

impl Share {
    fn take(queue: &Arc<Queue>, bytes: usize) -> Result<Self> {
        let (capacity, largest) = (queue.capacity, queue.largest_buffer);
        if bytes as u64 > largest {
            let cause = format_args!("its largest buffer is {largest} bytes");
            return Err(queue.out_of_memory(bytes, cause));
        }
        let add = |used: u64| {
            used.checked_add(bytes as u64)
                .filter(|&sum| sum <= capacity)
        };
        if let Err(used) = queue.allocated.fetch_update(Relaxed, Relaxed, add) {
            let cause = format_args!("{used} of its {capacity} bytes are in use");
            return Err(queue.out_of_memory(bytes, cause));
        }
        let queue = Arc::clone(queue);
        Ok(Self { queue, bytes })
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.queue.allocated.fetch_sub(self.bytes as u64, Relaxed);
    }
}

impl OpenClBuffer {
    pub(crate) fn new(queue: &Arc<Queue>, bytes: usize) -> Result<Self> {
        let share = Share::take(queue, bytes)?;
        let _turn = Turn::take();
        // SAFETY: the context is alive, no host memory is involved, and the buffer is new.
        let memory = unsafe {
            queue
                .retrying(|| {
                    create_buffer(queue.context(), CL_MEM_READ_WRITE, bytes, ptr::null_mut())
                })
                .map(|memory| Handle::new(memory, release_mem_object))
        };
        match memory {
            Ok(memory) => Ok(Self { memory, share }),
            Err(
                code @ (CL_MEM_OBJECT_ALLOCATION_FAILURE
                | CL_OUT_OF_HOST_MEMORY
                | CL_OUT_OF_RESOURCES
                | CL_INVALID_BUFFER_SIZE),
            ) => Err(queue.out_of_memory(bytes, ClError(code))),
            Err(code) => Err(queue.failure("allocate a buffer", code)),
        }
    }

    pub(crate) fn raw(&self) -> cl_mem {
        self.memory.raw()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.share.bytes
    }

    fn failure(&self, action: &str, code: cl_int) -> Error {
        self.share.queue.command_failure(action, code, self.bytes())
    }

    /// # Safety
    /// The range lies inside the buffer, and `from` stays as it is until the copy is done.
    pub(crate) unsafe fn write(
        &self,
        blocking: cl_bool,
        offset: usize,
        from: *const u8,
        bytes: usize,
    ) -> Result<()> {
        let (memory, from, none) = (self.raw(), from.cast(), ptr::null());
        // SAFETY: the caller promises that both ranges are valid, and the call returns a new event.
        unsafe {
            self.share.queue.timed(|queue| {
                enqueue_write_buffer(queue, memory, blocking, offset, bytes, from, 0, none)
            })
        }
        .map(|event| self.share.queue.record(event, "copy from the host"))
        .map_err(|code| self.failure("copy from the host", code))
    }

    /// # Safety
    /// The range lies inside the buffer, and nothing else uses `to` until the copy is done.
    pub(crate) unsafe fn read(
        &self,
        blocking: cl_bool,
        offset: usize,
        to: *mut u8,
        bytes: usize,
    ) -> Result<()> {
        let (memory, to, none) = (self.raw(), to.cast(), ptr::null());
        // SAFETY: the caller promises that both ranges are valid, and the call returns a new event.
        unsafe {
            self.share.queue.timed(|queue| {
                enqueue_read_buffer(queue, memory, blocking, offset, bytes, to, 0, none)
            })
        }
        .and_then(|event| {
            if blocking == CL_BLOCKING {
                return event.synchronize();
            }
            self.share.queue.unmarked_downloads().push(event);
            Ok(())
        })
        .map_err(|code| self.failure("copy to the host", code))
    }
}

impl Buffer for OpenClBuffer {
    unsafe fn upload(&self, offset: usize, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller promises that both ranges are valid, and the copy blocks until it has
        // read `from`.
        unsafe { self.write(CL_BLOCKING, offset, from, bytes) }
    }

    unsafe fn download(&self, offset: usize, to: *mut u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller promises that both ranges are valid, and the copy blocks until it has
        // written `to`.
        unsafe { self.read(CL_BLOCKING, offset, to, bytes) }
    }

    fn journal(&self) -> Option<&Arc<Journal>> {
        Some(&self.share.queue.journal)
    }
}
