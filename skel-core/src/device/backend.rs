//! A device as a backend. A pass runs on it in one piece if it fits, and is streamed if not.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::budget::Budget;
use super::executor::DeviceExecutor;
use super::stream::Streamer;
use super::{Accelerator, Buffer, Device, DeviceInfo, Readiness};
use crate::container::{Memory, Storage};
use crate::plan::{Executor, Pass, Shaping};
use crate::split::run_timed;
use crate::{ErrorKind, Result};

/// A pass of so many bytes is streamed also if the driver finds no room that the budget has.
const WORTH_A_SECOND_TRY: usize = 64 << 20;

pub struct DeviceBackend<D: Device> {
    main: DeviceExecutor<D>,
    streamer: Streamer<D>,
    budget: Arc<Budget>,
    host: &'static dyn Executor,
}

impl<D: Device> DeviceBackend<D> {
    /// `open` gives the device, with a new queue each time. `name` is the backend's, for profiles.
    /// `host` runs what cannot be streamed.
    pub fn new(
        open: impl Fn() -> Result<D> + Send + Sync + 'static,
        name: &'static str,
        budget: Option<usize>,
        host: &'static dyn Executor,
    ) -> Result<Self> {
        let device = open()?;
        let budget = Budget::new(device.info().memory, budget);
        Ok(Self {
            main: DeviceExecutor::new(device, name, &budget, true)?,
            streamer: Streamer::new(Box::new(open), name, budget.clone(), host),
            budget,
            host,
        })
    }

    /// The bytes that running `items` in one piece would allocate.
    fn bytes_to_reserve(&self, pass: &Pass<'_>, items: &Range<usize>) -> usize {
        let slack = self.main.slack(pass, items);
        let (mut bytes, mut seen) = (0_usize, SmallVec::<[*const Storage; 8]>::new());
        (pass.operands)(items.clone(), &mut |operand| {
            if let Some((storage, used)) = operand.used()
                && (storage.is_borrowed() || !seen.contains(&std::ptr::from_ref(storage)))
                && storage.bytes_to_reserve(self, used.clone()) > 0
            {
                seen.push(storage);
                bytes = bytes
                    .saturating_add(storage.bytes_to_reserve(self, slack.around(storage, used)));
            }
        });
        bytes
    }

    fn has_room(&self, bytes: usize) -> bool {
        let in_use = self
            .budget
            .used()
            .saturating_sub(self.main.pool.idle_bytes());
        bytes == 0 || in_use.saturating_add(bytes) <= self.budget.for_residents()
    }
}

impl<D: Device> Memory for DeviceBackend<D> {
    fn id(&self) -> usize {
        self.main.id()
    }

    fn name(&self) -> &'static str {
        self.main.name()
    }

    fn allocate(&self, bytes: usize) -> Result<Arc<dyn Buffer>> {
        self.main.allocate(bytes)
    }
}

impl<D: Device> Accelerator for DeviceBackend<D> {
    fn info(&self) -> &DeviceInfo {
        self.main.device.info()
    }

    fn readiness(&self, pass: &Pass<'_>) -> Result<Readiness> {
        self.main.readiness(pass)
    }

    fn prepare(&self, pass: &Pass<'_>) -> Result<()> {
        self.main.prepare(pass)
    }

    fn stage(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()> {
        match self.has_room(self.bytes_to_reserve(pass, &items)) {
            true => self.main.stage(pass, items),
            false => self.streamer.stage(&self.main, pass, &items),
        }
    }

    fn drain(&self) -> bool {
        self.main.device.wait().is_ok() && self.main.faults.is_clear()
    }
}

impl<D: Device> Executor for DeviceBackend<D> {
    unsafe fn run(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()> {
        if pass.device.is_none() {
            // SAFETY: the caller's promise is passed on.
            return unsafe { run_timed(self.host, pass, items) };
        }
        let (bytes, mut most) = (self.bytes_to_reserve(pass, &items), usize::MAX);
        if self.has_room(bytes) {
            // SAFETY: the caller's promise is passed on.
            match unsafe { self.main.run(pass, items.clone()) } {
                Err(error)
                    if error.kind() == ErrorKind::OutOfMemory && bytes >= WORTH_A_SECOND_TRY =>
                {
                    most = bytes / 2
                }
                outcome => return outcome,
            }
        }
        // SAFETY: the caller's promise is passed on.
        unsafe { self.streamer.run(&self.main, pass, items, most) }
    }

    fn shaping(&self) -> Shaping {
        Shaping {
            host_threads: None,
            room: Some(self.budget.for_residents() / 2),
        }
    }

    fn description(&self) -> String {
        self.main.description()
    }

    fn device(&self) -> Option<&dyn Accelerator> {
        Some(self)
    }

    fn wait(&self) -> Result<()> {
        self.main.wait()
    }
}
