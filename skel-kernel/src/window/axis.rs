//! An edge's rule along one axis, in a form that a kernel can capture.

use std::ops::Range;

use super::Edge;
use crate::{Element, kernel_fn};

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
    pub len: usize,
    pub radius: usize,
    /// How many items at each end have no output.
    margin: usize,
    rule: Rule,
}

impl Axis {
    /// Far beyond any use, and small enough that no index overflows.
    pub const MAX_RADIUS: usize = 1 << 60;

    pub fn new<T>(len: usize, radius: usize, edge: &Edge<T>) -> Self {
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
    pub fn margin(self) -> usize {
        self.margin
    }

    #[inline(always)]
    pub fn outputs(self) -> usize {
        self.len.saturating_sub(2 * self.margin)
    }

    /// Whether the windows of `count` items from `start` cross neither edge.
    #[inline(always)]
    pub fn is_interior(self, start: usize, count: usize) -> bool {
        start >= self.radius && start + count + self.radius <= self.len
    }

    pub fn wraps(self) -> bool {
        self.rule == Rule::Wrap
    }

    /// The inputs that these outputs can read.
    pub fn reach(self, outputs: Range<usize>) -> Range<usize> {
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
pub fn locate(axis: Axis, index: isize) -> isize {
    let len = axis.len as isize;
    if index >= 0 && index < len {
        return index;
    }
    match axis.rule {
        Rule::Clamp => index.max(0).min(len - 1),
        Rule::Constant | Rule::Valid => -1,
        Rule::Wrap | Rule::Mirror | Rule::Reflect => repeat(axis.rule, len, index),
    }
}

/// The rules that divide. Inlined at each of a kernel's reads, they cost NVRTC most of a minute.
#[kernel_fn]
#[cold]
fn repeat(rule: Rule, len: isize, index: isize) -> isize {
    let (period, end) = match rule {
        Rule::Mirror => (2 * len - 2, 2 * len - 2),
        Rule::Reflect => (2 * len, 2 * len - 1),
        _ => (len, isize::MAX),
    };
    // Written so, it plainly has no divisor of zero, and a stencil cannot fault here.
    let rest = index % period.max(1);
    let phase = if rest < 0 { rest + period } else { rest };
    phase.min(end - phase)
}
