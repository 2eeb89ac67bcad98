//! What a terminal call hands a backend: passes with no type parameters.

use std::any::TypeId;
use std::ops::Range;

use crate::container::{Extent, Storage};
use crate::ir::{Function, Kind, Type};
use crate::window::Axis;
use crate::{Element, Result};

/// A reduction's leaves are this many consecutive items. They join in a binary
/// tree that is aligned on powers of two, so the tree depends on the length alone.
pub const LEAF: usize = 4096;

/// In a commutative leaf, item `i` joins accumulator `i % ACCUMULATORS`. Then the
/// upper half of the accumulators joins the lower, until one is left.
pub(crate) const ACCUMULATORS: usize = 128;

/// An ordered leaf folds runs of this many items from the left, and joins neighbours.
pub(crate) const RUN: usize = 16;

/// A backend.
pub trait Executor: Send + Sync {
    /// Runs some items of a pass, with their global indices. They are not none.
    ///
    /// # Safety
    /// `items` comes from [`Pass::all`] or [`Pass::items`] of this pass.
    unsafe fn run(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()>;

    /// Runs a whole plan. A backend that looks across passes replaces this.
    fn execute(&self, plan: Plan<'_>) -> Result<()> {
        plan(&mut |pass| {
            crate::profile::count(crate::profile::Counter::Launches, 1);
            match pass.all() {
                items if items.is_empty() => Ok(()),
                // SAFETY: these are the pass's own items.
                items => unsafe { self.run(pass, items) }.inspect_err(|error| pass.fail(error)),
            }
        })
    }

    /// The hardware, for people to read.
    fn description(&self) -> String;

    /// Waits for queued work, and reports a fault of this thread's that no read has.
    fn wait(&self) -> Result<()> {
        Ok(())
    }
}

/// A list of passes, which lives on the stack: it calls its argument with each in turn.
pub type Plan<'a> = &'a dyn Fn(EachPass<'_>) -> Result<()>;
pub type EachPass<'a> = &'a mut dyn FnMut(&Pass<'_>) -> Result<()>;
pub type Visit<'a> = &'a mut dyn FnMut(Operand<'_>);

/// One loop over items, with no intermediate array.
pub struct Pass<'a> {
    /// The items that the pass loops over.
    pub extent: Extent,
    pub action: Action<'a>,
    pub output: &'a Storage,
    /// Visits what the pass reads, in the order in which its description uses it.
    pub operands: &'a dyn Fn(Visit<'_>),
    /// Equal for passes whose descriptions are equal.
    pub key: TypeId,
    pub describe: &'a dyn Fn() -> Description,
    pub cpu: CpuCode<'a>,
}

/// What a pass does with its items.
#[derive(Clone, Copy)]
pub enum Action<'a> {
    /// Item `i` goes to item `i` of the output.
    Store,
    /// The items join into the output's one item.
    Reduce { commutative: bool, join: Join<'a> },
    /// Item `i` steps state `i`, and fills column `i` of the output.
    Unfold { states: &'a Storage },
}

/// Runs a range of items and writes through the pointer: to the output's item 0,
/// or for a reduction to any place that can hold its result.
///
/// Its caller has made the footprints current on the host, and the ranges of
/// concurrent calls are disjoint. It unwinds on a fault.
pub type CpuCode<'a> = &'a (dyn Fn(Range<usize>, Mode, *mut u8) + Sync);

/// Joins the second partial result into the first. Neither need be aligned.
pub type Join<'a> = &'a (dyn Fn(*mut u8, *const u8) + Sync);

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

/// Something that a pass reads.
pub enum Operand<'a> {
    Items(&'a Storage, Footprint),
    /// An element, valid while the visit lasts.
    Value(&'static Type, *const u8),
}

impl<'a> Operand<'a> {
    pub(crate) fn value<T: Element>(value: &'a T) -> Self {
        Self::Value(T::TYPE, std::ptr::from_ref(value).cast())
    }
}

/// Which items of an operand an item of the pass reads.
#[derive(Clone, Copy)]
pub enum Footprint {
    Point,
    /// Rows near its own, along this axis.
    Window(Axis),
    Whole,
}

impl Pass<'_> {
    pub fn all(&self) -> Range<usize> {
        0..self.extent.items()
    }

    /// The items that belong to a strip of rows. A reduction's leaf belongs to
    /// the strip that holds its first item, and a strip gives a node of the tree
    /// if its leaves are those of one.
    pub fn items(&self, rows: Range<usize>) -> Range<usize> {
        let unit = if let Action::Reduce { .. } = self.action {
            LEAF
        } else {
            1
        };
        let item = |row: usize| {
            (row.min(self.extent.rows()) * self.extent.cols())
                .next_multiple_of(unit)
                .min(self.extent.items())
        };
        item(rows.start)..item(rows.end)
    }

    /// The items of `storage` that `items` of the pass read.
    pub fn reads(
        &self,
        storage: &Storage,
        footprint: Footprint,
        items: &Range<usize>,
    ) -> Range<usize> {
        match footprint {
            Footprint::Point => items.clone(),
            Footprint::Whole => storage.all(),
            Footprint::Window(axis) => {
                let (width, input_width) = (self.extent.cols(), storage.extent().cols());
                let rows = axis.reach(items.start / width..items.end.div_ceil(width));
                rows.start * input_width..rows.end * input_width
            }
        }
    }

    /// The items of the output that `items` of the pass write. Part of an Unfold
    /// writes columns, which no range describes: it counts as writing all rows.
    pub fn writes(&self, items: &Range<usize>) -> Range<usize> {
        match self.action {
            Action::Store => items.clone(),
            Action::Reduce { .. } | Action::Unfold { .. } => self.output.all(),
        }
    }

    /// The items of the output that must be current beforehand, as [`Self::writes`]
    /// claims them though they are not written. Strips run in order.
    pub fn keeps(&self, items: &Range<usize>) -> Range<usize> {
        match self.action {
            Action::Unfold { .. } if items.start > 0 => self.output.all(),
            _ => 0..0,
        }
    }

    /// Notes that the pass failed.
    pub fn fail(&self, error: &crate::Error) {
        self.output.fail(error);
        if let Action::Unfold { states } = self.action {
            states.fail(error);
        }
    }
}

/// A pass's device code. Its nodes take the pass's operands in order.
pub enum Description {
    Store(Node),
    /// The items, then the initial value, then the operator's captures.
    Reduce(Node, Function),
    /// The states, then the captures.
    Unfold(Function),
}

/// How one item is computed.
pub enum Node {
    /// The item of one operand.
    Load,
    /// The item's index in a shape, which is the one operand.
    Index,
    /// A tuple of this type.
    Zip(&'static Type, Vec<Node>),
    /// An item, and one whole operand as a slice or a matrix.
    WithTable(Box<Node>, Kind),
    /// A window of this rank. Its operands are the input, the grid and the fills.
    Window(usize),
    /// A kernel on its arguments. Their operands come first, then its captures.
    Apply(Box<Node>, Function),
}
