//! Arrays and tuples.

use std::mem::offset_of;

use skel_runtime::ir::{self, Type};

use crate::kernel::{Composite, Derives, IntoOther, Ownable, Value};
use crate::lanes::{Field, Leaves, NotScalar};
use crate::{Element, element_value};

// SAFETY: an array is its items, end to end.
unsafe impl<T: Element, const N: usize> Element for [T; N] {
    const TYPE: &'static Type = &Type::Array(T::TYPE, N);
    const SKEL_SAMPLE: Self = [T::SKEL_SAMPLE; N];
    type Primitive = NotScalar;

    #[inline(always)]
    unsafe fn leaves(visitor: &impl Leaves, offset: usize) {
        for i in 0..N {
            // SAFETY: item `i` of the caller's value lies here.
            unsafe { T::leaves(visitor, offset + i * size_of::<T>()) }
        }
    }
}

impl<T: Ownable, const N: usize> Ownable for [T; N] {
    type SkelOwned = [T::SkelOwned; N];
    const SKEL_BORROWS: bool = T::SKEL_BORROWS;

    #[inline(always)]
    fn skel_owned(value: &Self) -> Self::SkelOwned {
        value.each_ref().map(T::skel_owned)
    }
}

impl<T: Ownable, const N: usize> Value for [T; N] {
    element_value!([T::SkelOwned; N]);
}

impl<O, T, const N: usize> Composite<O> for [T; N] {}
impl<K, T: Derives<K>, const N: usize> Derives<K> for [T; N] {}
#[diagnostic::do_not_recommend]
impl<T, const N: usize> IntoOther for [T; N] {}

macro_rules! tuples {
    ($(($($index:tt $name:ident),*))*) => {$(
        // SAFETY: the offsets are rustc's own.
        unsafe impl<$($name: Element),*> Element for ($($name,)*) {
            const TYPE: &'static Type = &Type::Record {
                name: "Tuple",
                size: size_of::<Self>(),
                fields: &[$(ir::Field {
                    name: stringify!($index),
                    offset: offset_of!(Self, $index),
                    ty: $name::TYPE,
                }),*],
            };
            const SKEL_SAMPLE: Self = ($($name::SKEL_SAMPLE,)*);
            type Primitive = NotScalar;

            #[inline(always)]
            unsafe fn leaves(_visitor: &impl Leaves, _offset: usize) {
                // SAFETY: this field of the caller's value lies here.
                $(unsafe { $name::leaves(_visitor, _offset + offset_of!(Self, $index)) };)*
            }
        }

        impl<$($name: Ownable),*> Ownable for ($($name,)*) {
            type SkelOwned = ($($name::SkelOwned,)*);
            const SKEL_BORROWS: bool = false $(|| $name::SKEL_BORROWS)*;

            #[inline(always)]
            #[allow(clippy::unused_unit)]
            fn skel_owned(_value: &Self) -> Self::SkelOwned {
                ($($name::skel_owned(&_value.$index),)*)
            }
        }

        impl<$($name: Ownable),*> Value for ($($name,)*) {
            element_value!(($($name::SkelOwned,)*));
        }

        impl<O, $($name),*> Composite<O> for ($($name,)*) {}
        impl<K, $($name: Derives<K>),*> Derives<K> for ($($name,)*) {}
        #[diagnostic::do_not_recommend]
        impl<$($name),*> IntoOther for ($($name,)*) {}

        tuples!(@fields [$($name),*] $($index $name)*);
    )*};
    (@fields $all:tt) => {};
    (@fields [$($all:ident),*] $index:tt $name:ident $($rest:tt)*) => {
        // SAFETY: the offset is rustc's own.
        unsafe impl<$($all),*> Field<$index, $name> for ($($all,)*) {
            const OFFSET: usize = offset_of!(Self, $index);
        }

        tuples!(@fields [$($all),*] $($rest)*);
    };
}

tuples! {
    ()
    (0 A)
    (0 A, 1 B)
    (0 A, 1 B, 2 C)
    (0 A, 1 B, 2 C, 3 D)
    (0 A, 1 B, 2 C, 3 D, 4 E)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H)
}
