//! The windows of a gang of items, in lane code.

use std::marker::PhantomData;
use std::mem::MaybeUninit;

use skel_runtime::fault::Site;

use super::crossing::side_by_side;
use super::{Crossing, Offset, RawWindow, Shift};
use crate::lanes::{self, Builtin, Call, LANES, Lanes, Mask, Place, Wide, op};
use crate::{Element, Index};

/// The windows of `count` consecutive outputs, which take offsets of the type `O`.
#[derive(Clone, Copy)]
pub struct WideWindow<T: Copy, O> {
    /// The first output's window. It is marked interior only if all sixteen windows are interior
    /// and lie in one row.
    first: RawWindow<T>,
    count: usize,
    crossing: Crossing,
    offset_type: PhantomData<O>,
}

impl<T: Element, O: Offset> WideWindow<T, O> {
    #[inline(always)]
    pub(super) fn new(first: RawWindow<T>, count: usize, crossing: Crossing) -> Self {
        Self {
            first,
            count,
            crossing,
            offset_type: PhantomData,
        }
    }

    /// # Safety
    /// The contract of lane code holds.
    #[inline(always)]
    unsafe fn read_at(self, offset: Shift, site: Site) -> Lanes<T> {
        let Self { first, count, .. } = self;
        first.check(offset, site);
        let (is_flat, [deeper, down, right]) = (self.crossing.is_flat_at(offset), offset);
        let mut scratch = MaybeUninit::<[T; LANES]>::uninit();
        // SAFETY: the offset is checked, and only a flat gang reads and mends in place.
        unsafe {
            let mut from = first.inside(offset);
            if !first.interior && !is_flat {
                let (border, scratch) = (first.border(), scratch.as_mut_ptr().cast());
                from = side_by_side(border, first.items, first.centre, count, offset, scratch);
            }
            let mut values = Lanes::read_all(from);
            if !first.interior && is_flat {
                let level = first.inside([deeper, down, 0]);
                (self.crossing).mend(first.border(), level, right, &raw mut values);
            }
            values
        }
    }
}

/// Reads lane by lane, where the offsets differ.
///
/// # Safety
/// The windows of `count` outputs from `first` on are in memory. If `first` is interior, all
/// sixteen are.
#[inline(never)]
unsafe fn read_each<T: Element>(
    first: RawWindow<T>,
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

impl<T: Element, O: Offset<Index = I>, I: Index> Call<(WideWindow<T, O>,), Lanes<I>>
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

impl<T: Element, O: Offset<Index = I>, I: Index> Call<(WideWindow<T, O>,), Lanes<I>>
    for Builtin<op::Shape, T>
{
    #[inline(always)]
    unsafe fn call((window,): (WideWindow<T, O>,), _: Mask, _: Site) -> Lanes<I> {
        // SAFETY: the contract of lane code is passed on.
        unsafe { Lanes::splat(&O::index(window.first.border().shape())) }
    }
}
