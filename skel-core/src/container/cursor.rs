//! Rows and columns from item numbers.

use std::cell::Cell;

/// Remembers the last row, as items come in order and a division costs more than most kernels.
#[derive(Clone)]
pub struct Cursor {
    width: usize,
    row: Cell<usize>,
    row_start: Cell<usize>,
}

impl Cursor {
    #[inline(always)]
    pub(crate) fn new(width: usize) -> Self {
        Self {
            width,
            row: Cell::new(0),
            row_start: Cell::new(0),
        }
    }

    #[inline(always)]
    pub(crate) fn width(&self) -> usize {
        self.width
    }

    /// The row and column of `item`. The width is not zero.
    #[inline(always)]
    pub(crate) fn locate(&self, item: usize) -> (usize, usize) {
        if item.wrapping_sub(self.row_start.get()) >= self.width {
            self.row.set(item / self.width);
            self.row_start.set(self.row.get() * self.width);
        }
        (self.row.get(), item - self.row_start.get())
    }
}
