//! The matrix product.

use std::ops::Range;

/// An item is a row of `output`, which has `cols` totals. Total `(row, col)` takes the kernel
/// `accumulate` with item `k` of that row of `left` and of that column of `right`, for each `k`
/// from 0 up to `depth`.
#[derive(Clone, Copy, Debug)]
pub struct Product {
    pub cols: usize,
    pub depth: usize,
    pub left: Factor,
    pub right: Factor,
    /// Whether the totals start as those that `output` has. If not, each starts as `initial`.
    pub continues: bool,
}

/// The rows of a product's left factor, or the columns of its right one. Item `k` of a line lies at
/// `first + line * across + k * along`. The stride of an axis that has no second item is 0.
#[derive(Clone, Copy, Debug)]
pub struct Factor {
    pub first: usize,
    pub across: isize,
    pub along: isize,
}

impl Factor {
    /// The part from item `k` of this line on.
    #[inline(always)]
    pub fn from(self, line: usize, k: usize) -> Self {
        let distance = line.cast_signed() * self.across + k.cast_signed() * self.along;
        Self {
            first: self.first.wrapping_add_signed(distance),
            ..self
        }
    }

    /// A range that holds the first `depth` items of these lines.
    pub fn hull(self, lines: Range<usize>, depth: usize) -> Range<usize> {
        if lines.is_empty() || depth == 0 {
            return 0..0;
        }
        let ends = |line| [0, depth - 1].map(|k| self.from(line, k).first);
        let ([a, b], [c, d]) = (ends(lines.start), ends(lines.end - 1));
        a.min(b).min(c).min(d)..a.max(b).max(c).max(d) + 1
    }

    /// Whether a line's items lie closer together than the lines do.
    #[inline]
    pub fn has_compact_lines(self) -> bool {
        self.across == 0 || self.along.unsigned_abs() <= self.across.unsigned_abs()
    }
}
