//! What a plan hands its passes to, and learns of the backend.

use super::{Accelerator, Action, Pass};
use crate::op::Op;
use crate::{ErrorKind, Result};

/// What a backend has to offer, which shapes a plan's passes. The default gives passes that any
/// backend can run.
#[derive(Clone, Copy, Default)]
pub struct Resources {
    /// The threads of a process, if all passes run as CPU code.
    pub host_threads: Option<usize>,
    /// The bytes that a pass can use in one piece, if a larger one is run in strips.
    pub budget: Option<usize>,
    /// The members or ranks among which passes are shared, if any.
    pub shares: usize,
}

impl Resources {
    /// The number of threads, if every pass runs whole on this host.
    #[inline]
    pub fn own_threads(self) -> Option<usize> {
        self.host_threads.filter(|_| self.budget.is_none())
    }
}

/// Takes the passes of a plan, and holds the resources that shape them.
#[derive(Clone, Copy)]
pub struct Runner<'a> {
    each: &'a dyn Fn(&Pass<'_>) -> Result<()>,
    /// As in [`Resources`].
    pub host_threads: Option<usize>,
    pub budget: Option<usize>,
    pub shares: usize,
    /// The device, if one runs all passes.
    pub device: Option<&'a dyn Accelerator>,
    /// Whether the pass that is being prepared asks for its items in ascending
    /// order. On a CPU, a stencil fuses with its input only then.
    pub in_order: bool,
    /// Whether the stencils of that pass fuse with their inputs, for a device's sake.
    pub fuses: bool,
}

impl<'a> Runner<'a> {
    #[inline]
    pub fn new(each: &'a dyn Fn(&Pass<'_>) -> Result<()>, resources: Resources) -> Self {
        Self {
            each,
            host_threads: resources.host_threads,
            budget: resources.budget,
            shares: resources.shares,
            device: None,
            in_order: true,
            fuses: false,
        }
    }

    #[inline]
    pub fn on(self, device: Option<&'a dyn Accelerator>) -> Self {
        Self { device, ..self }
    }

    #[inline]
    pub fn run(self, pass: &Pass<'_>) -> Result<()> {
        (self.each)(pass)
    }

    /// As [`Resources::own_threads`].
    #[inline]
    pub fn own_threads(self) -> Option<usize> {
        let Self {
            host_threads,
            budget,
            shares,
            ..
        } = self;
        Resources {
            host_threads,
            budget,
            shares,
        }
        .own_threads()
    }

    /// Whether a pass that uses so many bytes is run in strips.
    #[inline]
    pub fn divides(self, bytes: usize) -> bool {
        self.budget.is_some_and(|budget| bytes > budget)
    }

    /// For preparing a new pass, which reads its items in order or not.
    #[inline]
    pub fn reading(self, in_order: bool) -> Self {
        Self {
            in_order,
            fuses: false,
            ..self
        }
    }

    #[inline]
    pub fn fusing(self, fuses: bool) -> Self {
        Self { fuses, ..self }
    }

    /// A runner that runs nothing, for trying a choice out.
    pub fn idle() -> Self {
        Self::new(&|_| Ok(()), Resources::default())
    }

    /// Runs an operation that [is offered](crate::op::OpKind::is_offered), if the device accepts
    /// it and has the memory. Otherwise nothing is written, and the plan must do without.
    pub fn offer(self, op: Op<'_>, calls_per_item: usize) -> Result<bool> {
        if !self.device.is_some_and(|device| device.accepts(&op)) {
            return Ok(false);
        }
        let outcome = self.run(&Pass {
            op,
            grain: op.extent.items(),
            calls_per_item,
            action: Action::Each(&|_, _| unreachable!("an offered operation has no CPU code")),
        });
        match outcome {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => Ok(false),
            outcome => outcome.map(|()| true),
        }
    }
}
