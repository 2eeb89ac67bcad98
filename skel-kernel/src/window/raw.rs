//! Where a window's items lie on the host.

use std::cell::Cell;
use std::ops::Range;

use skel_runtime::fault::{self, Cause, Site};

use super::{Border, Crossing, Point, Shift};
use crate::Element;
use crate::lanes::{Gang, LANES, Lanes};

/// The window of one item, or of the first item in a gang.
#[derive(Clone, Copy)]
pub struct RawWindow<T: Copy> {
    /// Where item 0 of the input would lie.
    pub(super) items: *const T,
    pub(super) border: *const Border<T>,
    pub(super) centre: Point,
    /// The centre's address.
    at: *const T,
    /// Whether no offset can cross an edge.
    pub(super) interior: bool,
    /// The radius and the strides are copied from the border, so that they can stay in registers.
    radius: Point,
    strides: [usize; 2],
}

impl<T: Element> RawWindow<T> {
    /// A window that applies the edges' rules.
    #[inline(always)]
    pub fn new(items: *const T, border: &Border<T>, centre: Point) -> Self {
        let [layer, row, _] = border.strides();
        Self {
            items,
            border,
            centre,
            at: items.wrapping_add(centre[0] * layer + centre[1] * row + centre[2]),
            interior: false,
            radius: border.radius(),
            strides: [layer, row],
        }
    }

    #[inline(always)]
    pub(super) fn border(&self) -> &Border<T> {
        // SAFETY: the border belongs to a stencil's source, which outlives all that it binds.
        unsafe { &*self.border }
    }

    #[inline(always)]
    pub(super) fn check(&self, offset: Shift, site: Site) {
        #[inline(always)]
        fn check(offset: isize, radius: usize, site: Site) {
            if offset.unsigned_abs() > radius {
                fault::raise(Cause::Offset, site, offset as u64, radius as u64);
            }
        }
        check(offset[0], self.radius[0], site);
        check(offset[1], self.radius[1], site);
        check(offset[2], self.radius[2], site);
    }

    /// The address of an offset that crosses no edge.
    #[inline(always)]
    pub(super) fn inside(&self, [deeper, down, right]: Shift) -> *const T {
        let [layer, row] = self.strides;
        self.at
            .wrapping_offset(deeper * layer as isize + down * row as isize + right)
    }

    /// Hints that the windows after this one will be read in turn. Only their last row is
    /// prefetched, as earlier windows have read the others.
    #[inline(always)]
    pub fn read_ahead(&self) {
        let [deeper, down, _] = self.radius;
        Lanes::read_ahead(self.inside([deeper as isize, down as isize, 0]));
    }

    /// The address of a checked offset.
    #[inline(always)]
    pub(super) fn address(&self, offset: Shift) -> *const T {
        match self.interior {
            true => self.inside(offset),
            false => self.border().address(self.items, self.centre, offset),
        }
    }
}

/// Consecutive outputs of one row, whose windows cross no edge.
#[derive(Clone, Copy)]
pub struct InteriorRun<T: Copy> {
    start: usize,
    end: usize,
    /// The window of output `start`.
    first: RawWindow<T>,
    /// How many of the next rows have such a run too. It is zero if a gang can span three rows, or
    /// if there are gaps between their outputs.
    more_rows: usize,
}

impl<T: Element> InteriorRun<T> {
    /// The interior run in the row of output `item`, whose window is `raw`.
    /// The input has only the columns `held`, and the rows before `rows_held`.
    #[inline(always)]
    pub fn around(
        item: usize,
        mut raw: RawWindow<T>,
        held: Range<usize>,
        rows_held: usize,
    ) -> Self {
        let ([layers, rows, cols], [layer, row, col]) = (raw.border().axes, raw.centre);
        let (left, right) = (
            held.start + cols.radius,
            held.end.saturating_sub(cols.radius),
        );
        if left >= right || !layers.is_interior(layer, 1) || !rows.is_interior(row, 1) {
            return Self::none(raw);
        }
        raw.at = raw.at.wrapping_add(left).wrapping_sub(col);
        raw.centre[2] = left;
        Self {
            start: item + left - col,
            end: item + right - col,
            first: raw,
            more_rows: match cols.margin() == 0 && cols.len >= LANES {
                true => rows_held.saturating_sub(row + rows.radius + 1),
                false => 0,
            },
        }
    }

    #[inline(always)]
    fn none(first: RawWindow<T>) -> Self {
        Self {
            start: 0,
            end: 0,
            first,
            more_rows: 0,
        }
    }
}

/// Remembers an [`InteriorRun`], so that most windows cost two comparisons and an addition.
pub struct InteriorCache<T: Copy>(Cell<InteriorRun<T>>);

impl<T: Element> InteriorCache<T> {
    #[inline(always)]
    pub fn new(border: &Border<T>) -> Self {
        let nowhere = RawWindow::new(std::ptr::null(), border, [0; 3]);
        Self(Cell::new(InteriorRun::none(nowhere)))
    }

    /// The window of output `item`, if it and the next `count - 1` are in the interior run.
    #[inline(always)]
    pub fn interior(&self, item: usize, count: usize) -> Option<RawWindow<T>> {
        if item + count > self.interior_until(item) {
            return None;
        }
        Some(self.raw(item))
    }

    /// The end of the interior run, if output `item` is not before it, else 0.
    #[inline(always)]
    pub fn interior_until(&self, item: usize) -> usize {
        let InteriorRun { start, end, .. } = self.0.get();
        if item < start { 0 } else { end }
    }

    /// The window of an output in the interior run.
    #[inline(always)]
    pub fn raw(&self, item: usize) -> RawWindow<T> {
        let InteriorRun { start, first, .. } = self.0.get();
        let [layer, row, col] = first.centre;
        RawWindow {
            centre: [layer, row, col + (item - start)],
            at: first.at.wrapping_add(item - start),
            interior: true,
            ..first
        }
    }

    /// The first window of a gang that starts in the run's row, if the next row has a run too.
    /// If the gang reaches the end of the row, the cache moves on to that run.
    #[inline(always)]
    pub fn at_side(&self, gang: Gang) -> Option<(RawWindow<T>, Crossing)> {
        let mut run = self.0.get();
        let RawWindow { radius, at, .. } = run.first;
        let ([layer, row, left], width) = (run.first.centre, run.first.strides[1]);
        let col = (gang.start + left).wrapping_sub(run.start);
        if gang.count < LANES || run.more_rows == 0 || col >= width {
            return None;
        }
        let first = RawWindow {
            centre: [layer, row, col],
            at: at.wrapping_add(col).wrapping_sub(left),
            ..run.first
        };
        if col + LANES >= width {
            (run.start, run.end) = (run.start + width, run.end + width);
            (run.first.centre[1], run.first.at) = (row + 1, at.wrapping_add(width));
            run.more_rows -= 1;
            self.enter(run);
        }
        let last = col + LANES - 1 - if col + LANES > width { width } else { 0 };
        Some((first, Crossing::at_sides(radius, width, [col, last])))
    }

    /// The same window. The fields that all windows of the border share come from the cache, so
    /// that the optimiser can lift the checks of the radius out of a loop.
    #[inline(always)]
    pub fn adopt(&self, window: RawWindow<T>) -> RawWindow<T> {
        RawWindow {
            items: window.items,
            centre: window.centre,
            at: window.at,
            ..self.0.get().first
        }
    }

    /// Moves to another interior run of the same border.
    #[inline(always)]
    pub fn enter(&self, next: InteriorRun<T>) {
        let first = self.adopt(next.first);
        self.0.set(InteriorRun { first, ..next });
    }
}
