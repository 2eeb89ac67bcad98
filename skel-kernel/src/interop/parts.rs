//! Types that lie in memory as arrays do. A kernel function sees the array, so it needs no access
//! to the fields, and serves all lengths.

use std::mem::transmute_copy;

use skel_macros::built_in_methods;

use crate::Element;
use crate::lanes::Transmute;

built_in_methods! {
    /// # Safety
    /// The type has the size and the values of a `[T; N]`, and the same scalars in the same order.
    pub unsafe trait Parts<T: Element, const N: usize>: Element {
        fn skel_parts(self) -> [T; N] = Transmute<Self, [T; N]> {
            // SAFETY: by the trait's contract.
            unsafe { transmute_copy(&self) }
        }

        fn skel_from_parts(parts: [T; N]) -> Self = Transmute<[T; N], Self> {
            // SAFETY: by the trait's contract.
            unsafe { transmute_copy(&parts) }
        }
    }
}

/// Makes a type an element with [`Parts`], whose fields have these numbers and names.
///
/// # Safety
/// The type is those fields side by side, and any bits are one of its values.
macro_rules! element_of_parts {
    (unsafe $ty:ident: [$part:ty; $len:literal] { $($number:literal $field:ident)* }) => {
        const _: () = {
            use skel_runtime::ir::{self, Type};
            use $crate::lanes::{Leaves, NotScalar};
            use $crate::{Element, kernel};

            assert!(size_of::<$ty>() == size_of::<[$part; $len]>());

            // SAFETY: by the caller's promise.
            unsafe impl $crate::interop::parts::Parts<$part, $len> for $ty {}

            // SAFETY: by the caller's promise.
            unsafe impl Element for $ty {
                const TYPE: &'static Type = &Type::Record {
                    name: stringify!($ty),
                    size: size_of::<Self>(),
                    fields: &[$(ir::Field {
                        name: stringify!($field),
                        offset: $number * size_of::<$part>(),
                        ty: <$part>::TYPE,
                    }),*],
                };
                // SAFETY: any bits are a value.
                const SKEL_SAMPLE: Self = unsafe { std::mem::zeroed() };
                type Primitive = NotScalar;

                #[inline(always)]
                unsafe fn leaves(visitor: &impl Leaves, offset: usize) {
                    // SAFETY: the fields of the caller's value lie here.
                    unsafe { $(<$part>::leaves(visitor, offset + $number * size_of::<$part>());)* }
                }
            }

            // SAFETY: a struct has no samples.
            unsafe impl $crate::element::Variants for $ty {
                $crate::disjoint_fields!(0);
            }

            impl kernel::Value for $ty {
                $crate::element_value!();
            }

            impl kernel::Ownable for $ty {
                $crate::owns_itself!();
            }

            impl<O> kernel::Composite<O> for $ty {}
            impl<const NAME: u64> kernel::Method<NAME, kernel::takes::Value> for $ty {}

            $(
                // SAFETY: by the caller's promise.
                unsafe impl $crate::lanes::Field<{ kernel::key(stringify!($field)) }, $part> for $ty {
                    const OFFSET: usize = $number * size_of::<$part>();
                }
            )*
        };
    };
}
pub(super) use element_of_parts;

/// Makes a marker that of an operator, for values and for references.
macro_rules! operator {
    ($operator:ident($left:ty, $right:ty) = $marker:ty) => {
        operator!(@each $crate::lanes::op::$operator, $marker: $left, $right; $left, &$right; &$left, $right; &$left, &$right);
    };
    ($operator:ident($operand:ty) = $marker:ty) => {
        operator!(@each $crate::lanes::op::$operator, $marker: $operand, $operand; &$operand, &$operand);
    };
    (assign $operator:ident($left:ty, $right:ty) = $marker:ty) => {
        operator!(@each $crate::lanes::Assign<$crate::lanes::op::$operator>, $marker: $left, $right; $left, &$right);
    };
    (@each $operator:ty, $marker:ty: $($left:ty, $right:ty);*) => {$(
        impl $crate::kernel::Operator<$operator, $right> for $left {
            type Marker = $marker;
        }
    )*};
}
pub(super) use operator;
