//! Indices from item numbers.

use std::cell::Cell;

use skel_runtime::storage::Axes;

use crate::Element;
use crate::lanes::{Gang, LANES, Lanes, Ref, Simd, field};

/// Remembers the last row, as items come in order and a division costs more than most kernels.
#[derive(Clone)]
pub struct Cursor {
    width: usize,
    row: Cell<usize>,
    row_start: Cell<usize>,
}

impl Cursor {
    #[inline(always)]
    pub fn new(width: usize) -> Self {
        Self {
            width,
            row: Cell::new(0),
            row_start: Cell::new(0),
        }
    }

    #[inline(always)]
    pub fn width(&self) -> usize {
        self.width
    }

    /// The row and column of `item`. The width is not zero.
    #[inline(always)]
    pub fn locate(&self, item: usize) -> (usize, usize) {
        if item.wrapping_sub(self.row_start.get()) >= self.width {
            self.row.set(item / self.width);
            self.row_start.set(self.row.get() * self.width);
        }
        (self.row.get(), item - self.row_start.get())
    }
}

/// An index of any rank. A shape has the same type.
pub trait Index: Axes + Element {
    /// The first cursor finds an item's row, and the second finds a row's layer.
    #[inline(always)]
    fn cursors(self) -> [Cursor; 2] {
        let axes = self.axes();
        [Cursor::new(axes[Self::RANK - 1]), Cursor::new(axes[1])]
    }

    /// The index of item number `item`.
    fn index(cursors: &[Cursor; 2], item: usize) -> Self;

    /// The indices of `first` and the fifteen items that follow it in its row.
    ///
    /// # Safety
    /// The contract of lane code holds.
    unsafe fn along_row(first: Self) -> Lanes<Self>;

    /// # Safety
    /// The contract of lane code holds.
    #[inline(always)]
    unsafe fn indices(cursors: &[Cursor; 2], gang: Gang) -> Lanes<Self> {
        #[inline(never)]
        fn across_rows<S: Index>(cursors: [Cursor; 2], gang: Gang) -> [S; LANES] {
            std::array::from_fn(|lane| S::index(&cursors, gang.item(lane)))
        }
        let first = Self::index(cursors, gang.start);
        // SAFETY: the contract of lane code is passed on.
        unsafe {
            if gang.count == LANES && first.axes()[Self::RANK - 1] + LANES <= cursors[0].width() {
                return Self::along_row(first);
            }
            Lanes::read_all(across_rows::<Self>(cursors.clone(), gang).as_ptr())
        }
    }
}

impl Index for usize {
    #[inline(always)]
    fn index(_: &[Cursor; 2], item: usize) -> Self {
        item
    }

    #[inline(always)]
    unsafe fn along_row(start: Self) -> Lanes<Self> {
        // SAFETY: the contract of lane code is passed on.
        unsafe { Gang::full(start).indices() }
    }

    #[inline(always)]
    unsafe fn indices(_: &[Cursor; 2], gang: Gang) -> Lanes<Self> {
        // SAFETY: the contract of lane code is passed on.
        unsafe { gang.indices() }
    }
}

impl Index for (usize, usize) {
    #[inline(always)]
    fn index([rows, _]: &[Cursor; 2], item: usize) -> Self {
        rows.locate(item)
    }

    #[inline(always)]
    unsafe fn along_row((row, col): Self) -> Lanes<Self> {
        // SAFETY: the contract of lane code is passed on.
        unsafe { Lanes::zip(u64::splat(row as u64).cast(), usize::along_row(col)) }
    }
}

impl Index for (usize, usize, usize) {
    #[inline(always)]
    fn index([rows, layers]: &[Cursor; 2], item: usize) -> Self {
        let (row, col) = rows.locate(item);
        let (layer, row) = layers.locate(row);
        (layer, row, col)
    }

    #[inline(always)]
    unsafe fn along_row((layer, row, col): Self) -> Lanes<Self> {
        let mut indices = Lanes::<Self>::uninit();
        let place = Ref::local(&raw mut indices);
        // SAFETY: the contract of lane code is passed on.
        unsafe {
            field::<0, _, _, _>(place).set(Lanes::splat(&layer));
            field::<1, _, _, _>(place).set(Lanes::splat(&row));
            field::<2, _, _, _>(place).set(usize::along_row(col));
        }
        indices
    }
}
