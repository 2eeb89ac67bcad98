//! Reading one offset for a gang whose windows cross an edge.

use std::mem::MaybeUninit;

use super::{Border, Point, Shift};
use crate::Element;
use crate::lanes::{self, LANES, Lanes, Simd};

/// The least and the greatest offsets at which a gang's sixteen items lie side by side.
#[derive(Clone, Copy)]
pub struct InteriorOffsets([Shift; 2]);

impl InteriorOffsets {
    pub const NONE: Self = Self([[1; 3], [-1; 3]]);

    /// For a full gang with these first and last centres.
    #[inline(always)]
    pub fn between<T: Element>(border: &Border<T>, first: Point, last: Point) -> Self {
        let mut offsets = [[0; 3]; 2];
        // Once the gang spans several indices of one axis, it touches both ends of the next.
        let mut spans = false;
        for (k, axis) in border.axes.iter().enumerate() {
            if !spans {
                (offsets[0][k], offsets[1][k]) =
                    (-(first[k] as isize), (axis.len - 1 - last[k]) as isize);
                spans = first[k] != last[k];
            } else if axis.margin() > 0 {
                return Self::NONE;
            }
        }
        Self(offsets)
    }

    #[inline(always)]
    pub(super) fn has(&self, offset: Shift) -> bool {
        let [least, greatest] = self.0;
        (least[0] <= offset[0] && offset[0] <= greatest[0])
            && (least[1] <= offset[1] && offset[1] <= greatest[1])
            && (least[2] <= offset[2] && offset[2] <= greatest[2])
    }
}

/// Reads the items `right` columns away from sixteen that lie side by side from `items` on. The
/// first of the sixteen is in column `col`. This is the common case, at the ends of rows.
///
/// # Safety
/// The contract of lane code holds, and the windows of the sixteen items are in memory. `right` is
/// within the radius, and a row has at least sixteen items, and at least `right` items.
#[inline(never)]
pub(super) unsafe fn across_side<T: Element>(
    border: &Border<T>,
    items: *const T,
    col: usize,
    right: isize,
    values: &mut MaybeUninit<Lanes<T>>,
) {
    // SAFETY: the contract of lane code is passed on, and each address is of an item or a fill.
    unsafe {
        lanes::with_simd(
            #[inline(always)]
            move || {
                let (width, col) = (border.axes[2].len as isize, col as isize);
                // A gang that runs from one row into the next has items on both sides.
                let beyond = col + LANES as isize - width;
                if beyond > 0 && col + right >= 0 && beyond + right <= width {
                    values.write(over_seam(border, items, width - col, right));
                    return;
                }
                let mut from = [items; LANES];
                for (lane, from) in from.iter_mut().enumerate() {
                    *from = items.wrapping_offset(lane as isize + right);
                }
                let outside = if right < 0 {
                    0..-right
                } else {
                    width - right..width
                };
                // The gang touches at most two rows, whose column 0 would be in these lanes.
                for start in [-col, width - col] {
                    let row = items.wrapping_offset(start);
                    for lane in
                        (start + outside.start).max(0)..(start + outside.end).min(LANES as isize)
                    {
                        from[lane as usize] = border.in_row(row, lane - start + right);
                    }
                }
                values.write(Lanes::gather(
                    #[inline(always)]
                    |lane| from[lane],
                ));
            },
        );
    }
}

/// As [`across_side`], where the next row starts in lane `seam`. Lanes that the offset moves across
/// the end of their row get their items by the edge's rule.
///
/// # Safety
/// As for [`across_side`], and all sixteen shifted places lie in the two rows.
#[inline(always)]
unsafe fn over_seam<T: Element>(
    border: &Border<T>,
    items: *const T,
    seam: isize,
    right: isize,
) -> Lanes<T> {
    let (start, passed) = match right {
        ..0 => (seam, seam..(seam - right).min(LANES as isize)),
        _ => (
            seam - border.axes[2].len as isize,
            (seam - right).max(0)..seam,
        ),
    };
    // SAFETY: the contract of lane code is passed on, and each address is of an item or a fill.
    unsafe {
        let mut values = Lanes::read_all(items.offset(right));
        for lane in passed {
            let item = border.in_row(items.wrapping_offset(start), lane - start + right);
            let only = u64::eq_lanes(Lanes::counting(1), u64::splat(lane as u64));
            Lanes::splat(item).blend_into(&raw mut values, only);
        }
        values
    }
}

/// The items at one checked offset from the centres of `count` outputs.
///
/// # Safety
/// The contract of lane code holds, the outputs' windows are in memory, and the offset is within
/// the radius.
#[inline(never)]
pub(super) unsafe fn across_any<T: Element>(
    border: &Border<T>,
    items: *const T,
    first: Point,
    count: usize,
    offset: Shift,
    values: &mut MaybeUninit<Lanes<T>>,
) {
    let (mut from, width) = ([items; LANES], border.axes[2].len);
    // SAFETY: the contract of lane code is passed on. A checked offset leads to an item or a fill.
    unsafe {
        lanes::with_simd(
            #[inline(always)]
            move || {
                let col = first[2] as isize + offset[2];
                if count == LANES
                    && first[2] + LANES + border.axes[2].margin() <= width
                    && (0..=width as isize - LANES as isize).contains(&col)
                    && let Ok(row) = border.row(items, first, offset)
                {
                    values.write(Lanes::read_all(row.offset(col)));
                    return;
                }
                border.row_parts(first, count, |centre, lanes| {
                    match border.row(items, centre, offset) {
                        Ok(row) => {
                            let cols = centre[2] as isize + offset[2]..;
                            for (from, col) in from[lanes].iter_mut().zip(cols) {
                                *from = border.in_row(row, col);
                            }
                        }
                        Err(fill) => from[lanes].fill(fill),
                    }
                });
                values.write(Lanes::gather(
                    #[inline(always)]
                    |lane| from[lane.min(count - 1)],
                ));
            },
        );
    }
}
