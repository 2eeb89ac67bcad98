//! Where a window's items lie on the host.

use std::cell::Cell;
use std::ops::Range;

use skel_runtime::fault::{self, Cause, Site};

use super::{Border, Point, Shift};
use crate::Element;
use crate::lanes::Lanes;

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
}

impl<T: Element> InteriorRun<T> {
    /// The interior run in the row of output `item`, whose window is `raw`.
    /// The input has only the columns `held`.
    #[inline(always)]
    pub fn around(item: usize, mut raw: RawWindow<T>, held: Range<usize>) -> Self {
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
        }
    }

    #[inline(always)]
    fn none(first: RawWindow<T>) -> Self {
        let (start, end) = (0, 0);
        Self { start, end, first }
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

    /// Moves to another interior run of the same border. The fields that all runs share are not
    /// written, so that the optimiser can lift the checks of the radius out of a loop.
    #[inline(always)]
    pub fn enter(&self, next: InteriorRun<T>) {
        let RawWindow {
            items, centre, at, ..
        } = next.first;
        let first = RawWindow {
            items,
            centre,
            at,
            ..self.0.get().first
        };
        self.0.set(InteriorRun { first, ..next });
    }
}
