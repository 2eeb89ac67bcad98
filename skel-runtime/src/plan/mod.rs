//! What a terminal call hands a backend: passes with no type parameters.

mod accelerator;
mod pass;
mod runner;
mod sizes;

use std::ops::Range;

pub use accelerator::{Accelerator, Readiness};
pub use pass::{Action, Pass, Reduce};
pub use runner::{Resources, Runner};
pub use sizes::{LANES, Mode, Sizes};

use crate::Result;
use crate::profile::{Clock, EventKind, Span};

/// A backend.
pub trait Executor: Send + Sync {
    /// Runs some items of a pass, with their global indices. `items` is not empty.
    ///
    /// # Safety
    /// `items` comes from [`Pass::all`] or [`Pass::items`] of this pass. If the pass is a
    /// reduction, `items` may also be any node of its tree.
    unsafe fn run(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()>;

    /// Runs a whole plan. A backend that looks across passes replaces this.
    fn execute(&self, plan: Plan<'_>) -> Result<()> {
        let resources = self.resources();
        let clock = resources
            .own_threads()
            .map_or(Clock::Device, |_| Clock::Host);
        let each = |pass: &Pass<'_>| {
            let span = Span::begin(clock);
            let outcome = match pass.all() {
                items if items.is_empty() => Ok(()),
                // SAFETY: these are the pass's own items.
                items => unsafe { self.run(pass, items) }.inspect_err(|error| pass.fail(error)),
            };
            if let Some(span) = span {
                span.record(EventKind::Launch, None, &|| pass.bytes());
            }
            outcome
        };
        plan(Runner::new(&each, resources).on(self.device()))
    }

    /// Takes `steps` steps, each of which does the work of `step`, by way of `advance`. `None`
    /// means that the caller should run the steps one by one, as ordinary plans.
    fn repeat(&self, _step: Plan<'_>, _steps: usize, _advance: Advance<'_>) -> Option<Result<()>> {
        None
    }

    /// The number of the backend's threads, if it runs all passes as CPU code in this process.
    fn host_threads(&self) -> Option<usize> {
        None
    }

    fn resources(&self) -> Resources {
        Resources {
            host_threads: self.host_threads(),
            ..Resources::default()
        }
    }

    /// The hardware, for people to read.
    fn description(&self) -> String;

    /// The backend's device, if it runs all passes on one device.
    fn device(&self) -> Option<&dyn Accelerator> {
        None
    }

    /// Whether kernels may compute in `f64`.
    fn has_f64(&self) -> bool {
        self.device().is_none_or(|device| device.info().has_f64)
    }

    /// Waits for queued work, and reports a fault of this thread's that no read has reported.
    fn wait(&self) -> Result<()> {
        Ok(())
    }
}

/// A list of passes, which lives on the stack: it hands each in turn to the runner.
pub type Plan<'a> = &'a dyn Fn(Runner<'_>) -> Result<()>;

/// Takes some steps of an iteration on a backend.
pub type Advance<'a> = &'a dyn Fn(&dyn Executor, usize) -> Result<()>;
