//! Host memory that the driver allocates. OpenCL has no call that pins memory; a mapped
//! buffer with `CL_MEM_ALLOC_HOST_PTR` is the usual way to ask for it.

use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;

use opencl3::command_queue::{enqueue_map_buffer, enqueue_unmap_mem_object};
use opencl3::memory::{
    CL_MAP_READ, CL_MAP_WRITE, CL_MEM_ALLOC_HOST_PTR, CL_MEM_READ_WRITE, create_buffer,
    release_mem_object,
};
use opencl3::types::{CL_BLOCKING, cl_int};
use skel_gpu::Pinned;

use crate::handle::Handle;
use crate::queue::Queue;
use crate::turn::Turn;

pub(crate) struct PinnedMemory {
    start: *mut c_void,
    memory: Handle,
    queue: Arc<Queue>,
}

// SAFETY: a mapping belongs to no thread.
unsafe impl Send for PinnedMemory {}

impl PinnedMemory {
    pub(crate) fn new(queue: &Arc<Queue>, bytes: usize) -> Result<Self, cl_int> {
        let _turn = Turn::take();
        let flags = CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR;
        // SAFETY: the context is alive, no memory of ours is involved, and the buffer is new.
        let memory = unsafe {
            let memory = create_buffer(queue.context(), flags, bytes, ptr::null_mut())?;
            Handle::new(memory, release_mem_object)
        };
        let (mut start, access) = (ptr::null_mut(), CL_MAP_READ | CL_MAP_WRITE);
        // SAFETY: the range is the whole buffer, and the call returns a new event.
        unsafe {
            queue.submit(|queue| {
                let (memory, events) = (memory.raw(), ptr::null());
                enqueue_map_buffer(
                    queue,
                    memory,
                    CL_BLOCKING,
                    access,
                    0,
                    bytes,
                    &mut start,
                    0,
                    events,
                )
            })
        }?
        .synchronize()?;
        let queue = Arc::clone(queue);
        Ok(Self {
            start,
            memory,
            queue,
        })
    }
}

impl Pinned for PinnedMemory {
    fn start(&self) -> *mut u8 {
        self.start.cast()
    }
}

impl Drop for PinnedMemory {
    fn drop(&mut self) {
        let (memory, start) = (self.memory.raw(), self.start);
        // SAFETY: `start` is this buffer's mapping, the queue unmaps it after the copies that
        // use it, and the call returns a new event.
        let unmapped = unsafe {
            (self.queue)
                .submit(|queue| enqueue_unmap_mem_object(queue, memory, start, 0, ptr::null()))
        };
        let _ = unmapped.and_then(|event| event.synchronize());
    }
}
