//! A device's context and its one in-order queue, which its buffers share.
//!
//! A command that fails while it runs may say so only in its own event: `clFinish`, markers and
//! blocking copies after it all succeed. So every command's event is checked. The events of
//! launches and uploads go to the journal, and a download's is checked before its bytes are used.

use std::fmt::Display;
use std::ptr;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use opencl3::command_queue::{
    CL_QUEUE_PROFILING_ENABLE, create_command_queue, finish, flush, release_command_queue,
};
use opencl3::context::context::{CL_CONTEXT_PLATFORM, create_context, release_context};
use opencl3::device::Device;
use opencl3::error_codes::{CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_HOST_MEMORY, ClError};
use opencl3::types::{cl_command_queue, cl_context, cl_context_properties, cl_event, cl_int};
use skel_runtime::driver::Journal;
use skel_runtime::{Error, ErrorKind, Result, profile};

use crate::event::{Event, Write, failure};
use crate::handle::Handle;
use crate::turn::Turn;

pub(crate) struct Queue {
    pub(crate) journal: Arc<Journal>,
    unmarked_downloads: Mutex<Vec<Event>>,
    queue: Handle,
    context: Handle,
    /// The device's name, for messages.
    pub(crate) name: Arc<str>,
    /// The device's memory in bytes.
    pub(crate) capacity: u64,
    /// The size of its largest possible buffer.
    pub(crate) largest_buffer: u64,
    /// The bytes that live buffers hold.
    pub(crate) allocated: AtomicU64,
}

impl Queue {
    pub(crate) fn new(device: Device) -> Result<Self, ClError> {
        let _turn = Turn::take();
        let platform = device.platform()? as cl_context_properties;
        let properties = [CL_CONTEXT_PLATFORM, platform, 0];
        let context = create_context(&[device.id()], properties.as_ptr(), None, ptr::null_mut())?;
        // SAFETY: the context is new.
        let context = unsafe { Handle::new(context, release_context) };
        // A profile may begin at any time, and timing cannot be switched on later.
        // SAFETY: the device is the context's, and the queue is new.
        let queue = unsafe {
            let queue =
                create_command_queue(context.raw(), device.id(), CL_QUEUE_PROFILING_ENABLE)?;
            Handle::new(queue, release_command_queue)
        };
        Ok(Self {
            journal: Arc::default(),
            unmarked_downloads: Mutex::default(),
            queue,
            context,
            name: device.name()?.trim().into(),
            capacity: device.global_mem_size()?,
            largest_buffer: device.max_mem_alloc_size()?,
            allocated: AtomicU64::new(0),
        })
    }

    pub(crate) fn context(&self) -> cl_context {
        self.context.raw()
    }

    /// The downloads that were queued after the last marker.
    pub(crate) fn unmarked_downloads(&self) -> MutexGuard<'_, Vec<Event>> {
        (self.unmarked_downloads.lock()).unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs a call that queues a launch.
    ///
    /// # Safety
    /// `command` returns a new event.
    pub(crate) unsafe fn enqueue(
        &self,
        command: impl Fn(cl_command_queue) -> Result<cl_event, cl_int>,
    ) -> Result<(), cl_int> {
        // SAFETY: the caller gives the same promise.
        unsafe { self.timed(command) }.map(|event| self.record(event, "finish a launch"))
    }

    /// Has the journal watch a command that writes device memory.
    pub(crate) fn record(&self, event: Event, action: &'static str) {
        self.journal.record(Write {
            event,
            device: Arc::clone(&self.name),
            action,
        });
    }

    /// Runs a call that queues a command, and times the command if a profile wants that.
    ///
    /// # Safety
    /// `command` returns a new event.
    pub(crate) unsafe fn timed(
        &self,
        command: impl Fn(cl_command_queue) -> Result<cl_event, cl_int>,
    ) -> Result<Event, cl_int> {
        // SAFETY: the caller gives the same promise.
        let event = unsafe { self.submit(command) }?;
        if profile::wants_timer() {
            profile::attach(event.clone());
        }
        Ok(event)
    }

    /// Runs a call that queues a command, and has the device start on it.
    ///
    /// # Safety
    /// `command` returns a new event.
    pub(crate) unsafe fn submit(
        &self,
        mut command: impl FnMut(cl_command_queue) -> Result<cl_event, cl_int>,
    ) -> Result<Event, cl_int> {
        let _turn = Turn::take();
        let event = self.retrying(|| command(self.queue.raw()))?;
        // The command is queued, so this must not fail. A lasting failure shows in the next call.
        let _ = flush(self.queue.raw());
        // SAFETY: nobody else has the event.
        Ok(unsafe { Event::new(event) })
    }

    /// Runs a call that may allocate. The driver frees a dropped buffer only when
    /// its launches have finished, so a full device gets a second try after them.
    pub(crate) fn retrying<T>(
        &self,
        mut call: impl FnMut() -> Result<T, cl_int>,
    ) -> Result<T, cl_int> {
        match call() {
            Err(CL_MEM_OBJECT_ALLOCATION_FAILURE) => finish(self.queue.raw()).and_then(|()| call()),
            outcome => outcome,
        }
    }

    pub(crate) fn wait(&self) -> Result<()> {
        let _turn = Turn::take();
        finish(self.queue.raw()).map_err(|code| self.failure("finish its work", code))
    }

    /// The error for a driver call that was to do `action`.
    pub(crate) fn failure(&self, action: &str, code: cl_int) -> Error {
        failure(&self.name, action, code)
    }

    /// The error for a command whose buffers hold `bytes` bytes. A driver may allocate them
    /// only now. `CL_OUT_OF_RESOURCES` is no sign of that, since it also reports crashed kernels.
    pub(crate) fn command_failure(&self, action: &str, code: cl_int, bytes: usize) -> Error {
        match code {
            CL_MEM_OBJECT_ALLOCATION_FAILURE | CL_OUT_OF_HOST_MEMORY => {
                self.out_of_memory(bytes, ClError(code))
            }
            _ => self.failure(action, code),
        }
    }

    pub(crate) fn out_of_memory(&self, bytes: usize, cause: impl Display) -> Error {
        let name = &self.name;
        let message =
            format!("OpenCL device {name} is out of memory: no room for {bytes} bytes ({cause})");
        Error::new(ErrorKind::OutOfMemory, message)
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        let _ = self.wait();
    }
}
