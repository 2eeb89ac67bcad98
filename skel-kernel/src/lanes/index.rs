//! Checked indexing. Only active lanes can fault, and idle ones are steered to item 0.

use std::hint::select_unpredictable;

use skel_runtime::fault::{self, Cause, Site};

use super::address::{common, steps_by};
use super::arch::copied;
use super::{Address, LANES, Lanes, Local, Mask, Place, Ref, Simd, Slice, Wide, arch};
use crate::Element;

/// An array or a slice, by value or by reference.
pub trait Sequence<T>: Wide {
    type At: Address;

    unsafe fn items(variable: *mut Self) -> Slice<T, Self::At>;
}

impl<T: Element, A: Address> Sequence<T> for Slice<T, A> {
    type At = A;

    #[inline(always)]
    unsafe fn items(variable: *mut Self) -> Self {
        *variable
    }
}

impl<T: Element, A: Address, const N: usize> Sequence<T> for Ref<[T; N], A> {
    type At = A;

    #[inline(always)]
    unsafe fn items(variable: *mut Self) -> Slice<T, A> {
        let (first, len) = (Ref::at((*variable).0), u64::splat(N as u64));
        Slice { first, len }
    }
}

/// A copy of an array, which stands for a reference to it.
impl<T: Element, const N: usize> Sequence<T> for Lanes<[T; N]> {
    type At = Local;

    #[inline(always)]
    unsafe fn items(variable: *mut Self) -> Slice<T, Local> {
        whole(Ref::local(variable))
    }
}

/// `self[index]`, where the index has the type `I` in scalar code.
pub trait Index<I>: Place {
    /// The result for an index that all lanes share.
    type Same: Wide;
    type Each: Wide;

    unsafe fn same(self, index: I, mask: Mask, site: Site) -> Self::Same;
    unsafe fn each(self, index: Lanes<I>, mask: Mask, site: Site) -> Self::Each;

    /// As [`Self::same`], for a literal.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn fixed(self, index: I, mask: Mask, site: Site) -> Self::Same {
        self.same(index, mask, site)
    }

    /// As [`Self::each`], given the index's uniform terms, which are only a hint.
    #[inline(always)]
    unsafe fn sum<const N: usize>(
        self,
        index: Lanes<I>,
        _: [Term; N],
        mask: Mask,
        site: Site,
    ) -> Self::Each {
        self.each(index, mask, site)
    }
}

/// What is added to an index, or subtracted from it.
#[derive(Clone, Copy)]
pub enum Term {
    Add(usize),
    Sub(usize),
}

/// The unchecked index `apart + shift`, of which `shift` is uniform. In `a[i + k]`, a test of `i`
/// holds for each `k`, so the optimiser takes the test out of a loop.
#[derive(Clone, Copy)]
pub struct Lookup {
    pub(super) apart: Lanes<u64>,
    pub(super) shift: usize,
    pub(crate) cause: Cause,
    mask: Mask,
    site: Site,
}

impl Lookup {
    #[inline(always)]
    pub(crate) unsafe fn new(index: Lanes<usize>, mask: Mask, site: Site) -> Self {
        Self {
            apart: index.cast(),
            shift: 0,
            cause: Cause::Index,
            mask,
            site,
        }
    }

    /// The same index, with a term moved into the shift.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn taking(self, term: Term) -> Self {
        let (apart, shift) = match term {
            Term::Add(term) => (
                u64::sub_lanes(self.apart, u64::splat(term as u64)),
                self.shift.wrapping_add(term),
            ),
            Term::Sub(term) => (
                u64::add_lanes(self.apart, u64::splat(term as u64)),
                self.shift.wrapping_sub(term),
            ),
        };
        Self {
            apart,
            shift,
            ..self
        }
    }

    /// Whether each lane's index is `step` more than that of the lane before, and all are below
    /// `len`. In a loop over the shift, only one comparison remains.
    #[inline(always)]
    pub(super) unsafe fn steps_within(self, step: usize, len: usize) -> bool {
        let spare = len.saturating_sub((LANES - 1) * step);
        let spare = select_unpredictable(steps_by(self.apart, step), spare, 0);
        (self.apart.first() as usize).wrapping_add(self.shift) < spare
    }

    /// Checks each active lane, and gives `apart` with the idle ones steered to item 0.
    #[inline(always)]
    pub(super) unsafe fn checked(self, len: usize) -> Lanes<u64> {
        let (shift, len) = (u64::splat(self.shift as u64), u64::splat(len as u64));
        let index = u64::add_lanes(self.apart, shift);
        u64::sub_lanes(below(index, len, self.mask, self.cause, self.site), shift)
    }
}

/// Whether an active lane has its top bit set. No length reaches 2^63, so bounds checks subtract
/// and test the signs together, which costs less than comparing.
#[inline(always)]
unsafe fn any_negative(values: Lanes<u64>, mask: Mask) -> bool {
    arch::any_top_bit(u64::select(mask, values, u64::splat(0)))
}

/// Runs scalar code's check on the active lanes, one of which fails it.
#[cold]
#[inline(never)]
unsafe fn find_fault(values: [Lanes<u64>; 3], active: u32, check: impl Fn([usize; 3])) -> ! {
    for lane in (0..LANES).filter(|lane| active >> lane & 1 == 1) {
        check(values.each_ref().map(|values| values.lane(lane) as usize));
    }
    unreachable!("a lane is out of bounds")
}

/// `index` in the active lanes, where it must be below `len`, and zero in the others.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) unsafe fn below(
    index: Lanes<u64>,
    len: Lanes<u64>,
    mask: Mask,
    cause: Cause,
    site: Site,
) -> Lanes<u64> {
    let spare = u64::sub_lanes(u64::sub_lanes(len, u64::splat(1)), index);
    if any_negative(u64::or_lanes(index, spare), mask) {
        let check = move |[index, len, _]: [usize; 3]| fault::check_below(cause, site, index, len);
        find_fault(
            [copied(index), copied(len), Lanes::zeroed()],
            mask.bits(),
            check,
        );
    }
    u64::select(mask, index, u64::splat(0))
}

impl<T: Element, A: Address> Slice<T, A> {
    /// `len` items from `start`, unchecked.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn run(self, start: Lanes<u64>, len: Lanes<u64>) -> Slice<T, A::Spread> {
        let offsets = u64::mul_lanes(start, u64::splat(size_of::<T>() as u64));
        let first = Ref::at(
            self.first
                .0
                .spread_among::<T>(self.len.first() as usize, offsets),
        );
        Slice { first, len }
    }

    /// Gives idle lanes, whose own slices may be empty, the address of an active one.
    #[inline(always)]
    unsafe fn readable(self, mask: Mask) -> Self {
        let first = Ref::at(self.first.0.only(mask));
        Self { first, ..self }
    }

    /// A checked index. Idle lanes' own slices may be empty.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn look_up(self, lookup: Lookup) -> Ref<T, A::Spread> {
        if let Some(place) = self.first.0.look_up::<T>(self.len.first() as usize, lookup) {
            return Ref::at(place);
        }
        let Lookup {
            mask, cause, site, ..
        } = lookup;
        let index = u64::add_lanes(lookup.apart, u64::splat(lookup.shift as u64));
        self.readable(mask)
            .item(below(index, self.len, mask, cause, site))
    }

    #[inline(always)]
    pub(crate) unsafe fn item(self, index: Lanes<u64>) -> Ref<T, A::Spread> {
        self.run(index, self.len).first
    }
}

impl<T: Element, A: Address> Index<usize> for Slice<T, A> {
    type Same = Ref<T, A>;
    type Each = Ref<T, A::Spread>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn same(self, index: usize, mask: Mask, site: Site) -> Self::Same {
        if A::SAME || common(self.len).is_some() {
            fault::check_below(Cause::Index, site, index, self.len.first() as usize);
        } else {
            below(u64::splat(index as u64), self.len, mask, Cause::Index, site);
        }
        Ref::at(self.readable(mask).first.0.advance(index * size_of::<T>()))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn fixed(self, index: usize, mask: Mask, site: Site) -> Self::Same {
        if const { !A::SAME && size_of::<T>() == 4 }
            && index < 4
            && !any_negative(u64::sub_lanes(self.len, u64::splat(4)), mask)
        {
            return Ref::at(self.readable(mask).first.0.in_quad(index));
        }
        self.same(index, mask, site)
    }

    #[inline(always)]
    unsafe fn each(self, index: Lanes<usize>, mask: Mask, site: Site) -> Self::Each {
        self.look_up(Lookup::new(index, mask, site))
    }

    #[inline(always)]
    unsafe fn sum<const N: usize>(
        self,
        index: Lanes<usize>,
        terms: [Term; N],
        mask: Mask,
        site: Site,
    ) -> Self::Each {
        let mut lookup = Lookup::new(index, mask, site);
        // A loop would be unrolled too late for the terms to cancel.
        if const { N > 0 } {
            lookup = lookup.taking(terms[0]);
        }
        if const { N > 1 } {
            lookup = lookup.taking(terms[1]);
        }
        self.look_up(lookup)
    }
}

impl<T: Element, A: Address, const N: usize> Index<usize> for Ref<[T; N], A> {
    type Same = Ref<T, A>;
    type Each = Ref<T, A::Spread>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn same(self, index: usize, _: Mask, site: Site) -> Self::Same {
        fault::check_below(Cause::Index, site, index, N);
        Ref::at(self.0.advance(index * size_of::<T>()))
    }

    #[inline(always)]
    unsafe fn each(mut self, index: Lanes<usize>, mask: Mask, site: Site) -> Self::Each {
        let items = Sequence::items(&raw mut self);
        if A::SAME {
            return items.each(index, mask, site);
        }
        items.item(below(index.cast(), items.len, mask, Cause::Index, site))
    }
}

/// `sequence[..]`.
#[inline(always)]
pub unsafe fn whole<T: Element, S: Sequence<T>>(mut sequence: S) -> Slice<T, S::At> {
    S::items(&raw mut sequence)
}

/// `items[start..end]`. No end means the length.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn range<T: Element, A: Address>(
    items: Slice<T, A>,
    start: Lanes<usize>,
    end: Option<Lanes<usize>>,
    mask: Mask,
    site: Site,
) -> Slice<T, A::Spread> {
    let start = start.cast();
    let end = match end {
        Some(end) => end.cast(),
        None => items.len,
    };
    let (len, spare) = (u64::sub_lanes(end, start), u64::sub_lanes(items.len, end));
    if any_negative(
        u64::or_lanes(u64::or_lanes(start, len), u64::or_lanes(end, spare)),
        mask,
    ) {
        let check = move |[start, end, len]: [usize; 3]| fault::check_range(site, start, end, len);
        find_fault(
            [copied(start), copied(end), copied(items.len)],
            mask.bits(),
            check,
        );
    }
    items.run(start, len)
}
