//! What is known of a function before any call.

use super::cost::Cost;
use super::frame::Frame;
use super::value::Value;

/// A summary includes the function's callees. Its probes read the function's inputs.
#[derive(Default)]
pub struct Summary {
    pub frame: Frame,
    pub(crate) code: Code,
    pub(super) cost: Cost,
    /// `None` if the function never returns.
    pub(super) result: Option<Value>,
}

/// The size of a function once its callees are inlined.
#[derive(Clone, Copy, Debug, Default)]
pub struct Code {
    /// Its operations, reads and branches, on all paths. A loop's body counts once.
    pub instructions: usize,
    /// Those of them that lie in `#[cold]` functions, which stay out of line.
    pub cold: usize,
    pub has_loops: bool,
}

impl Code {
    /// The instructions that each copy of the function takes.
    pub fn inlined(self) -> usize {
        self.instructions - self.cold
    }

    pub(super) fn add(&mut self, other: Self) {
        self.instructions = self.instructions.saturating_add(other.instructions);
        self.cold = self.cold.saturating_add(other.cold);
        self.has_loops |= other.has_loops;
    }
}
