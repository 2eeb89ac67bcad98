//! The types that containers hold and kernels compute with.

pub mod storage;

use std::mem::offset_of;

use skel_runtime::ir::{self, Type};

use crate::kernel::{Composite, Value};
use crate::lanes::{Field, Leaves, NotScalar, Primitive, Ref, Shared, Simd};

/// Plain data that can live in a container and cross to a device.
///
/// The elements are `bool`, the integers up to 64 bits, `f32`, `f64`, tuples (of
/// up to eight) and arrays of elements, and the structs and field-less enums
/// that `#[derive(Element)]`. Deriving is the only way to implement it. The
/// `num-complex` feature adds `Complex`.
///
/// ```
/// use skel::prelude::*;
///
/// #[derive(Clone, Copy, Element)]
/// #[repr(C)]
/// struct Particle {
///     position: [f32; 3],
///     alive: bool,
/// }
///
/// let cloud = Vector::filled(8, Particle { position: [0.0; 3], alive: true });
/// assert_eq!(cloud.map(kernel!(|p: Particle| p.alive as u32)).sum()?, 8);
/// # Ok::<(), skel::Error>(())
/// ```
///
/// # Safety
/// The hidden items describe the type's layout truthfully.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an element, so a kernel or a container cannot hold it here",
    note = "elements are numbers, `bool`, tuples and arrays of elements, and types with `#[derive(Element)]`",
    note = "a reference can be bound by `let` and passed to a function, but not stored, assigned, returned or chosen by a branch"
)]
pub unsafe trait Element:
    Copy + Send + Sync + 'static + Value<Target = Self, Depth = (), Shared = Ref<Self, Shared>>
{
    #[doc(hidden)]
    const TYPE: &'static Type;

    /// An enum's variants.
    #[doc(hidden)]
    const SKEL_VARIANTS: &'static [Self] = &[];

    /// The scalar that the type is stored as, or `NotScalar`.
    #[doc(hidden)]
    type Primitive: Simd;

    /// Visits each scalar of a value that lies at `offset`.
    #[doc(hidden)]
    unsafe fn leaves(visitor: &impl Leaves, offset: usize);
}

/// The items of `Value` for a type that is an element.
#[doc(hidden)]
#[macro_export]
macro_rules! element_value {
    () => {
        const KIND: $crate::__private::Kind =
            $crate::__private::Kind::Element(<Self as $crate::Element>::TYPE);
        type Target = Self;
        type Depth = ();
        type Shared = $crate::lanes::Ref<Self, $crate::lanes::Shared>;
        type Part<__Part: $crate::Element> = __Part;

        #[inline(always)]
        fn skel_share(&self) -> $crate::lanes::Ref<Self, $crate::lanes::Shared> {
            $crate::lanes::Ref::shared(self)
        }

        #[inline(always)]
        unsafe fn skel_part<__Part: $crate::Element>(&self, part: &__Part) -> __Part {
            *part
        }

        fn skel_bytes(&self) -> ::std::vec::Vec<u8> {
            $crate::kernel::bytes_of(::std::slice::from_ref(self))
        }
    };
}

macro_rules! scalars {
    ($($ty:ty => $primitive:ty),*) => {$(
        // SAFETY: the type has the layout of its primitive.
        unsafe impl Element for $ty {
            const TYPE: &'static Type = &Type::Scalar(<$primitive>::SCALAR.unwrap());
            type Primitive = $primitive;

            #[inline(always)]
            unsafe fn leaves(visitor: &impl Leaves, offset: usize) {
                // SAFETY: the caller's value at `offset` is this scalar.
                unsafe { visitor.leaf::<$primitive>(offset) }
            }
        }

        impl Value for $ty {
            element_value!();
        }
    )*};
}

scalars!(
    bool => bool, f32 => f32, f64 => f64,
    i8 => i8, i16 => i16, i32 => i32, i64 => i64, isize => i64,
    u8 => u8, u16 => u16, u32 => u32, u64 => u64, usize => u64
);

// SAFETY: an array is its items, end to end.
unsafe impl<T: Element, const N: usize> Element for [T; N] {
    const TYPE: &'static Type = &Type::Array(T::TYPE, N);
    type Primitive = NotScalar;

    #[inline(always)]
    unsafe fn leaves(visitor: &impl Leaves, offset: usize) {
        for i in 0..N {
            // SAFETY: item `i` of the caller's value lies here.
            unsafe { T::leaves(visitor, offset + i * size_of::<T>()) }
        }
    }
}

impl<T: Element, const N: usize> Value for [T; N] {
    element_value!();
}

impl<O, T, const N: usize> Composite<O> for [T; N] {}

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
            type Primitive = NotScalar;

            #[inline(always)]
            unsafe fn leaves(_visitor: &impl Leaves, _offset: usize) {
                // SAFETY: this field of the caller's value lies here.
                $(unsafe { $name::leaves(_visitor, _offset + offset_of!(Self, $index)) };)*
            }
        }

        impl<$($name: Element),*> Value for ($($name,)*) {
            element_value!();
        }

        impl<O, $($name),*> Composite<O> for ($($name,)*) {}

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
