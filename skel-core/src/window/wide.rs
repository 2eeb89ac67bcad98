//! The windows of a group of items, in lane code.

use std::marker::PhantomData;

use super::{Frame, Offset, Spot};
use crate::Element;
use crate::fault::Site;
use crate::lanes::{self, Group, LANES, Lanes, Mask, Place, Wide};

#[derive(Clone, Copy)]
pub struct WideWindow<T, O, const RANK: usize> {
    /// Interior only if all sixteen windows are, and lie in one row.
    first: Spot<T>,
    group: Group,
    offset: PhantomData<O>,
}

impl<T: Element, O: Offset, const RANK: usize> WideWindow<T, O, RANK> {
    #[inline(always)]
    pub(super) fn new(frame: Frame<T>, group: Group) -> Self {
        let mut first = frame.spot::<RANK>(group.start, LANES);
        first.interior &= group.count == LANES;
        Self {
            first,
            group,
            offset: PhantomData,
        }
    }

    /// Reads lane by lane: at an edge, or where the offsets differ.
    #[inline(never)]
    unsafe fn read_each(
        self,
        down: Lanes<isize>,
        right: Lanes<isize>,
        active: u32,
        site: Site,
    ) -> [T; LANES] {
        // SAFETY: the lanes are integers, and a checked offset leads to an item or a fill.
        std::array::from_fn(|lane| unsafe {
            let spot = self.first.frame.spot::<RANK>(self.group.item(lane), 1);
            let offset = match active >> lane & 1 {
                0 => (0, 0),
                _ => (
                    down.cast::<i64>().lane(lane) as isize,
                    right.cast::<i64>().lane(lane) as isize,
                ),
            };
            spot.check(offset, site);
            *spot.address(offset)
        })
    }

    #[inline(always)]
    unsafe fn read_at(self, offset: (isize, isize), site: Site) -> Lanes<T> {
        self.first.check(offset, site);
        // SAFETY: in the interior, the sixteen items at a checked offset are side by side.
        unsafe {
            if self.first.interior {
                return Lanes::read_all(self.first.address(offset));
            }
            Lanes::read_all(
                self.read_each(Lanes::splat(&offset.0), Lanes::splat(&offset.1), !0, site)
                    .as_ptr(),
            )
        }
    }
}

impl<T: Element, O: Offset, const RANK: usize> Wide for WideWindow<T, O, RANK> {
    lanes::refers!();
}

impl<T: Element, O: Offset, const RANK: usize> Place for WideWindow<T, O, RANK> {
    lanes::opaque!();
}

impl<T: Element, O: Offset, const RANK: usize> lanes::Index<O> for WideWindow<T, O, RANK> {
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
                _ => Lanes::read_all(self.read_each(down, right, mask.bits(), site).as_ptr()),
            }
        }
    }
}
