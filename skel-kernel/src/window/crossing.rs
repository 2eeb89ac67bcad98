//! Reading one offset for a gang whose windows cross an edge.
//!
//! Rows lie end to end, so most such gangs still read sixteen items side by side. Only the few
//! lanes that the offset moves across the *seam* between two rows then need another item.

use super::{Axis, Border, Point, Shift};
use crate::Element;
use crate::lanes::{LANES, Lanes, Simd};

/// Where a gang lies among the edges.
#[derive(Clone, Copy)]
pub struct Crossing {
    /// Whether the gang's centres lie side by side, with at most one seam in reach.
    is_flat: bool,
    /// How far it can read along the first two axes, within the radius, and cross no edge.
    least: [isize; 2],
    greatest: [isize; 2],
    /// The lane in which a row starts. It may lie outside the gang.
    seam: isize,
}

impl Crossing {
    /// Each offset is copied item by item.
    pub const ANY: Self = Self {
        is_flat: false,
        least: [0; 2],
        greatest: [0; 2],
        seam: 0,
    };

    /// For a full gang with these first and last centres.
    #[inline(always)]
    pub fn between<T: Element>(border: &Border<T>, first: Point, last: Point) -> Self {
        let [layers, rows, cols] = &border.axes;
        let spans_layers = first[0] != last[0];
        let skips_items = (spans_layers && rows.margin() > 0)
            || (cols.margin() > 0 && first[2] + LANES + cols.margin() > cols.len);
        if skips_items || !border.has_long_rows() {
            return Self::ANY;
        }
        let reach = |k: usize, axis: &Axis| {
            let (before, after) = (first[k], axis.len - 1 - last[k]);
            [
                before.min(axis.radius) as isize,
                after.min(axis.radius) as isize,
            ]
        };
        let [front, back] = reach(0, layers);
        let [above, below] = if spans_layers { [0; 2] } else { reach(1, rows) };
        Self {
            least: [-front, -above],
            greatest: [back, below],
            ..Self::at_sides(border.radius(), cols.len, first[2])
        }
    }

    /// For a full gang from column `col` on, which crosses no edge but those at the ends of long rows.
    #[inline(always)]
    pub(super) fn at_sides([layers, rows, cols]: Point, width: usize, col: usize) -> Self {
        Self {
            is_flat: true,
            least: [-(layers as isize), -(rows as isize)],
            greatest: [layers as isize, rows as isize],
            seam: if col < cols { 0 } else { width as isize } - col as isize,
        }
    }

    /// Whether the sixteen items at this distance in memory are in the rows of the gang's windows,
    /// and are the right ones but for those that [`Self::mend`] replaces.
    #[inline(always)]
    pub(super) fn is_flat_at(&self, [deeper, down, right]: Shift) -> bool {
        let Self { seam, .. } = *self;
        let starts_early = right < 0 && right < seam && seam <= 0;
        let ends_late = right > 0 && seam >= LANES as isize && seam < LANES as isize + right;
        let (top, bottom) = (down - starts_early as isize, down + ends_late as isize);
        self.is_flat
            && (deeper >= 0 || deeper >= self.least[0])
            && (deeper <= 0 || deeper <= self.greatest[0])
            && (top >= 0 || top >= self.least[1])
            && (bottom <= 0 || bottom <= self.greatest[1])
    }

    /// Gives the lanes that have moved across the seam their items by the edge's rule. `values` were
    /// read `right` items after `level`.
    ///
    /// # Safety
    /// The contract of lane code holds, and the gang [is flat](Self::is_flat_at) at that offset.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) unsafe fn mend<T: Element>(
        &self,
        border: &Border<T>,
        level: *const T,
        right: isize,
        values: *mut Lanes<T>,
    ) {
        let (start, end) = (self.seam - right.max(0), self.seam - right.min(0));
        let next_row = level.wrapping_offset(self.seam);
        // With a constant offset, this loop has a constant bound.
        for step in 0..right.abs() {
            let lane = start.max(0) + step;
            if lane >= end.min(LANES as isize) {
                break;
            }
            let item = match right {
                ..0 => border.before_row(next_row, end - 1 - lane),
                _ => border.after_row(next_row, lane - start),
            };
            // SAFETY: the contract of lane code is passed on, and the address is of an item or a fill.
            unsafe {
                let only = u32::eq_lanes(Lanes::each(|lane| lane as u32), u32::splat(lane as u32));
                Lanes::splat(item).blend_into(values, only);
            }
        }
    }
}

/// Points to the sixteen items at one offset from the centres of `count` outputs. Unless they lie side
/// by side, they are copied to `scratch`. Further lanes repeat the last item.
///
/// # Safety
/// The outputs' windows are in memory, the offset is within the radius, and `scratch` has space.
#[cold]
#[inline(never)]
pub(super) unsafe fn side_by_side<T: Element>(
    border: &Border<T>,
    items: *const T,
    first: Point,
    count: usize,
    offset: Shift,
    scratch: *mut T,
) -> *const T {
    let (width, col) = (border.axes[2].len, first[2] as isize + offset[2]);
    if count == LANES
        && first[2] + LANES + border.axes[2].margin() <= width
        && (0..=width as isize - LANES as isize).contains(&col)
        && let Ok(row) = border.row(items, first, offset)
    {
        return row.wrapping_offset(col);
    }
    // SAFETY: a checked offset leads to an item or a fill, and the lanes are those of the scratch.
    unsafe {
        border.row_parts(first, count, |centre, lanes| {
            let row = border.row(items, centre, offset);
            for (lane, col) in lanes.zip(centre[2] as isize + offset[2]..) {
                let item = row.map_or_else(|fill| fill, |row| border.in_row(row, col));
                scratch.add(lane).copy_from_nonoverlapping(item, 1);
            }
        });
        for lane in count..LANES {
            (scratch.add(lane)).copy_from_nonoverlapping(scratch.add(count - 1), 1);
        }
    }
    scratch
}
