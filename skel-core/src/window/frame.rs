//! Where a window's items lie on the host. A vector is one row.

use super::{Grid, locate};
use crate::Element;
use crate::container::Cursor;
use crate::fault::{self, Cause, Site};
use crate::lanes::LANES;

/// The edges of a stencil's input.
pub struct Border<T> {
    pub(crate) grid: Grid,
    /// What lies beyond each axis, if either has a constant edge.
    pub(crate) fills: Option<[T; 2]>,
}

impl<T: Element> Border<T> {
    /// The address of what lies at an offset from `(row, col)` in `items`.
    #[inline(always)]
    pub(super) fn address(
        &self,
        items: *const T,
        (row, col): (usize, usize),
        (down, right): (isize, isize),
    ) -> *const T {
        match (locate(self.grid, row, col, down, right), &self.fills) {
            (fill @ ..0, Some(fills)) => &fills[!fill as usize],
            (index, _) => items.wrapping_offset(index),
        }
    }

    /// The centres of `count` outputs from `first` on. Further lanes repeat the last.
    #[inline(always)]
    pub(super) fn centres(&self, first: (usize, usize), count: usize) -> [(usize, usize); LANES] {
        let (margin, mut next) = (self.grid.cols.margin(), first);
        std::array::from_fn(|lane| {
            let (row, col) = next;
            if lane + 1 < count {
                next = if col + 1 + margin < self.grid.cols.len {
                    (row, col + 1)
                } else {
                    (row + 1, margin)
                };
            }
            (row, col)
        })
    }
}

/// A stencil's input, for one range of outputs.
pub struct Frame<T> {
    items: *const T,
    border: *const Border<T>,
    /// A copy, which can stay in registers.
    grid: Grid,
    outputs: Cursor,
}

/// The window of one item, or of the first in a group.
#[derive(Clone, Copy)]
pub(super) struct Spot<T> {
    pub(super) items: *const T,
    pub(super) border: *const Border<T>,
    pub(super) centre: (usize, usize),
    /// Whether no offset can cross an edge.
    pub(super) interior: bool,
    radius: (usize, usize),
    width: usize,
}

impl<T: Element> Frame<T> {
    #[inline(always)]
    pub(crate) fn new(items: *const T, border: &Border<T>) -> Self {
        Self {
            items,
            border,
            grid: border.grid,
            outputs: Cursor::new(border.grid.cols.outputs()),
        }
    }

    /// The window of output `item`, for a run of `count` items.
    #[inline(always)]
    pub(super) fn spot<const RANK: usize>(&self, item: usize, count: usize) -> Spot<T> {
        let Grid { rows, cols } = self.grid;
        let (row, col) = if RANK == 1 {
            (0, item)
        } else {
            self.outputs.locate(item)
        };
        let (row, col) = (row + rows.margin(), col + cols.margin());
        Spot {
            items: self.items,
            border: self.border,
            centre: (row, col),
            interior: (RANK == 1 || rows.is_interior(row, 1)) && cols.is_interior(col, count),
            radius: (rows.radius, cols.radius),
            width: cols.len,
        }
    }
}

impl<T: Element> Spot<T> {
    #[inline(always)]
    pub(super) fn check(&self, (down, right): (isize, isize), site: Site) {
        for (offset, radius) in [(down, self.radius.0), (right, self.radius.1)] {
            if offset.unsigned_abs() > radius {
                fault::raise(Cause::Offset, site, offset as u64, radius as u64);
            }
        }
    }

    /// The address of a checked offset.
    #[inline(always)]
    pub(super) fn address(&self, (down, right): (isize, isize)) -> *const T {
        #[cold]
        fn near_edge<T: Element>(
            border: &Border<T>,
            items: *const T,
            centre: (usize, usize),
            offset: (isize, isize),
        ) -> *const T {
            border.address(items, centre, offset)
        }
        if !self.interior {
            // SAFETY: the border outlives its windows.
            return near_edge(
                unsafe { &*self.border },
                self.items,
                self.centre,
                (down, right),
            );
        }
        let centre = self
            .items
            .wrapping_add(self.centre.0 * self.width + self.centre.1);
        centre.wrapping_offset(down * self.width as isize + right)
    }
}
