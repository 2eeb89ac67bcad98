//! A queued command, and its time on the device.

use std::ptr;
use std::sync::Arc;
use std::time::Duration;

use opencl3::command_queue::enqueue_marker_with_wait_list;
use opencl3::event::{
    CL_COMPLETE, CL_EVENT_COMMAND_EXECUTION_STATUS, CL_PROFILING_COMMAND_END,
    CL_PROFILING_COMMAND_START, get_event_info, get_event_profiling_info, release_event,
    wait_for_events,
};
use opencl3::types::{cl_event, cl_int};
use skel_core::device::Mark;
use skel_core::profile::Timer;

use crate::handle::Handle;
use crate::queue::Queue;
use crate::turn::Turn;

pub(crate) struct Event(Handle);

impl Event {
    /// # Safety
    /// The caller gives up one reference to `event`.
    pub(crate) unsafe fn new(event: cl_event) -> Self {
        // SAFETY: by the caller's promise.
        Self(unsafe { Handle::new(event, release_event) })
    }

    pub(crate) fn synchronize(&self) -> Result<(), cl_int> {
        let _turn = Turn::take();
        wait_for_events(&[self.0.raw()])
    }
}

impl Timer for Event {
    /// A command that has failed has a status below `CL_COMPLETE`.
    fn is_done(&self) -> bool {
        let _turn = Turn::take();
        let status = get_event_info(self.0.raw(), CL_EVENT_COMMAND_EXECUTION_STATUS);
        !status.is_ok_and(|status| cl_int::from(status) > CL_COMPLETE)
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

/// A command that does nothing but follow all earlier ones.
pub(crate) struct Marker {
    event: Event,
    queue: Arc<Queue>,
}

impl Marker {
    pub(crate) fn new(queue: &Arc<Queue>) -> Result<Self, cl_int> {
        // SAFETY: the list of events is empty, and the call returns a new event.
        let event =
            unsafe { queue.submit(|queue| enqueue_marker_with_wait_list(queue, 0, ptr::null())) }?;
        let queue = Arc::clone(queue);
        Ok(Self { event, queue })
    }
}

impl Mark for Marker {
    fn wait(&self) -> skel_core::Result<()> {
        let failure = |code| self.queue.failure("finish a copy", code);
        self.event.synchronize().map_err(failure)
    }
}
