//! Reading one offset for a gang whose windows cross an edge.
//!
//! Rows lie end to end, so most such gangs still read sixteen items side by side. Only the few
//! lanes that the offset moves across the *seam* between two rows then need another item.

use super::{Border, Point, Shift};
use crate::Element;
use crate::lanes::{LANES, Lanes, Simd};

/// Where a gang lies among the edges.
#[derive(Clone, Copy)]
pub struct Crossing {
    /// Whether the gang's centres lie side by side, in rows that are longer than the radius.
    is_flat: bool,
    /// How far it can read along each axis, within the radius, and stay in the input. Along the
    /// rows, that is for its first and last lanes alone.
    least: Shift,
    greatest: Shift,
    /// The lane of the first seam in reach, where a row starts. It may lie outside the gang.
    seam: isize,
}

impl Crossing {
    /// Nothing is known, so each offset is left to [`side_by_side`].
    pub const ANY: Self = Self {
        is_flat: false,
        least: [0; 3],
        greatest: [0; 3],
        seam: 0,
    };

    /// For a full gang with these first and last centres.
    #[inline(always)]
    pub fn between<T: Element>(border: &Border<T>, first: Point, last: Point) -> Self {
        let [layers, rows, cols] = &border.axes;
        let spans_layers = first[0] != last[0];
        let skips_items = (spans_layers && rows.margin() > 0)
            || (cols.margin() > 0 && first[2] + LANES + cols.margin() > cols.len);
        if skips_items || cols.len <= cols.radius {
            return Self::ANY;
        }
        let mut crossing = Self::at_sides(border.radius(), cols.len, [first[2], last[2]]);
        for (k, axis) in [layers, rows].into_iter().enumerate() {
            crossing.least[k] = -(first[k].min(axis.radius) as isize);
            crossing.greatest[k] = (axis.len - 1 - last[k]).min(axis.radius) as isize;
        }
        if spans_layers {
            (crossing.least[1], crossing.greatest[1]) = (0, 0);
        }
        crossing
    }

    /// For a full gang with these first and last columns, which crosses no edge but the ends of rows.
    #[inline(always)]
    pub(super) fn at_sides(radius: Point, width: usize, [first, last]: [usize; 2]) -> Self {
        let (layers, rows) = (radius[0] as isize, radius[1] as isize);
        Self {
            is_flat: true,
            least: [-layers, -rows, -(first as isize)],
            greatest: [layers, rows, (width - 1 - last) as isize],
            seam: if first < radius[2] { 0 } else { width as isize } - first as isize,
        }
    }

    /// Whether the sixteen items at this distance in memory are in the rows of the gang's windows,
    /// and are the right ones but for those that [`Self::mend`] replaces.
    #[inline(always)]
    pub(super) fn is_flat_at(&self, [deeper, down, right]: Shift) -> bool {
        let Self {
            least, greatest, ..
        } = *self;
        let top = down - isize::from(right < 0 && right < least[2]);
        let bottom = down + isize::from(right > 0 && right > greatest[2]);
        self.is_flat
            && (deeper >= 0 || deeper >= least[0])
            && (deeper <= 0 || deeper <= greatest[0])
            && (top >= 0 || top >= least[1])
            && (bottom <= 0 || bottom <= greatest[1])
    }

    /// Gives the lanes that have moved across a seam their items by the edge's rule. `values` were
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
        let mut seam = self.seam;
        while right != 0 && seam - right.max(0) < LANES as isize {
            let (start, end) = (seam - right.max(0), seam - right.min(0));
            // With a constant offset, this loop has a constant bound.
            for step in 0..right.abs() {
                let lane = start.max(0) + step;
                if lane >= end.min(LANES as isize) {
                    break;
                }
                let item = match right {
                    ..0 => border.before_row(level.wrapping_offset(seam), end - 1 - lane),
                    _ => border.after_row(level.wrapping_offset(seam), lane - start),
                };
                // SAFETY: the contract of lane code is passed on, and the address is of an item or a fill.
                unsafe {
                    let lanes = Lanes::each(|lane| lane as u32);
                    let only = u32::eq_lanes(lanes, u32::splat(lane as u32));
                    Lanes::splat(item).blend_into(values, only);
                }
            }
            seam += border.axes[2].len as isize;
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
