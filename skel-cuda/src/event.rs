//! Points in the stream, and the time between two of them.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use cudarc::driver::DriverError;
use cudarc::driver::result::event;
use cudarc::driver::sys::{self, CUevent, CUevent_flags, CUresult, CUstream};
use skel_core::device::Mark;
use skel_core::profile::{self, Timer};

use crate::queue::Queue;

type ElapsedTime = unsafe extern "C" fn(*mut f32, CUevent, CUevent) -> CUresult;

/// cudarc binds only the newer name, which drivers before 12.8 lack.
static ELAPSED_TIME: LazyLock<Option<ElapsedTime>> = LazyLock::new(|| {
    let names: [&[u8]; 2] = [b"cuEventElapsedTime_v2\0", b"cuEventElapsedTime\0"];
    // SAFETY: an event exists, so the driver is loaded, for good. Both functions have this type.
    let find = |name| unsafe {
        sys::culib()
            .get::<ElapsedTime>(name)
            .ok()
            .map(|found| *found)
    };
    names.into_iter().find_map(find)
});

pub(crate) struct Event {
    raw: CUevent,
    queue: Arc<Queue>,
}

// SAFETY: an event may be used on any thread that has entered its queue.
unsafe impl Send for Event {}
// SAFETY: as for `Send`; the driver locks it itself.
unsafe impl Sync for Event {}

impl Event {
    fn new(queue: &Arc<Queue>, flags: CUevent_flags) -> Result<Self, DriverError> {
        queue.enter()?;
        let (raw, queue) = (event::create(flags)?, Arc::clone(queue));
        Ok(Self { raw, queue })
    }

    /// An untimed event at the end of the stream.
    pub(crate) fn mark(queue: &Arc<Queue>) -> Result<Self, DriverError> {
        let event = Self::new(queue, CUevent_flags::CU_EVENT_DISABLE_TIMING)?;
        event.record().map(|()| event)
    }

    /// Puts the event at the end of the stream.
    fn record(&self) -> Result<(), DriverError> {
        // SAFETY: the event and the stream are alive, and of the current context.
        unsafe { event::record(self.raw, self.queue.enter()?) }
    }

    fn synchronize(&self) -> Result<(), DriverError> {
        self.queue.enter()?;
        // SAFETY: the event is alive.
        unsafe { event::synchronize(self.raw) }
    }
}

impl Mark for Event {
    fn wait(&self) -> skel_core::Result<()> {
        self.synchronize()
            .map_err(|error| self.queue.failure("finish a copy", error))
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: this is the event's last use. The driver keeps it until the stream has passed it.
        let _ = (self.queue.enter()).and_then(|_| unsafe { event::destroy(self.raw) });
    }
}

/// The events before and after a command.
struct Interval(Event, Event);

impl Timer for Interval {
    fn is_done(&self) -> bool {
        // SAFETY: the event is alive.
        let state = (self.1.queue.enter()).and_then(|_| unsafe { event::query(self.1.raw) });
        state != Err(DriverError(CUresult::CUDA_ERROR_NOT_READY))
    }

    fn duration(&self) -> Option<Duration> {
        self.1.synchronize().ok()?;
        let (elapsed_time, mut milliseconds) = ((*ELAPSED_TIME)?, 0.0);
        // SAFETY: both events are alive, and `milliseconds` is writable.
        let status = unsafe { elapsed_time(&mut milliseconds, self.0.raw, self.1.raw) };
        status.result().ok()?;
        Duration::try_from_secs_f64(f64::from(milliseconds) / 1e3).ok()
    }
}

/// Runs a call that queues a command, and times the command if a profile wants that.
pub(crate) fn timed(
    queue: &Arc<Queue>,
    command: impl FnOnce(CUstream) -> Result<(), DriverError>,
) -> Result<(), DriverError> {
    let stream = queue.enter()?;
    if !profile::wants_timer() {
        return command(stream);
    }
    let event = || Event::new(queue, CUevent_flags::CU_EVENT_DEFAULT);
    let interval = Interval(event()?, event()?);
    interval.0.record()?;
    command(stream)?;
    // The command is queued, so it must count as such. A lasting failure shows in the next call.
    if interval.1.record().is_ok() {
        profile::attach(interval);
    }
    Ok(())
}
