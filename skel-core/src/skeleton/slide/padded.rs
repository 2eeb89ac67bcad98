//! The lines that a slide reads, with what the edge puts beyond their ends.

use std::mem::MaybeUninit;
use std::ops::Range;

use crate::kernel::Value;
use crate::plan::{Description, Footprint, Operand, Part, Visit};
use crate::skeleton::Source;
use crate::skeleton::lines::{Along, Lines};
use crate::window::{Axis, fold};
use crate::{Edge, Element, Kernel, kernel};

/// A [stored](Source::STORED) source of any type. So the passes are compiled once for an
/// operator, and serve both its input and the totals of its blocks.
pub(super) trait Input<T>: Sync {
    fn first(&self) -> *const T;
    fn visit(&self, wanted: Footprint, visit: Visit<'_>);
}

impl<S: Source> Input<S::Item> for S {
    fn first(&self) -> *const S::Item {
        self.address()
    }

    fn visit(&self, wanted: Footprint, visit: Visit<'_>) {
        self.operands(wanted, visit);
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
pub(super) struct Stretch<T> {
    pub(super) first: *const T,
    pub(super) step: isize,
    pub(super) len: usize,
}

fn locate(axis: Axis) -> impl Kernel<isize, Output = isize> {
    kernel!(move |index: isize| fold(axis, index))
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
            Edge::Clamp | Edge::Constant(_) | Edge::Valid => None,
        }
    }

    pub(super) fn all_rows(self) -> Range<usize> {
        match self.lines.along {
            Along::Rows => 0..self.lines.count,
            Along::Cols => 0..self.lines.len,
        }
    }

    /// The first operands of a pass that reads these rows of the input.
    pub(super) fn operands(
        self,
        rows: Range<usize>,
        operator: &impl Kernel<(T, T), Output = T>,
        visit: Visit<'_>,
    ) {
        let (across, along) = self.lines.strides();
        let cols = across * along;
        let wanted = Footprint::among(rows.start * cols..rows.end * cols);
        self.input.visit(wanted, visit);
        // A device takes the constant even where it will not read it.
        let fill = match self.edge {
            Edge::Constant(fill) => MaybeUninit::new(*fill),
            _ => MaybeUninit::zeroed(),
        };
        visit(Operand::Value(T::TYPE, fill.as_ptr().cast()));
        for number in [self.lines.count, across, along] {
            visit(Operand::value(&number));
        }
        locate(self.axis).operands(visit);
        operator.operands(visit);
    }

    /// Names those operands as `slide_lines.cl` does, and then the pass's `own`.
    pub(super) fn describe(
        self,
        operator: &impl Kernel<(T, T), Output = T>,
        template: &'static str,
        own: &[&'static str],
    ) -> Description {
        let mut parts = Vec::from(["INPUT", "FILL", "LINES", "ACROSS", "ALONG"].map(Part::Operand));
        parts.push(Part::Kernel {
            name: "locate",
            kernel: locate(self.axis).function(),
            parameters: vec![isize::KIND],
            result: isize::TYPE,
        });
        parts.push(Part::operator(operator));
        parts.extend(own.iter().copied().map(Part::Operand));
        Description { template, parts }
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
        match (fold(self.axis, index), self.edge) {
            (..0, Edge::Constant(fill)) => Err(fill),
            (at, _) => Ok(self.first.wrapping_add(self.lines.item(line, at as usize))),
        }
    }

    #[inline(always)]
    pub(super) fn at(&self, line: usize, index: isize) -> *const T {
        self.find(line, index).unwrap_or_else(|fill| fill)
    }

    /// The stretch of a line that starts at `index`. It is not empty.
    #[inline(always)]
    pub(super) fn stretch(&self, line: usize, index: isize) -> Stretch<T> {
        let (len, position) = (self.lines.len, fold(self.axis, index));
        let (direction, len) = match self.edge {
            _ if position == index && index >= 0 => (1, len - position as usize),
            Edge::Clamp | Edge::Constant(_) if index < 0 => (0, index.unsigned_abs()),
            Edge::Clamp | Edge::Constant(_) => (0, usize::MAX),
            _ => match fold(self.axis, index + 1) - position {
                1 => (1, len - position as usize),
                -1 if !matches!(self.edge, Edge::Wrap) => (-1, position as usize + 1),
                _ => (0, 1),
            },
        };
        Stretch {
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
    /// They are current on the host.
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
