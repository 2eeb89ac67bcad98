//! A device as a backend. A pass runs on it in one piece if it fits, and is streamed if not.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use skel_runtime::driver::{Buffer, DeviceInfo};
use skel_runtime::op::Op;
use skel_runtime::plan::{Accelerator, Executor, Pass, Readiness, Resources};
use skel_runtime::storage::{Memory, Storage};
use skel_runtime::strips::run_timed;
use skel_runtime::{ErrorKind, Result};
use smallvec::SmallVec;

use crate::Device;
use crate::budget::Budget;
use crate::executor::DeviceExecutor;
use crate::stream::Streamer;

pub struct DeviceBackend<D: Device> {
    pub(crate) main: DeviceExecutor<D>,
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
        let budget = Budget::new(device.info(), budget);
        Ok(Self {
            main: DeviceExecutor::new(device, name, &budget, true)?,
            streamer: Streamer::new(Box::new(open), name, budget.clone(), host),
            budget,
            host,
        })
    }

    /// Tries `whole` if the buffers of `items` fit in the budget and the device's largest buffer.
    /// Only the driver knows whether other processes have left memory for them. If not, or if they
    /// do not fit, `streamed` gets a bound on the bytes that it should take.
    fn whole_or_streamed(
        &self,
        pass: &Pass<'_>,
        items: &Range<usize>,
        whole: impl FnOnce() -> Result<()>,
        streamed: impl FnOnce(usize) -> Result<()>,
    ) -> Result<()> {
        let Some(bytes) = self.bytes_to_reserve(&pass.op, items) else {
            return streamed(usize::MAX);
        };
        match whole() {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => match bytes {
                0 => streamed(usize::MAX),
                _ => streamed(bytes / 2),
            },
            outcome => outcome,
        }
    }

    /// The bytes that running `items` in one piece would allocate. `None` if they do not fit in the
    /// budget, or in the device's largest buffer.
    fn bytes_to_reserve(&self, op: &Op<'_>, items: &Range<usize>) -> Option<usize> {
        let (slack, mut seen) = (
            self.main.slack(op, items),
            SmallVec::<[*const Storage; 8]>::new(),
        );
        let (mut total, mut largest) = (0_usize, 0);
        op.visit(items.clone(), &mut |operand| {
            if let Some((storage, used)) = operand.used()
                && (storage.is_borrowed() || !seen.contains(&std::ptr::from_ref(storage)))
                && storage.bytes_to_reserve(self, used.clone()) > 0
            {
                seen.push(storage);
                let bytes = storage.bytes_to_reserve(self, slack.around(storage, used));
                (total, largest) = (total.saturating_add(bytes), largest.max(bytes));
            }
        });
        (largest <= self.budget.largest_buffer && self.fits_in_budget(total)).then_some(total)
    }

    fn fits_in_budget(&self, bytes: usize) -> bool {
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

    fn accepts(&self, op: &Op<'_>) -> bool {
        self.main.accepts(op) && self.bytes_to_reserve(op, &op.all()).is_some()
    }

    fn readiness(&self, pass: &Pass<'_>) -> Result<Readiness> {
        self.main.readiness(pass)
    }

    fn load_program(&self, pass: &Pass<'_>) -> Result<()> {
        self.main.load_program(pass)
    }

    fn prepare_launch(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()> {
        self.whole_or_streamed(
            pass,
            &items,
            || self.main.prepare_launch(pass, items.clone()),
            |_| self.streamer.prepare_launch(&self.main, pass, &items),
        )
    }

    fn drain(&self) -> bool {
        self.main.device.wait().is_ok() && self.main.faults.is_clear()
    }

    fn as_any(&self) -> Option<&dyn Any> {
        Some(self)
    }
}

impl<D: Device> Executor for DeviceBackend<D> {
    unsafe fn run(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()> {
        if !pass.op.has_schedule() {
            // SAFETY: the caller's promise is passed on.
            return unsafe { run_timed(self.host, pass, items) };
        }
        if pass.op.kind.is_offered() {
            // SAFETY: as above.
            return unsafe { self.main.run(pass, items) };
        }
        self.whole_or_streamed(
            pass,
            &items,
            // SAFETY: the caller's promise is passed on.
            || unsafe { self.main.run(pass, items.clone()) },
            // SAFETY: as above.
            |most| unsafe { self.streamer.run(&self.main, pass, items.clone(), most) },
        )
    }

    fn resources(&self) -> Resources {
        Resources {
            budget: Some((self.budget.for_residents() / 2).min(self.budget.largest_buffer)),
            ..Resources::default()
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
