//! What a backend that is made of other backends needs from one that has a device.

use std::any::Any;
use std::ops::Range;

use super::Pass;
use crate::Result;
use crate::driver::DeviceInfo;
use crate::op::Op;
use crate::storage::Memory;

/// How much is left to do before a device can launch a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Readiness {
    Loaded,
    /// The program is in the disk cache.
    Cached,
    Uncompiled,
}

/// A backend with memory, programs and a queue of its own.
pub trait Accelerator: Memory + Sync {
    fn info(&self) -> &DeviceInfo;

    /// Whether it runs an operation that a plan could do without: a map whose stencils are fused
    /// with their inputs, or one that [is offered](crate::op::OpKind::is_offered).
    fn accepts(&self, _op: &Op<'_>) -> bool {
        false
    }

    /// Compiles nothing. It is an error if the device cannot run the pass.
    fn readiness(&self, pass: &Pass<'_>) -> Result<Readiness>;

    /// Compiles or loads the pass's program, unless that has been done.
    fn load_program(&self, pass: &Pass<'_>) -> Result<()>;

    /// Does every step that can fail before the launch of `items`, such as copying halos.
    fn prepare_launch(&self, pass: &Pass<'_>, _items: Range<usize>) -> Result<()> {
        self.load_program(pass)
    }

    /// Waits for queued work, and says whether all is well. A fault is still reported later.
    fn drain(&self) -> bool;

    /// The backend itself, for calls that only its driver has.
    fn as_any(&self) -> Option<&dyn Any> {
        None
    }
}
