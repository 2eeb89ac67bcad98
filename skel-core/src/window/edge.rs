//! What lies beyond the ends of a stencil's input.

use std::ops::Range;

use crate::sealed::Sealed;
use crate::{Element, Shape, kernel_fn};

/// What a window reads beyond the ends of an axis that holds `a b c d`.
///
/// The first five are scipy.ndimage's `nearest`, `wrap`, `mirror`, `reflect` and
/// `constant`. They keep the input's shape, whatever the radius.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edge<T> {
    /// `a a a | a b c d | d d d`
    Clamp,
    /// `b c d | a b c d | a b c`
    Wrap,
    /// `d c b | a b c d | c b a`
    Mirror,
    /// `c b a | a b c d | d c b`
    Reflect,
    /// `k k k | a b c d | k k k`. In a corner between two constants, the first axis wins.
    Constant(T),
    /// Nothing: only items whose whole window lies inside have an output, so
    /// the axis is shorter by twice the radius, or empty.
    Valid,
}

/// The edges of a stencil over the shape `S`: one [`Edge`] for all axes, or a tuple with one
/// for each. For a matrix, the first is for above and below, and the second for left and right.
pub trait Edges<T, S>: Sealed {
    /// In the order of the axes. Those beyond the rank mean nothing.
    #[doc(hidden)]
    fn each(self) -> [Edge<T>; 3];
}

impl<T> Sealed for Edge<T> {}

impl<T: Element, S: Shape> Edges<T, S> for Edge<T> {
    fn each(self) -> [Self; 3] {
        [self; 3]
    }
}

impl<T> Sealed for (Edge<T>, Edge<T>) {}

impl<T: Element> Edges<T, (usize, usize)> for (Edge<T>, Edge<T>) {
    fn each(self) -> [Edge<T>; 3] {
        [self.0, self.1, Edge::Clamp]
    }
}

impl<T> Sealed for (Edge<T>, Edge<T>, Edge<T>) {}

impl<T: Element> Edges<T, (usize, usize, usize)> for (Edge<T>, Edge<T>, Edge<T>) {
    fn each(self) -> [Edge<T>; 3] {
        self.into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Element)]
#[repr(u8)]
enum Rule {
    Clamp,
    Wrap,
    Mirror,
    Reflect,
    Constant,
    Valid,
}

/// One axis of a stencil's input.
#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
pub struct Axis {
    pub(crate) len: usize,
    pub(crate) radius: usize,
    /// How many items at each end have no output.
    margin: usize,
    rule: Rule,
}

impl Axis {
    /// Far beyond any use, and small enough that no index overflows.
    pub(crate) const MAX_RADIUS: usize = 1 << 60;

    pub(crate) fn new<T>(len: usize, radius: usize, edge: &Edge<T>) -> Self {
        let rule = match edge {
            Edge::Clamp => Rule::Clamp,
            Edge::Wrap => Rule::Wrap,
            Edge::Mirror => Rule::Mirror,
            Edge::Reflect => Rule::Reflect,
            Edge::Constant(_) => Rule::Constant,
            Edge::Valid => Rule::Valid,
        };
        let margin = if rule == Rule::Valid { radius } else { 0 };
        Self {
            len,
            radius,
            margin,
            rule,
        }
    }

    #[inline(always)]
    pub(crate) fn margin(self) -> usize {
        self.margin
    }

    #[inline(always)]
    pub(crate) fn outputs(self) -> usize {
        self.len.saturating_sub(2 * self.margin)
    }

    /// Whether the windows of `count` items from `start` stay inside.
    #[inline(always)]
    pub(crate) fn is_interior(self, start: usize, count: usize) -> bool {
        start >= self.radius && start + count + self.radius <= self.len
    }

    pub(crate) fn wraps(self) -> bool {
        self.rule == Rule::Wrap
    }

    /// The inputs that these outputs can read.
    pub(crate) fn reach(self, outputs: Range<usize>) -> Range<usize> {
        let (start, end) = (outputs.start + self.margin, outputs.end + self.margin);
        if self.wraps() && !self.is_interior(start, end - start) {
            return 0..self.len;
        }
        start.saturating_sub(self.radius)..self.len.min(end + self.radius)
    }
}

/// The index that stands in for `index`, or -1 for the constant.
#[kernel_fn]
#[inline]
pub fn fold(axis: Axis, index: isize) -> isize {
    let len = axis.len as isize;
    if index >= 0 && index < len {
        return index;
    }
    match axis.rule {
        Rule::Clamp => index.max(0).min(len - 1),
        Rule::Wrap => index.rem_euclid(len),
        Rule::Mirror => {
            let period = (2 * len - 2).max(1);
            let phase = index.rem_euclid(period);
            phase.min(period - phase)
        }
        Rule::Reflect => {
            let phase = index.rem_euclid(2 * len);
            phase.min(2 * len - 1 - phase)
        }
        Rule::Constant | Rule::Valid => -1,
    }
}
