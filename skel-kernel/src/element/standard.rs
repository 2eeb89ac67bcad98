//! The enums and the errors of std that kernels use.

use std::array::TryFromSliceError;
use std::cmp::Ordering;
use std::convert::Infallible;
use std::num::{FpCategory, TryFromIntError};

use skel_macros::foreign_element;

use crate::kernel::{Arithmetic, Composite, Derives, Ownable, Value};
use crate::{element_value, owns_itself};

foreign_element! {
    enum Option<T> { None, Some(T) }
}

foreign_element! {
    enum Result<T, E> { Ok(T), Err(E) }
}

foreign_element! {
    #[repr(i8)]
    enum Ordering { Less, Equal, Greater }
}

foreign_element! {
    enum FpCategory { Nan, Infinite, Zero, Subnormal, Normal }
}

impl<T: Ownable> Ownable for Option<T> {
    type SkelOwned = Option<T::SkelOwned>;
    const SKEL_BORROWS: bool = T::SKEL_BORROWS;

    #[inline(always)]
    fn skel_owned(value: &Self) -> Self::SkelOwned {
        value.as_ref().map(T::skel_owned)
    }
}

impl<T: Ownable, E: Ownable> Ownable for Result<T, E> {
    type SkelOwned = Result<T::SkelOwned, E::SkelOwned>;
    const SKEL_BORROWS: bool = T::SKEL_BORROWS || E::SKEL_BORROWS;

    #[inline(always)]
    fn skel_owned(value: &Self) -> Self::SkelOwned {
        value.as_ref().map(T::skel_owned).map_err(E::skel_owned)
    }
}

impl<T: Ownable> Value for Option<T> {
    element_value!(Option<T::SkelOwned>);
}

impl<T: Ownable, E: Ownable> Value for Result<T, E> {
    element_value!(Result<T::SkelOwned, E::SkelOwned>);
}

impl<O, T> Composite<O> for Option<T> {}
impl<O, T, E> Composite<O> for Result<T, E> {}
impl<K, T: Derives<K>> Derives<K> for Option<T> {}
impl<K, T: Derives<K>, E: Derives<K>> Derives<K> for Result<T, E> {}

macro_rules! without_fields {
    ($($ty:ty),*) => {$(
        impl Ownable for $ty {
            owns_itself!();
        }

        impl Value for $ty {
            const IS_ENUM: bool = true;
            element_value!();
        }

        impl<O: Arithmetic> Composite<O> for $ty {}
        impl<K> Derives<K> for $ty {}
    )*};
}

without_fields!(Ordering, FpCategory);

/// What std keeps in these is private and may change, so a kernel can only pass them on.
macro_rules! errors {
    ($($ty:ty),*) => {$(
        impl Ownable for $ty {
            type SkelOwned = ();
            const SKEL_BORROWS: bool = true;

            #[inline(always)]
            fn skel_owned(_: &Self) {}
        }

        impl Value for $ty {
            element_value!(());
        }

        impl<O> Composite<O> for $ty {}
    )*};
}

errors!(Infallible, TryFromIntError, TryFromSliceError);
