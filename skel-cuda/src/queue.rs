//! A device's context and its one stream, which its buffers and programs share.
//!
//! These are raw handles. cudarc's owning types would track each buffer with two
//! events, which one stream does not need, and would report an error from one
//! thread's `Drop` to another thread's next call.

use std::fmt::Display;

use cudarc::driver::DriverError;
use cudarc::driver::result::stream::{self, StreamKind};
use cudarc::driver::result::{ctx, device, primary_ctx};
use cudarc::driver::sys::CUdevice_attribute::{
    CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
};
use cudarc::driver::sys::{CUcontext, CUdevice, CUresult, CUstream};
use skel_core::{Error, ErrorKind, Result};

pub(crate) struct Queue {
    stream: CUstream,
    context: Context,
    /// The device's name, for messages.
    pub(crate) name: String,
    pub(crate) multiprocessors: usize,
    /// Whether memory can be allocated and freed in the order of the stream.
    pub(crate) has_memory_pools: bool,
}

// SAFETY: a context and a stream may be used on any thread that has made the context current,
// which `enter` does.
unsafe impl Send for Queue {}
// SAFETY: as for `Send`; the driver locks them itself.
unsafe impl Sync for Queue {}

/// One reference to a device's primary context.
struct Context {
    device: CUdevice,
    raw: CUcontext,
}

impl Context {
    fn make_current(&self) -> Result<(), DriverError> {
        // SAFETY: the context is retained.
        unsafe { ctx::set_current(self.raw) }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: this gives up the reference that `Queue::new` took.
        let _ = unsafe { primary_ctx::release(self.device) };
    }
}

impl Queue {
    /// # Safety
    /// `device` comes from the driver.
    pub(crate) unsafe fn new(device: CUdevice) -> Result<Self, DriverError> {
        let name = device::get_name(device)?;
        // SAFETY: the device is valid.
        let pools =
            unsafe { device::get_attribute(device, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED) }?;
        // SAFETY: the device is valid.
        let units =
            unsafe { device::get_attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT) }?;
        // SAFETY: the device is valid.
        let raw = unsafe { primary_ctx::retain(device) }?;
        let context = Context { device, raw };
        context.make_current()?;
        Ok(Self {
            stream: stream::create(StreamKind::NonBlocking)?,
            context,
            name,
            multiprocessors: units.unsigned_abs() as usize,
            has_memory_pools: pools != 0,
        })
    }

    /// Makes the context current on this thread and returns the stream. Every use of
    /// the driver starts here, because the thread may be new or may have used another device.
    pub(crate) fn enter(&self) -> Result<CUstream, DriverError> {
        self.context.make_current()?;
        Ok(self.stream)
    }

    /// Waits for all queued work, and leaves the context current.
    pub(crate) fn wait(&self) -> Result<(), DriverError> {
        let stream = self.enter()?;
        // SAFETY: the stream is alive and its context is current.
        unsafe { stream::synchronize(stream) }
    }

    /// As [`wait`](Self::wait), with an error for users.
    pub(crate) fn finish(&self) -> Result<()> {
        self.wait()
            .map_err(|error| self.failure("finish its work", error))
    }

    /// The error for a driver call that was to do `action`.
    pub(crate) fn failure(&self, action: impl Display, error: DriverError) -> Error {
        let name = &self.name;
        match error.0 {
            CUresult::CUDA_ERROR_OUT_OF_MEMORY => Error::new(
                ErrorKind::OutOfMemory,
                format!("CUDA device {name} is out of memory: it could not {action}"),
            ),
            cause => Error::new(
                ErrorKind::Device,
                format!("CUDA device {name} could not {action}: {cause:?}"),
            ),
        }
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        let _ = self.wait();
        // SAFETY: the stream is alive, and this is its last use.
        let _ = unsafe { stream::destroy(self.stream) };
    }
}
