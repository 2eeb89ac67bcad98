//! How large a pass's items and variables are, and what follows for its CPU code.
//!
//! Only the compiler knows the size of a frame. The stack here is a generous multiple of the
//! values in the kernels' descriptions, which costs little, as pages that are never touched
//! take no memory.

use crate::analysis::{Frame, Summary};
use crate::op::Operand;
use crate::profile::Call;
use crate::{Error, ErrorKind, Result};

/// How many items lane code runs at once.
pub const LANES: usize = 16;

/// The largest item of a container or a chain. Passes keep hundreds of them as partial results.
const LARGEST_ITEM: usize = 16 << 10;

/// The limits for lane code. Sixteen copies of a larger item, or of more bytes of large values,
/// crowd the cache.
const LARGEST_IN_LANES: usize = 2 << 10;
const MOST_IN_LANES: usize = 128 << 10;

/// How many copies of a value compiled code may keep. A debug build keeps every one.
const SMALL_COPIES: usize = if cfg!(debug_assertions) { 16 } else { 2 };
const LARGE_COPIES: usize = 32;

/// How many items a skeleton's own code may keep.
const ITEM_COPIES: usize = 256;

/// Kernels whose large values take more bytes than this are refused.
const MOST_BYTES: usize = 64 << 20;

/// Which of its CPU code a pass runs. All give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Scalar code for any CPU.
    Baseline,
    /// Scalar code with the instructions of lane code, notably fused multiply-add.
    Scalar,
    /// Lane code.
    Lanes,
}

/// The sizes of what a pass computes with.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sizes {
    /// The largest item that the pass reads one by one or writes.
    item: usize,
    /// The pass's kernels together, with their captures among the uniform values.
    kernels: Frame,
    /// A bound on the operations of one call of each kernel, with a few for each container.
    operations: usize,
}

impl Sizes {
    #[inline]
    pub(super) fn of_item(item: usize) -> Self {
        Self {
            item,
            ..Self::default()
        }
    }

    #[inline]
    pub(super) fn add(&mut self, operand: &Operand<'_>) {
        let all = &mut self.kernels;
        match operand {
            Operand::Table(_) => {}
            Operand::Reads(storage, _)
            | Operand::Writes(storage, _)
            | Operand::Changes(storage, _) => {
                self.item = self.item.max(storage.item_size());
                self.operations = self.operations.saturating_add(1 + storage.item_size() / 4);
            }
            Operand::Value(ty, _) => all.uniform = all.uniform.saturating_add(ty.size()),
            Operand::Kernel(kernel) => {
                let Summary { frame, code, .. } = Summary::of(*kernel);
                let operations = if code.has_loops {
                    usize::MAX
                } else {
                    code.instructions
                };
                self.operations = self.operations.saturating_add(operations);
                all.small = all.small.saturating_add(frame.small);
                all.large = all.large.saturating_add(frame.large);
                all.uniform = all.uniform.saturating_add(frame.uniform);
                all.result = all.result.max(frame.result);
            }
        }
    }

    /// Refuses what no backend holds.
    #[inline]
    pub(super) fn check(self) -> Result<Self> {
        let bytes = self.kernels.large.saturating_add(self.kernels.uniform);
        match self.item.max(self.kernels.result) {
            item if item > LARGEST_ITEM => Err(refusal(item, "an item takes", LARGEST_ITEM)),
            _ if bytes > MOST_BYTES => Err(refusal(bytes, "the kernels' values take", MOST_BYTES)),
            _ => Ok(self),
        }
    }

    /// The most operations of an item that calls each kernel once. It is huge if any has a loop.
    #[inline]
    pub fn operations(self) -> usize {
        self.operations
    }

    /// Whether lane code is likely to be the faster.
    #[inline]
    pub fn suit_lanes(self) -> bool {
        self.item <= LARGEST_IN_LANES && self.kernels.large <= MOST_IN_LANES
    }

    /// The bytes of stack that the pass's code for `mode` may take. The sizes have been checked.
    #[inline]
    pub fn stack(self, mode: Mode) -> usize {
        let Self { item, kernels, .. } = self;
        let own = SMALL_COPIES * kernels.small + LARGE_COPIES * kernels.large;
        let lanes = if mode == Mode::Lanes { LANES } else { 1 };
        lanes * (own + ITEM_COPIES * item.max(kernels.result)) + LARGE_COPIES * kernels.uniform
    }
}

#[cold]
fn refusal(bytes: usize, what: &str, limit: usize) -> Error {
    let (call, limit) = (Call::location(), limit >> 10);
    let message = format!(
        "the call at {call} cannot run: {what} {bytes} bytes, and the limit is {limit} KiB; \
         keep larger data in a `Vector` or a `Matrix`"
    );
    Error::new(ErrorKind::Unsupported, message)
}
