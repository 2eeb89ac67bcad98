//! What a terminal call hands a backend: passes with no type parameters.

mod accelerator;
mod pass;
mod sizes;

use std::ops::Range;

pub use accelerator::{Accelerator, Readiness};
pub use pass::{Action, Pass, Reduce};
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
        let is_on_host = resources.budget.is_none();
        let clock = resources
            .host_threads
            .filter(|_| is_on_host)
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
        plan(Runner::new(&each, resources))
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
            budget: None,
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

/// What a backend has to offer, which shapes a plan's passes. The default gives passes that any
/// backend can run.
#[derive(Clone, Copy, Default)]
pub struct Resources {
    /// The threads of a process, if all passes run as CPU code.
    pub host_threads: Option<usize>,
    /// The bytes that a pass can use in one piece, if a larger one is run in strips.
    pub budget: Option<usize>,
}

/// Takes the passes of a plan, and holds the resources that shape them.
#[derive(Clone, Copy)]
pub struct Runner<'a> {
    each: &'a dyn Fn(&Pass<'_>) -> Result<()>,
    /// As in [`Resources`].
    pub host_threads: Option<usize>,
    pub budget: Option<usize>,
    /// Whether the pass that is being prepared asks for its items in ascending
    /// order. A stencil fuses with its input only then.
    pub in_order: bool,
}

impl<'a> Runner<'a> {
    pub fn new(each: &'a dyn Fn(&Pass<'_>) -> Result<()>, resources: Resources) -> Self {
        Self {
            each,
            host_threads: resources.host_threads,
            budget: resources.budget,
            in_order: true,
        }
    }

    #[inline]
    pub fn run(self, pass: &Pass<'_>) -> Result<()> {
        (self.each)(pass)
    }

    /// For preparing a new pass, which reads its items in order or not.
    #[inline]
    pub fn reading(self, in_order: bool) -> Self {
        Self { in_order, ..self }
    }
}
