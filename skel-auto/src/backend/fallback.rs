//! Running a plan on a device, with the host in reserve.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use skel_runtime::plan::{Executor, Pass, Plan, Resources, Runner};
use skel_runtime::profile::Call;
use skel_runtime::{ErrorKind, Result};

use crate::candidate::Candidate;

/// Once the device is full, the host runs that pass and the rest. Earlier passes are
/// not run again, as they may have changed containers in place.
pub(super) struct Fallback<'a> {
    device: &'a Candidate,
    host: &'a Candidate,
    was_full: AtomicBool,
}

impl<'a> Fallback<'a> {
    pub(super) fn new(device: &'a Candidate, host: &'a Candidate) -> Self {
        let was_full = AtomicBool::new(false);
        Self {
            device,
            host,
            was_full,
        }
    }

    pub(super) fn was_full(&self) -> bool {
        self.was_full.load(Ordering::Relaxed)
    }
}

impl Executor for Fallback<'_> {
    unsafe fn run(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()> {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.device.executor.run(pass, items) }
    }

    fn execute(&self, plan: Plan<'_>) -> Result<()> {
        let each = |pass: &Pass<'_>| {
            let alone: Plan<'_> = &|runner| runner.run(pass);
            if !self.was_full() {
                match self.device.executor.execute(alone) {
                    Err(error) if error.kind() == ErrorKind::OutOfMemory => {}
                    outcome => return outcome,
                }
                self.was_full.store(true, Ordering::Relaxed);
            }
            let _call = Call::hand_to(self.host.name);
            self.host.executor.execute(alone)
        };
        plan(Runner::new(&each, Resources::default()))
    }

    fn description(&self) -> String {
        self.device.executor.description()
    }
}
