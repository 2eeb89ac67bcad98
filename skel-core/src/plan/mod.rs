//! What a terminal call hands a backend: passes with no type parameters.

mod accelerator;
mod description;
mod operand;
mod pass;
mod sizes;

use std::ops::Range;

pub use accelerator::{Accelerator, Readiness};
pub use description::{Description, Node, Part, Target};
pub use operand::{Footprint, Operand, Visit};
pub use pass::{Action, DeviceCode, Mode, Pass, Reduce, Threads};
pub use sizes::{KernelCode, Sizes};

use crate::Result;
use crate::profile::{Clock, EventKind, Span};
use crate::split::Cluster;

/// A reduction's leaves are this many consecutive items. They join in a binary
/// tree that is aligned on powers of two, so the tree depends on the length alone.
pub(crate) const LEAF: usize = 4096;

/// In a commutative leaf, item `i` joins accumulator `i % ACCUMULATORS`. Then the
/// upper half of the accumulators joins the lower, until one is left.
pub(crate) const ACCUMULATORS: usize = 128;

/// An ordered leaf folds runs of this many items from the left, and joins neighbours.
pub(crate) const RUN: usize = 16;

/// How many partial results of a reduction a group of device threads joins: the runs of a leaf.
pub(crate) const FAN_IN: usize = LEAF / RUN;

/// A group keeps its partial results in shared memory if they have at most so many bytes each.
pub(crate) const LARGEST_SHARED: usize = 64;

/// A backend.
pub trait Executor: Send + Sync {
    /// Runs some items of a pass, with their global indices. They are not none.
    ///
    /// # Safety
    /// `items` comes from [`Pass::all`] or [`Pass::items`] of this pass. If the pass is a
    /// reduction, they may also be any node of its tree.
    unsafe fn run(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()>;

    /// Runs a whole plan. A backend that looks across passes replaces this.
    fn execute(&self, plan: Plan<'_>) -> Result<()> {
        let shaping = self.shaping();
        let is_on_host = shaping.room.is_none();
        let clock = shaping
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
        plan(Runner::new(&each, shaping))
    }

    /// Takes `steps` steps, each of which does the work of `step`, by way of `advance`. It gives
    /// `None` if it takes them one by one, as any other plans.
    fn repeat(&self, _step: Plan<'_>, _steps: usize, _advance: Advance<'_>) -> Option<Result<()>> {
        None
    }

    /// The number of its threads, if it runs all passes as CPU code in this process.
    fn host_threads(&self) -> Option<usize> {
        None
    }

    fn shaping(&self) -> Shaping {
        Shaping {
            host_threads: self.host_threads(),
            room: None,
        }
    }

    /// The hardware, for people to read.
    fn description(&self) -> String;

    /// The device, if it runs all passes on one.
    fn device(&self) -> Option<&dyn Accelerator> {
        None
    }

    /// The ranks, if it shares its passes among them.
    fn cluster(&self) -> Option<&Cluster> {
        None
    }

    /// Whether kernels may compute in `f64`.
    fn has_f64(&self) -> bool {
        self.device().is_none_or(|device| device.info().has_f64)
    }

    /// Waits for queued work, and reports a fault of this thread's that no read has.
    fn wait(&self) -> Result<()> {
        Ok(())
    }
}

/// A list of passes, which lives on the stack: it hands each in turn to the runner.
pub type Plan<'a> = &'a dyn Fn(Runner<'_>) -> Result<()>;

/// Takes some steps of an iteration on a backend.
pub type Advance<'a> = &'a dyn Fn(&dyn Executor, usize) -> Result<()>;

/// What a plan's passes depend on. The default gives passes that any backend can run.
#[derive(Clone, Copy, Default)]
pub struct Shaping {
    /// The threads of a process, if all passes run as CPU code.
    pub host_threads: Option<usize>,
    /// If a pass may be run in strips, the bytes up to which it is not.
    pub room: Option<usize>,
}

/// Takes the passes of a plan, and knows what shapes them.
#[derive(Clone, Copy)]
pub struct Runner<'a> {
    each: &'a dyn Fn(&Pass<'_>) -> Result<()>,
    /// As in [`Shaping`].
    pub(crate) host_threads: Option<usize>,
    pub(crate) room: Option<usize>,
    /// Whether the pass that is being prepared asks for its items in ascending
    /// order. A stencil fuses with its input only then.
    pub(crate) in_order: bool,
}

impl<'a> Runner<'a> {
    pub fn new(each: &'a dyn Fn(&Pass<'_>) -> Result<()>, shaping: Shaping) -> Self {
        Self {
            each,
            host_threads: shaping.host_threads,
            room: shaping.room,
            in_order: true,
        }
    }

    pub fn run(self, pass: &Pass<'_>) -> Result<()> {
        (self.each)(pass)
    }

    /// For preparing a new pass, which reads its items in order or not.
    pub(crate) fn reading(self, in_order: bool) -> Self {
        Self { in_order, ..self }
    }
}
