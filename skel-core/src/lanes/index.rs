//! Checked indexing. Only active lanes can fault, and idle ones are steered to item 0.

use super::{Address, LANES, Lanes, Mask, Place, Ref, Simd, Slice, Wide, arch};
use crate::Element;
use crate::fault::{self, Cause, Site};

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

/// `self[index]`, where the index has the type `I` in scalar code.
pub trait Index<I>: Place {
    /// The result for an index that all lanes share.
    type Same: Wide;
    type Each: Wide;

    unsafe fn same(self, index: I, mask: Mask, site: Site) -> Self::Same;
    unsafe fn each(self, index: Lanes<I>, mask: Mask, site: Site) -> Self::Each;
}

/// Whether an active lane has its top bit set. No length reaches 2^63, so the
/// checks gather their differences' signs, which costs less than comparing.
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
#[inline(always)]
pub(crate) unsafe fn below(
    index: Lanes<u64>,
    len: Lanes<u64>,
    mask: Mask,
    cause: Cause,
    site: Site,
) -> Lanes<u64> {
    let room = u64::sub_lanes(u64::sub_lanes(len, u64::splat(1)), index);
    if any_negative(u64::or_lanes(index, room), mask) {
        let check = move |[index, len, _]: [usize; 3]| fault::check_below(cause, site, index, len);
        find_fault([index, len, room], mask.bits(), check);
    }
    u64::select(mask, index, u64::splat(0))
}

impl<T: Element, A: Address> Slice<T, A> {
    /// `len` items from `start`, unchecked.
    #[inline(always)]
    pub(crate) unsafe fn run(self, start: Lanes<u64>, len: Lanes<u64>) -> Slice<T, A::Spread> {
        let offsets = u64::mul_lanes(start, u64::splat(size_of::<T>() as u64));
        let first = Ref::at(self.first.0.spread(offsets, size_of::<T>()));
        Slice { first, len }
    }

    /// Gives idle lanes, whose own slices may be empty, the address of an active one.
    #[inline(always)]
    unsafe fn readable(self, mask: Mask) -> Self {
        let first = Ref::at(self.first.0.only(mask));
        Self { first, ..self }
    }

    #[inline(always)]
    pub(crate) unsafe fn item(self, index: Lanes<u64>) -> Ref<T, A::Spread> {
        self.run(index, self.len).first
    }
}

impl<T: Element, A: Address> Index<usize> for Slice<T, A> {
    type Same = Ref<T, A>;
    type Each = Ref<T, A::Spread>;

    #[inline(always)]
    unsafe fn same(self, index: usize, mask: Mask, site: Site) -> Self::Same {
        if A::SAME {
            fault::check_below(Cause::Index, site, index, self.len.lane(0) as usize);
        } else {
            below(u64::splat(index as u64), self.len, mask, Cause::Index, site);
        }
        let first = self.readable(mask).first.0;
        if const { !A::SAME && size_of::<T>() == 4 }
            && index < 4
            && !any_negative(u64::sub_lanes(self.len, u64::splat(4)), mask)
        {
            return Ref::at(first.in_quad(index));
        }
        Ref::at(first.advance(index * size_of::<T>()))
    }

    #[inline(always)]
    unsafe fn each(self, index: Lanes<usize>, mask: Mask, site: Site) -> Self::Each {
        let index = below(index.cast(), self.len, mask, Cause::Index, site);
        self.readable(mask).item(index)
    }
}

impl<T: Element, A: Address, const N: usize> Index<usize> for Ref<[T; N], A> {
    type Same = Ref<T, A>;
    type Each = Ref<T, A::Spread>;

    #[inline(always)]
    unsafe fn same(self, index: usize, _: Mask, site: Site) -> Self::Same {
        fault::check_below(Cause::Index, site, index, N);
        Ref::at(self.0.advance(index * size_of::<T>()))
    }

    #[inline(always)]
    unsafe fn each(mut self, index: Lanes<usize>, mask: Mask, site: Site) -> Self::Each {
        let items = Sequence::items(&raw mut self);
        items.item(below(index.cast(), items.len, mask, Cause::Index, site))
    }
}

/// `sequence[..]`.
#[inline(always)]
pub unsafe fn whole<T: Element, S: Sequence<T>>(mut sequence: S) -> Slice<T, S::At> {
    S::items(&raw mut sequence)
}

/// `items[start..end]`. No end means the length.
#[inline(always)]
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
    let (len, room) = (u64::sub_lanes(end, start), u64::sub_lanes(items.len, end));
    if any_negative(
        u64::or_lanes(u64::or_lanes(start, len), u64::or_lanes(end, room)),
        mask,
    ) {
        let check = move |[start, end, len]: [usize; 3]| fault::check_range(site, start, end, len);
        find_fault([start, end, items.len], mask.bits(), check);
    }
    items.run(start, len)
}
