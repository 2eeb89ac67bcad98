//! The checks that scalar code makes ahead of Rust's own, so that it faults where Rust would panic.

use std::ops::{
    Index, IndexMut, Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive,
};
use std::slice::SliceIndex;

use skel_runtime::fault::{self, Cause, Site};

use super::Slot;

/// An index or a range of a slice.
pub trait Bounds {
    fn check(&self, len: usize, site: Site);
}

impl Bounds for usize {
    #[inline(always)]
    fn check(&self, len: usize, site: Site) {
        fault::check_below(Cause::Index, site, *self, len);
    }
}

macro_rules! ranges {
    ($($ty:ty => |$range:ident, $len:ident| $ends:expr;)*) => {$(
        impl Bounds for $ty {
            #[inline(always)]
            fn check(&self, $len: usize, site: Site) {
                let $range = self;
                let (start, end) = $ends;
                fault::check_range(site, start, end, $len);
            }
        }
    )*};
}

ranges! {
    Range<usize> => |r, len| (r.start, r.end);
    RangeInclusive<usize> => |r, len| (*r.start(), r.end().saturating_add(1));
    RangeFrom<usize> => |r, len| (r.start, len);
    RangeTo<usize> => |r, len| (0, r.end);
    RangeToInclusive<usize> => |r, len| (0, r.end.saturating_add(1));
    RangeFull => |_r, len| (0, len);
}

/// `a[i]` becomes `a[a.__check(i, site)]`, which keeps the borrow rules of built-in indexing.
pub trait CheckIndex {
    fn __check(&self, index: usize, site: Site) -> usize;
}

impl<T> CheckIndex for [T] {
    #[inline(always)]
    fn __check(&self, index: usize, site: Site) -> usize {
        index.check(self.len(), site);
        index
    }
}

/// Checks `a[i]` where `a` is an array that is itself an indexed item. Only its type is needed.
#[inline(always)]
pub fn check_item<T, const N: usize>(_: Slot<[T; N]>, index: usize, site: Site) -> usize {
    index.check(N, site);
    index
}

/// Where `i` is a range or `a` cannot be computed twice, `a[i]` becomes `a[At(i, site)]`.
pub struct At<I>(pub I, pub Site);

impl<T, I: Bounds + SliceIndex<[T]>> Index<At<I>> for [T] {
    type Output = I::Output;

    #[inline(always)]
    fn index(&self, at: At<I>) -> &I::Output {
        at.0.check(self.len(), at.1);
        &self[at.0]
    }
}

impl<T, I: Bounds + SliceIndex<[T]>> IndexMut<At<I>> for [T] {
    #[inline(always)]
    fn index_mut(&mut self, at: At<I>) -> &mut I::Output {
        at.0.check(self.len(), at.1);
        &mut self[at.0]
    }
}

impl<T, I: Bounds + SliceIndex<[T]>> Index<At<I>> for Vec<T> {
    type Output = I::Output;

    #[inline(always)]
    fn index(&self, at: At<I>) -> &I::Output {
        &self.as_slice()[at]
    }
}

/// `value`, if its type is `N` or `&N`. Generic code need not know that an
/// operand is an element, so the test is on the type's identity.
#[inline]
pub(super) fn as_type<T, N: Copy>(value: &T) -> Option<N> {
    let value = std::ptr::from_ref(value);
    // SAFETY: each cast is to the type that `T` has just proved to be.
    unsafe {
        if typeid::of::<T>() == typeid::of::<N>() {
            Some(*value.cast::<N>())
        } else if typeid::of::<T>() == typeid::of::<&N>() {
            Some(**value.cast::<&N>())
        } else {
            None
        }
    }
}

/// Precedes `/` and `%`, whatever the operands' types.
#[inline]
fn check_division<A, B>(dividend: &A, divisor: &B, site: Site) {
    macro_rules! check {
        ($($ty:ty),*) => {$(
            if let Some(b) = as_type::<B, $ty>(divisor)
                && let Some(a) = as_type::<A, $ty>(dividend)
                && a.checked_div(b).is_none()
            {
                let cause = if b == 0 { Cause::DivisionByZero } else { Cause::DivisionOverflow };
                fault::raise(cause, site, 0, 0);
            }
        )*};
    }
    check!(
        i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize
    );
}

#[inline(always)]
pub fn divide<A, B, R>(a: A, b: B, site: Site, operator: impl FnOnce(A, B) -> R) -> R {
    check_division(&a, &b, site);
    operator(a, b)
}

#[inline(always)]
pub fn divide_in_place<A, B>(b: B, a: &mut A, site: Site, operator: impl FnOnce(&mut A, B)) {
    check_division(a, &b, site);
    operator(a, b);
}

#[inline(always)]
pub fn fail(message: &'static str, site: Site) -> ! {
    fault::raise(Cause::Message(message), site, 0, 0)
}

/// Faults if the argument of `step_by` is zero.
#[inline(always)]
pub fn check_step(step: usize, message: &'static str, site: Site) -> usize {
    if step == 0 {
        fail(message, site);
    }
    step
}
