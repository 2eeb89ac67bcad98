//! What the macros' expansions of iterators and closures need: constants that follow from types, and
//! functions that only relate types in the typed copy.

use std::iter::{Product, Sum, empty};

use num_traits::Num;

use super::checks::as_type;
use super::{Derives, Slot, Total};
use crate::Element;

#[diagnostic::on_unimplemented(
    message = "a kernel's `sum` and `product` take numbers, but these items are `{Self}`",
    note = "use `fold`, as in `fold(Vec3::ZERO, |sum, item| sum + item)`"
)]
pub trait Summand: Num + Element {}

#[diagnostic::do_not_recommend]
impl<T: Num + Element> Summand for T {}

const OWN_SUM: &str = "a kernel does not run your own `Sum` or `Product`; use `fold`";

/// What std's sum of no items gives. For floats that is a zero of either sign, by the release.
#[inline(always)]
pub fn empty_sum<T: Summand>() -> T {
    const { assert!(!T::SKEL_IS_DERIVED, "{}", OWN_SUM) };
    let single = as_type(&empty::<f32>().sum::<f32>());
    (single.or(as_type(&empty::<f64>().sum::<f64>()))).unwrap_or(T::zero())
}

#[inline(always)]
pub fn empty_product<T: Summand>() -> T {
    const { assert!(!T::SKEL_IS_DERIVED, "{}", OWN_SUM) };
    T::one()
}

/// Infers the types of a total and its items as `sum` does.
pub fn adds<T: Sum<I>, I>(_total: T, _item: I) {}

pub fn multiplies<T: Product<I>, I>(_total: T, _item: I) {}

/// Demands that `Ord` compare the value part by part.
pub fn is_ordered<T: Derives<Total>>(_: T) {}

/// Gives both values one type.
pub fn same_type<T>(_: T, _: T) {}

/// Gives an array the type that `from_fn`, by the path that the user wrote, returns.
pub fn made_by<T, const N: usize>(_: impl Fn(fn(usize) -> T) -> [T; N], _: [T; N]) {}

#[inline(always)]
pub fn array_len<T, const N: usize>(_: Slot<[T; N]>) -> usize {
    N
}

/// What has a `map` that calls its closure up to `N` times.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot call this method of `{Self}`",
    label = "it is not built in, and has no `#[kernel_fn]`",
    note = "a kernel knows the `map` of iterators, arrays, `Option` and `Result`"
)]
pub trait Maps<const N: usize> {}

#[diagnostic::do_not_recommend]
impl<T, const N: usize> Maps<N> for [T; N] {}
#[diagnostic::do_not_recommend]
impl<T> Maps<1> for Option<T> {}
#[diagnostic::do_not_recommend]
impl<T, E> Maps<1> for Result<T, E> {}
#[diagnostic::do_not_recommend]
impl<T: Maps<N>, const N: usize> Maps<N> for &T {}
#[diagnostic::do_not_recommend]
impl<T: Maps<N>, const N: usize> Maps<N> for &mut T {}

/// Gives the array for the results of a `map` its length.
pub fn maps<W: Maps<N>, R, const N: usize>(_whole: W, _results: [R; N]) {}

#[diagnostic::on_unimplemented(
    message = "a kernel cannot reverse, zip or step through a range of `{Self}`",
    note = "use a range of integers of up to 64 bits, and convert each item"
)]
pub trait Countable {}

macro_rules! countable {
    ($($ty:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Countable for $ty {}
    )*};
}

countable!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

pub fn countable<T: Countable>(end: T) -> T {
    end
}
