//! Points in the stream, and the time between two of them.

use std::ffi::c_uint;
use std::sync::Arc;
use std::time::Duration;

use skel_gpu::Mark;
use skel_runtime::profile::{self, Timer};

use crate::driver::{Driver, EVENT_DEFAULT, EVENT_DISABLE_TIMING, NOT_READY};
use crate::ffi::{Handle, Status, output};
use crate::queue::Queue;

pub(crate) struct Event {
    raw: Handle,
    queue: Arc<Queue>,
}

// SAFETY: an event may be used on any thread that has entered its queue.
unsafe impl Send for Event {}
// SAFETY: as for `Send`; the driver does its own locking of an event.
unsafe impl Sync for Event {}

impl Event {
    fn new(queue: &Arc<Queue>, flags: c_uint) -> Result<Self, Status> {
        // SAFETY: the context is current.
        let raw =
            queue.enter(|driver, _| output(|raw| unsafe { driver.cuEventCreate(raw, flags) }))?;
        let queue = Arc::clone(queue);
        Ok(Self { raw, queue })
    }

    /// An untimed event at the end of the stream.
    pub(crate) fn mark(queue: &Arc<Queue>) -> Result<Self, Status> {
        let event = Self::new(queue, EVENT_DISABLE_TIMING)?;
        event.record().map(|()| event)
    }

    /// An untimed event at the end of any stream of the queue's context.
    ///
    /// # Safety
    /// The stream is alive.
    pub(crate) unsafe fn mark_in(queue: &Arc<Queue>, stream: Handle) -> Result<Self, Status> {
        let event = Self::new(queue, EVENT_DISABLE_TIMING)?;
        // SAFETY: the event and the stream are alive.
        queue.enter(|driver, _| unsafe { driver.cuEventRecord(event.raw, stream) }.result())?;
        Ok(event)
    }

    /// Makes the later work of a stream wait for the event.
    ///
    /// # Safety
    /// The stream is alive.
    pub(crate) unsafe fn delay(&self, stream: Handle) -> Result<(), Status> {
        // SAFETY: the event and the stream are alive.
        (self.queue)
            .enter(|driver, _| unsafe { driver.cuStreamWaitEvent(stream, self.raw, 0) }.result())
    }

    /// Puts the event at the end of the stream.
    fn record(&self) -> Result<(), Status> {
        // SAFETY: the event and the stream are alive, and of the current context.
        (self.queue)
            .enter(|driver, stream| unsafe { driver.cuEventRecord(self.raw, stream) }.result())
    }

    fn synchronize(&self) -> Result<(), Status> {
        // SAFETY: the event is alive.
        (self.queue).enter(|driver, _| unsafe { driver.cuEventSynchronize(self.raw) }.result())
    }
}

impl Mark for Event {
    fn wait(&self) -> skel_runtime::Result<()> {
        self.synchronize()
            .map_err(|status| self.queue.failure("finish a copy", status))
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: this is the event's last use. The driver keeps it until the stream has passed it.
        _ = (self.queue).enter(|driver, _| unsafe { driver.cuEventDestroy_v2(self.raw) }.result());
    }
}

/// The events before and after a command.
struct Interval(Event, Event);

impl Timer for Interval {
    fn is_done(&self) -> bool {
        let Event { raw, queue } = &self.1;
        // SAFETY: the event is alive.
        queue.enter(|driver, _| unsafe { driver.cuEventQuery(*raw) }.result()) != Err(NOT_READY)
    }

    fn duration(&self) -> Option<Duration> {
        let Self(start, end) = self;
        let milliseconds = end.queue.enter(|driver, _| {
            end.synchronize()?;
            // SAFETY: both events are alive.
            output(|time| unsafe { driver.cuEventElapsedTime(time, start.raw, end.raw) })
        });
        Duration::try_from_secs_f64(f64::from(milliseconds.ok()?) / 1e3).ok()
    }
}

/// Runs a call that queues a command in a stream, and times the command if a profile wants that.
pub(crate) fn timed(
    queue: &Arc<Queue>,
    command: impl FnOnce(&Driver, Handle) -> Result<(), Status>,
) -> Result<(), Status> {
    if !profile::wants_timer() {
        return queue.enter(command);
    }
    let event = || Event::new(queue, EVENT_DEFAULT);
    let interval = Interval(event()?, event()?);
    interval.0.record()?;
    queue.enter(command)?;
    // The command is queued, so this must not fail now. A lasting failure shows in the next call.
    if interval.1.record().is_ok() {
        profile::attach(interval);
    }
    Ok(())
}
