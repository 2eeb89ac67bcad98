//! A queued command: its outcome, and its time on the device.

use std::sync::Arc;
use std::time::Duration;

use opencl3::error_codes::ClError;
use opencl3::event::{
    CL_COMPLETE, CL_EVENT_COMMAND_EXECUTION_STATUS, CL_PROFILING_COMMAND_END,
    CL_PROFILING_COMMAND_START, get_event_info, get_event_profiling_info, release_event,
    wait_for_events,
};
use opencl3::types::{cl_event, cl_int};
use skel_runtime::driver::Command;
use skel_runtime::profile::Timer;
use skel_runtime::{Error, ErrorKind};

use crate::handle::Handle;
use crate::turn::Turn;

#[derive(Clone)]
pub(crate) struct Event(Arc<Handle>);

impl Event {
    /// # Safety
    /// The caller gives up one reference to `event`.
    pub(crate) unsafe fn new(event: cl_event) -> Self {
        // SAFETY: by the caller's promise.
        Self(Arc::new(unsafe { Handle::new(event, release_event) }))
    }

    /// The command's outcome, if it has ended. One that has failed has an error code as its status.
    fn poll(&self) -> Option<Result<(), cl_int>> {
        let _turn = Turn::take();
        match get_event_info(self.0.raw(), CL_EVENT_COMMAND_EXECUTION_STATUS).map(cl_int::from) {
            Ok(CL_COMPLETE) => Some(Ok(())),
            Ok(1..) => None,
            Ok(code) | Err(code) => Some(Err(code)),
        }
    }

    /// The command's outcome. It waits unless the command has ended.
    pub(crate) fn synchronize(&self) -> Result<(), cl_int> {
        let _turn = Turn::take();
        self.poll().unwrap_or_else(|| {
            let waited = wait_for_events(&[self.0.raw()]);
            self.poll().unwrap_or(waited)
        })
    }
}

impl Timer for Event {
    fn is_done(&self) -> bool {
        self.poll().is_some()
    }

    fn duration(&self) -> Option<Duration> {
        let _turn = Turn::take();
        self.synchronize().ok()?;
        let clock = |name| get_event_profiling_info(self.0.raw(), name).map(u64::from);
        let start = clock(CL_PROFILING_COMMAND_START).ok()?;
        let end = clock(CL_PROFILING_COMMAND_END).ok()?;
        end.checked_sub(start).map(Duration::from_nanos)
    }
}

/// A command that writes device memory, as the journal keeps it.
pub(crate) struct Write {
    pub(crate) event: Event,
    pub(crate) device: Arc<str>,
    /// What the device could not do, if the command fails.
    pub(crate) action: &'static str,
}

impl Write {
    /// The error is never `OutOfMemory`, which promises that nothing has changed.
    fn describe(&self, outcome: Result<(), cl_int>) -> skel_runtime::Result<()> {
        outcome.map_err(|code| failure(&self.device, self.action, code))
    }
}

impl Command for Write {
    fn poll(&self) -> Option<skel_runtime::Result<()>> {
        self.event.poll().map(|outcome| self.describe(outcome))
    }

    fn wait(&self) -> skel_runtime::Result<()> {
        self.describe(self.event.synchronize())
    }
}

pub(crate) fn failure(device: &str, action: &str, code: cl_int) -> Error {
    let cause = ClError(code);
    let message = format!("OpenCL device {device} could not {action}: {cause} ({code})");
    Error::new(ErrorKind::Device, message)
}
