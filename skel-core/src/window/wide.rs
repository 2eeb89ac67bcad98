//! The windows of a group of items, in lane code.

use std::marker::PhantomData;
use std::mem::MaybeUninit;

use super::frame::{Border, Frame, Spot};
use super::{Grid, Offset};
use crate::Element;
use crate::fault::Site;
use crate::lanes::{self, Group, LANES, Lanes, Mask, Place, Wide};

#[derive(Clone, Copy)]
pub struct WideWindow<T, O> {
    /// Interior only if all sixteen windows are, and lie in one row.
    first: Spot<T>,
    count: usize,
    offset: PhantomData<O>,
}

impl<T: Element, O: Offset> WideWindow<T, O> {
    #[inline(always)]
    pub(super) fn new<const RANK: usize>(frame: &Frame<T>, group: Group) -> Self {
        let mut first = frame.spot::<RANK>(group.start, LANES);
        first.interior &= group.count == LANES;
        Self {
            first,
            count: group.count,
            offset: PhantomData,
        }
    }

    #[inline(always)]
    unsafe fn read_at(self, offset: (isize, isize), site: Site) -> Lanes<T> {
        self.first.check(offset, site);
        let Spot {
            items,
            border,
            centre,
            interior,
            ..
        } = self.first;
        let mut copies = MaybeUninit::uninit();
        // SAFETY: in the interior, the sixteen items at a checked offset are side by side.
        unsafe {
            Lanes::read_all(match interior {
                true => self.first.address(offset),
                false => near_edge(&*border, items, centre, self.count, offset, &mut copies),
            })
        }
    }
}

/// The address of the items at one checked offset from a group's centres:
/// in the input if they lie side by side there, else in `copies`.
#[cold]
#[inline(never)]
unsafe fn near_edge<T: Element>(
    border: &Border<T>,
    items: *const T,
    centre: (usize, usize),
    count: usize,
    offset: (isize, isize),
    copies: &mut MaybeUninit<[T; LANES]>,
) -> *const T {
    let Grid { rows, cols } = border.grid;
    let inside = |col: usize| col.wrapping_add_signed(offset.1) < cols.len;
    let in_one_row = count == LANES && centre.1 + LANES + cols.margin() <= cols.len;
    // SAFETY: a checked offset leads to an item or a fill.
    let read = |centre| unsafe { *border.address(items, centre, offset) };
    if !in_one_row || !rows.has_item(centre.0, offset.0) {
        return copies
            .write(border.centres(centre, count).map(read))
            .as_ptr();
    }
    let row = border.address(items, (centre.0, 0), (offset.0, 0));
    let first = row.wrapping_add(centre.1).wrapping_offset(offset.1);
    if inside(centre.1) && inside(centre.1 + LANES - 1) {
        return first;
    }
    let item = |lane| match inside(centre.1 + lane) {
        // SAFETY: this column is in the row.
        true => unsafe { *first.wrapping_add(lane) },
        false => read((centre.0, centre.1 + lane)),
    };
    copies.write(std::array::from_fn(item)).as_ptr()
}

/// Reads lane by lane, where the offsets differ.
#[inline(never)]
unsafe fn read_each<T: Element>(
    first: Spot<T>,
    count: usize,
    [down, right]: [Lanes<i64>; 2],
    active: u32,
    site: Site,
) -> [T; LANES] {
    // SAFETY: the border outlives its windows, and a checked offset leads to an item or a fill.
    unsafe {
        let border = &*first.border;
        let centres = border.centres(first.centre, count);
        std::array::from_fn(|lane| {
            let offset = match active >> lane & 1 {
                0 => (0, 0),
                _ => (down.lane(lane) as isize, right.lane(lane) as isize),
            };
            first.check(offset, site);
            *border.address(first.items, centres[lane], offset)
        })
    }
}

impl<T: Element, O: Offset> Wide for WideWindow<T, O> {
    lanes::refers!();
}

impl<T: Element, O: Offset> Place for WideWindow<T, O> {
    lanes::opaque!();
}

impl<T: Element, O: Offset> lanes::Index<O> for WideWindow<T, O> {
    type Same = Lanes<T>;
    type Each = Lanes<T>;

    #[inline(always)]
    unsafe fn same(self, offset: O, _: Mask, site: Site) -> Lanes<T> {
        // SAFETY: the contract of lane code is passed on.
        unsafe { self.read_at(offset.pair(), site) }
    }

    #[inline(always)]
    unsafe fn each(self, offsets: Lanes<O>, mask: Mask, site: Site) -> Lanes<T> {
        // SAFETY: the contract of lane code is passed on.
        unsafe {
            let (down, right) = O::pairs(offsets);
            match (lanes::common(down.cast()), lanes::common(right.cast())) {
                (Some(down), Some(right)) => self.read_at((down as isize, right as isize), site),
                _ => Lanes::read_all(
                    read_each(
                        self.first,
                        self.count,
                        [down.cast(), right.cast()],
                        mask.bits(),
                        site,
                    )
                    .as_ptr(),
                ),
            }
        }
    }
}
