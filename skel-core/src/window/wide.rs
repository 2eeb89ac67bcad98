//! The windows of a group of items, in lane code.

use std::marker::PhantomData;
use std::mem::MaybeUninit;

use super::{Border, Offset, Point, Shift, Spot};
use crate::fault::Site;
use crate::lanes::{self, Builtin, Call, LANES, Lanes, Mask, Place, Wide, op};
use crate::{Element, Shape};

/// The least and the greatest offsets at which a group's sixteen items lie side by side.
#[derive(Clone, Copy)]
pub struct Room([Shift; 2]);

impl Room {
    pub(crate) const NONE: Self = Self([[1; 3], [-1; 3]]);

    /// For a full group with these first and last centres.
    #[inline(always)]
    pub(crate) fn between<T: Element>(border: &Border<T>, first: Point, last: Point) -> Self {
        let mut room = [[0; 3]; 2];
        // Once the group spans several places of one axis, it touches both ends of the next.
        let mut spans = false;
        for (k, axis) in border.axes.iter().enumerate() {
            if !spans {
                (room[0][k], room[1][k]) =
                    (-(first[k] as isize), (axis.len - 1 - last[k]) as isize);
                spans = first[k] != last[k];
            } else if axis.margin() > 0 {
                return Self::NONE;
            }
        }
        Self(room)
    }

    #[inline(always)]
    fn has(&self, offset: Shift) -> bool {
        let [least, greatest] = self.0;
        (least[0] <= offset[0] && offset[0] <= greatest[0])
            && (least[1] <= offset[1] && offset[1] <= greatest[1])
            && (least[2] <= offset[2] && offset[2] <= greatest[2])
    }
}

#[derive(Clone, Copy)]
pub struct WideWindow<T: Copy, O> {
    /// Interior only if all sixteen windows are, and lie in one row.
    first: Spot<T>,
    count: usize,
    room: Room,
    offset: PhantomData<O>,
}

impl<T: Element, O: Offset> WideWindow<T, O> {
    #[inline(always)]
    pub(super) fn new(first: Spot<T>, count: usize, room: Room) -> Self {
        Self {
            first,
            count,
            room,
            offset: PhantomData,
        }
    }

    #[inline(always)]
    unsafe fn read_at(self, offset: Shift, site: Site) -> Lanes<T> {
        let Self { first, count, .. } = self;
        first.check(offset, site);
        let mut copies = MaybeUninit::uninit();
        // SAFETY: the sixteen items at a checked offset are side by side where no edge
        // comes between them, and else copied.
        unsafe {
            Lanes::read_all(match first.interior || self.room.has(offset) {
                true => first.inside(offset),
                false => {
                    let (items, centre) = (first.items, first.centre);
                    across_edge(first.border(), items, centre, count, offset, &mut copies)
                }
            })
        }
    }
}

/// The address of the items at one checked offset from a group's centres:
/// in the input if they lie side by side there, else in `copies`.
#[inline(never)]
unsafe fn across_edge<T: Element>(
    border: &Border<T>,
    items: *const T,
    first: Point,
    count: usize,
    offset: Shift,
    copies: &mut MaybeUninit<[T; LANES]>,
) -> *const T {
    let (copies, width) = (copies.as_mut_ptr().cast::<T>(), border.axes[2].len as isize);
    let mut result = copies.cast_const();
    // SAFETY: a checked offset leads to an item or a fill, and each lane has a place.
    unsafe {
        border.segments(first, count, |centre, lanes| {
            let row = match border.row(items, centre, offset) {
                Ok(row) => row,
                Err(fill) => return lanes.for_each(|lane| copies.add(lane).write(*fill)),
            };
            // Lane `n` wants column `left + n`.
            let left = centre[2] as isize + offset[2] - lanes.start as isize;
            let lane = |col: isize| (col - left).clamp(lanes.start as isize, lanes.end as isize);
            let inside = lane(0) as usize..lane(width) as usize;
            let from = row.wrapping_offset(left + inside.start as isize);
            if inside.len() == LANES {
                return result = from;
            }
            if !inside.is_empty() {
                from.copy_to_nonoverlapping(copies.add(inside.start), inside.len());
            }
            for lane in (lanes.start..inside.start).chain(inside.end..lanes.end) {
                let item = border.in_row(row, left + lane as isize);
                copies.add(lane).write(*item);
            }
        });
        (count..LANES).for_each(|lane| copies.add(lane).write(*copies.add(count - 1)));
    }
    result
}

/// Reads lane by lane, where the offsets differ.
#[inline(never)]
unsafe fn read_each<T: Element>(
    first: Spot<T>,
    count: usize,
    offsets: [Lanes<i64>; 3],
    active: u32,
    site: Site,
) -> [T; LANES] {
    let centres = first.border().centres(first.centre, count);
    // SAFETY: a checked offset leads to an item or a fill.
    std::array::from_fn(|lane| unsafe {
        let offset = match active >> lane & 1 {
            0 => [0; 3],
            _ => offsets.each_ref().map(|along| along.lane(lane) as isize),
        };
        first.check(offset, site);
        match first.interior {
            true => *first.inside(offset).add(lane),
            false => *first.border().address(first.items, centres[lane], offset),
        }
    })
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
        unsafe { self.read_at(offset.shift(), site) }
    }

    #[inline(always)]
    unsafe fn each(self, offsets: Lanes<O>, mask: Mask, site: Site) -> Lanes<T> {
        // SAFETY: the contract of lane code is passed on.
        unsafe {
            let [deeper, down, right] = O::shifts(offsets);
            if let Some(deeper) = lanes::common(deeper.cast())
                && let Some(down) = lanes::common(down.cast())
                && let Some(right) = lanes::common(right.cast())
            {
                return self.read_at([deeper as isize, down as isize, right as isize], site);
            }
            let offsets = [deeper.cast(), down.cast(), right.cast()];
            Lanes::read_all(read_each(self.first, self.count, offsets, mask.bits(), site).as_ptr())
        }
    }
}

impl<T: Element, O: Offset<Index = I>, I: Shape> Call<(WideWindow<T, O>,), Lanes<I>>
    for Builtin<op::Position, T>
{
    #[inline(always)]
    unsafe fn call((window,): (WideWindow<T, O>,), _: Mask, _: Site) -> Lanes<I> {
        let (border, centre) = (window.first.border(), window.first.centre);
        let index = |centre| O::index(border.position(centre));
        let cols = border.axes[2];
        // SAFETY: the contract of lane code is passed on.
        unsafe {
            if window.first.interior
                || (window.count == LANES && centre[2] + LANES + cols.margin() <= cols.len)
            {
                return I::along_row(index(centre));
            }
            Lanes::read_all(border.centres(centre, window.count).map(index).as_ptr())
        }
    }
}

impl<T: Element, O: Offset<Index = I>, I: Shape> Call<(WideWindow<T, O>,), Lanes<I>>
    for Builtin<op::Shape, T>
{
    #[inline(always)]
    unsafe fn call((window,): (WideWindow<T, O>,), _: Mask, _: Site) -> Lanes<I> {
        // SAFETY: the contract of lane code is passed on.
        unsafe { Lanes::splat(&O::index(window.first.border().shape())) }
    }
}
