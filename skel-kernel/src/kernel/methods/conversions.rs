//! `into` and `try_into`.

use skel_macros::built_in_methods;

use super::integer::Integer;
use super::integer::bytes::try_from;
use super::slice::items::to_array;
use crate::Element;
use crate::kernel::{Conversion, IntoOther, Settled, Value};

built_in_methods! {
    pub trait Conversions: Sized {
        fn into<T>(self) -> T
        where
            Self: Value + IntoOther + Into<T>,
            T: Value + Settled<Conversion, Self, (<T as Value>::Depth, <Self as Value>::Depth)>,
        = T::Marker;

        fn try_into<T: TryFrom<Self>>(self) -> Result<T, T::Error> where Self: Tries<T> = <Self as Tries<T>>::Marker;
    }
}

impl<T> Conversions for T {}

#[diagnostic::on_unimplemented(
    message = "a kernel cannot try to convert a `{Self}` to a `{T}`",
    note = "it can between integers, and from a slice to an array; write a `#[kernel_fn]` that gives an `Option`"
)]
pub trait Tries<T> {
    type Marker;
}

#[diagnostic::do_not_recommend]
impl<A: Integer, T: Integer> Tries<T> for A {
    type Marker = try_from<A, T>;
}

#[diagnostic::do_not_recommend]
impl<T: Element, const N: usize> Tries<[T; N]> for &[T] {
    type Marker = to_array<T, N>;
}
