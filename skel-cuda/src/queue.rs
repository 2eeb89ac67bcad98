//! A device's one stream, which its buffers and programs share.

use std::ffi::c_int;
use std::fmt::Display;

use skel_runtime::{Error, ErrorKind, Result};

use crate::context::Context;
use crate::driver::{
    Attribute, Driver, LAUNCH_TIMEOUT, NOT_READY, OUT_OF_MEMORY, STREAM_NON_BLOCKING,
};
use crate::ffi::{Handle, Status, output};
use crate::libraries::Cuda;

pub(crate) struct Queue {
    stream: Handle,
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
// SAFETY: as for `Send`; the driver does its own locking of both.
unsafe impl Sync for Queue {}

/// Tells the user what has happened to a context that `status` has ended, and what to do.
pub(crate) fn loss(driver: &Driver, status: Status) -> String {
    let timeout = match status {
        LAUNCH_TIMEOUT => ", as a launch ran for longer than the system's watchdog allows",
        _ => "",
    };
    format!(
        "{} has ended its context{timeout}. Items that only the device held are lost. \
         Go on with another backend, or restart the program to use CUDA again",
        driver.spell(status)
    )
}

impl Queue {
    /// `device` is the driver's number for the device of this `index`.
    pub(crate) fn new(cuda: &'static Cuda, index: usize, device: c_int) -> Result<Self, Status> {
        let driver = &cuda.driver;
        let name = driver.device_name(device)?;
        let pools = driver.attribute(device, Attribute::MemoryPoolsSupported)?;
        let units = driver.attribute(device, Attribute::MultiprocessorCount)?;
        let context = Context::retain(cuda, index, device)?;
        // SAFETY: the context is current.
        let create = |stream| unsafe { driver.cuStreamCreate(stream, STREAM_NON_BLOCKING) };
        Ok(Self {
            stream: context.enter(|| output(create))?,
            context,
            name,
            multiprocessors: units.unsigned_abs() as usize,
            has_memory_pools: pools != 0,
        })
    }

    /// Gives `calls` the driver and the stream, with the context current. All use of the
    /// driver is in here, as the thread may have no context or that of other code.
    pub(crate) fn enter<T>(
        &self,
        calls: impl FnOnce(&Driver, Handle) -> Result<T, Status>,
    ) -> Result<T, Status> {
        let Context { driver, loss, .. } = self.context;
        self.context.enter(|| {
            calls(driver, self.stream).inspect_err(|&status| {
                // An error that the stream repeats has ended the context, whatever its number.
                // SAFETY: the stream is alive and its context is current.
                let repeats = || unsafe { driver.cuStreamQuery(self.stream) } == status;
                if ![NOT_READY, OUT_OF_MEMORY].contains(&status) && repeats() {
                    _ = loss.set(status);
                }
            })
        })
    }

    /// Waits for all queued work.
    pub(crate) fn wait(&self) -> Result<(), Status> {
        // SAFETY: the stream is alive and its context is current.
        self.enter(|driver, stream| unsafe { driver.cuStreamSynchronize(stream) }.result())
    }

    /// As [`wait`](Self::wait), with an error for users.
    pub(crate) fn finish(&self) -> Result<()> {
        self.wait()
            .map_err(|status| self.failure("finish its work", status))
    }

    /// The error for a driver call that was to do `action`.
    pub(crate) fn failure(&self, action: impl Display, status: Status) -> Error {
        let (name, driver) = (&self.name, self.context.driver);
        let cause = match self.context.loss.get() {
            Some(&status) => loss(driver, status),
            None if status == OUT_OF_MEMORY => {
                let message = format!("CUDA device {name} is out of memory: it could not {action}");
                return Error::new(ErrorKind::OutOfMemory, message);
            }
            None => driver.spell(status),
        };
        let message = format!("CUDA device {name} could not {action}: {cause}");
        Error::new(ErrorKind::Device, message)
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        _ = self.wait();
        let Self { context, .. } = self;
        // SAFETY: the stream is alive, and this is its last use.
        _ = context.enter(|| unsafe { context.driver.cuStreamDestroy_v2(self.stream) }.result());
    }
}
