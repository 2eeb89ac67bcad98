//! The lines that a slide reads, with what the edge puts beyond their ends.

use std::mem::MaybeUninit;
use std::ops::Range;

use skel_kernel::kernel::Value;
use skel_kernel::window::{Axis, locate};
use skel_kernel::{Edge, Element, Kernel, kernel};
use skel_runtime::op::{self, Footprint, OpKind, Operand, Operands};

use crate::chain::{Describe, Source, TypedOperands, stored_at};
use crate::skeleton::lines::{Along, Lines};

/// A [stored](crate::chain::Evaluate::STORED) source of any type. So the passes are compiled once
/// for an operator, and serve both its input and the totals of its sections.
pub(super) trait Input<T>: Describe + Sync {
    fn first(&self) -> *const T;
}

impl<S: Source> Input<S::Item> for S {
    fn first(&self) -> *const S::Item {
        stored_at(self)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Padded<'a, T> {
    input: &'a dyn Input<T>,
    pub(super) lines: Lines,
    pub(super) edge: &'a Edge<T>,
    axis: Axis,
}

/// Padded lines, as CPU code reads them.
#[derive(Clone, Copy)]
pub(super) struct Items<'a, T> {
    first: *const T,
    pub(super) lines: Lines,
    edge: &'a Edge<T>,
    axis: Axis,
}

/// Items of a padded line that lie evenly spaced in memory.
pub(super) struct StridedRun<T> {
    pub(super) first: *const T,
    pub(super) step: isize,
    pub(super) len: usize,
}

fn locator(axis: Axis) -> impl Kernel<isize, Output = isize> {
    kernel!(move |index: isize| locate(axis, index))
}

impl<'a, T: Element> Padded<'a, T> {
    pub(super) fn new(input: &'a dyn Input<T>, lines: Lines, edge: &'a Edge<T>) -> Self {
        Self {
            input,
            lines,
            edge,
            axis: Axis::new(lines.len, 0, edge),
        }
    }

    /// After how many items a padded line repeats, if it is periodic. The lines are not empty.
    pub(super) fn period(self) -> Option<usize> {
        match self.edge {
            Edge::Wrap => Some(self.lines.len),
            Edge::Mirror => Some((2 * self.lines.len - 2).max(1)),
            Edge::Reflect => Some(2 * self.lines.len),
            _ => None,
        }
    }

    pub(super) fn all_rows(self) -> Range<usize> {
        match self.lines.along {
            Along::Rows => 0..self.lines.count,
            Along::Cols => 0..self.lines.len,
        }
    }

    /// The kind of a pass over these lines.
    pub(super) fn kind(self, step: op::Slide) -> OpKind {
        OpKind::Slide(self.lines.describe(), step)
    }

    /// Adds the operands of every pass that reads these rows of the input.
    pub(super) fn describe(
        self,
        rows: Range<usize>,
        operator: &impl Kernel<(T, T), Output = T>,
        operands: &mut Operands<'_>,
    ) {
        let (across, along) = self.lines.strides();
        let cols = across * along;
        let wanted = Footprint::among(rows.start * cols..rows.end * cols);
        let input = self.input.describe(wanted, operands);
        operands.name_chain("input", T::TYPE, input);
        // A device takes the constant even where it will not read it.
        let fill = match self.edge {
            Edge::Constant(fill) => MaybeUninit::new(*fill),
            _ => MaybeUninit::zeroed(),
        };
        operands.named("fill", Operand::Value(T::TYPE, fill.as_ptr().cast()));
        operands.named_kernel("locate", &locator(self.axis), &[isize::KIND]);
        operands.combine(operator);
    }

    /// For use once the operands are ready on the host.
    pub(super) fn on_host(self) -> Items<'a, T> {
        Items {
            first: self.input.first(),
            lines: self.lines,
            edge: self.edge,
            axis: self.axis,
        }
    }
}

impl<'a, T> Items<'a, T> {
    /// Where a line has the item at `index`, or else the constant that stands there.
    #[inline(always)]
    pub(super) fn find(&self, line: usize, index: isize) -> Result<*const T, &'a T> {
        match (locate(self.axis, index), self.edge) {
            (..0, Edge::Constant(fill)) => Err(fill),
            (at, _) => Ok(self.first.wrapping_add(self.lines.item(line, at as usize))),
        }
    }

    #[inline(always)]
    pub(super) fn at(&self, line: usize, index: isize) -> *const T {
        self.find(line, index).unwrap_or_else(|fill| fill)
    }

    /// The run of a line that starts at `index`. It is not empty.
    #[inline(always)]
    pub(super) fn run(&self, line: usize, index: isize) -> StridedRun<T> {
        let (len, position) = (self.lines.len, locate(self.axis, index));
        let (direction, len) = match self.edge {
            _ if position == index && index >= 0 => (1, len - position as usize),
            Edge::Clamp | Edge::Constant(_) if index < 0 => (0, index.unsigned_abs()),
            Edge::Clamp | Edge::Constant(_) => (0, usize::MAX),
            _ => match locate(self.axis, index + 1) - position {
                1 => (1, len - position as usize),
                -1 if !matches!(self.edge, Edge::Wrap) => (-1, position as usize + 1),
                _ => (0, 1),
            },
        };
        StridedRun {
            first: self.at(line, index),
            step: direction * self.lines.strides().1 as isize,
            len,
        }
    }
}

impl<T: Copy> Items<'_, T> {
    /// Joins a line's items at these indices to `total`, from the left.
    ///
    /// # Safety
    /// The items at `indices` are current on the host.
    #[inline(always)]
    pub(super) unsafe fn fold(
        &self,
        line: usize,
        indices: Range<isize>,
        total: T,
        join: impl Fn(T, T) -> T,
    ) -> T {
        let mut total = total;
        for index in indices {
            // SAFETY: by the caller's promise.
            total = join(total, unsafe { *self.at(line, index) });
        }
        total
    }
}
