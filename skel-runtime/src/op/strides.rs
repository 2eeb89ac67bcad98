//! Where the rows or the columns of a view lie.

use std::ops::Range;

/// Item `k` of a line lies at `first + line * across + k * along`. In a view, the stride of an axis
/// that has no second item is 0.
#[derive(Clone, Copy, Debug)]
pub struct Strides {
    pub first: usize,
    pub across: isize,
    pub along: isize,
}

impl Strides {
    /// The part from item `k` of this line on.
    #[inline(always)]
    pub fn from(self, line: usize, k: usize) -> Self {
        let distance = line.cast_signed() * self.across + k.cast_signed() * self.along;
        Self {
            first: self.first.wrapping_add_signed(distance),
            ..self
        }
    }

    /// A range that holds the first `len` items of these lines.
    pub fn hull(self, lines: Range<usize>, len: usize) -> Range<usize> {
        if lines.is_empty() || len == 0 {
            return 0..0;
        }
        let ends = |line| [0, len - 1].map(|k| self.from(line, k).first);
        let ([a, b], [c, d]) = (ends(lines.start), ends(lines.end - 1));
        a.min(b).min(c).min(d)..a.max(b).max(c).max(d) + 1
    }

    /// Whether a line's items lie closer together than the lines do.
    #[inline]
    pub fn has_compact_lines(self) -> bool {
        self.across == 0 || self.along.unsigned_abs() <= self.across.unsigned_abs()
    }
}
