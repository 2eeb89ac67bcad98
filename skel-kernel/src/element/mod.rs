//! The types that containers hold and kernels compute with.

mod compound;
mod field;
mod standard;
pub mod storage;
mod tag;
mod transparent;
mod variants;
pub mod wrapping;

pub use field::{HasLeaves, field_facts};
use skel_runtime::ir::Type;
pub use tag::{offset_in, tag, tags};
pub use variants::{Found, Integer as EnumInteger, IntegerType, Search, Variants};
pub(crate) use variants::{layout, rank};

use crate::kernel::{Derives, Elements, Ownable, Value};
use crate::lanes::{Leaves, Primitive, Ref, Shared, Simd};
use crate::owns_itself;

/// Plain data that can live in a container and cross to a device.
///
/// The elements are `bool`, `char`, the integers, `f32` and `f64`; tuples (of up to eight), arrays,
/// `Option`s and `Result`s of elements; `Ordering`, `Reverse` and `Wrapping`; and the structs and enums that
/// `#[derive(Element)]`. Deriving is the only way to implement it. The features `num-complex`,
/// `glam`, `half` and `image` add types of those crates.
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
    note = "elements are numbers, `bool`, `char`, tuples, arrays, `Option`s and `Result`s of elements, and types with `#[derive(Element)]`",
    note = "where this is a reference, copy what it refers to, with `*` or `copied`"
)]
pub unsafe trait Element:
    Copy
    + Send
    + Sync
    + 'static
    + Ownable<SkelOwned = Self>
    + Value<Target = Self, Depth = (), Shared = Ref<Self, Shared>, SkelFamily = Elements>
{
    #[doc(hidden)]
    const TYPE: &'static Type;

    /// Any one value.
    #[doc(hidden)]
    const SKEL_SAMPLE: Self;

    /// The variants of an enum that has no fields.
    #[doc(hidden)]
    const SKEL_VARIANTS: &'static [Self] = &[];

    /// The scalar that the type is stored as, or `NotScalar`.
    #[doc(hidden)]
    type Primitive: Simd;

    /// Visits each scalar of a value that lies at `offset`.
    #[doc(hidden)]
    unsafe fn leaves(visitor: &impl Leaves, offset: usize);
}

/// The items of `Value` for a type that is `Ownable`, and no reference itself.
#[doc(hidden)]
#[macro_export]
macro_rules! element_value {
    () => {
        $crate::element_value!(Self);
    };
    ($owned:ty) => {
        const KIND: $crate::__private::Kind =
            $crate::__private::Kind::Element(<$owned as $crate::Element>::TYPE);
        type Target = Self;
        type Depth = ();
        type Shared = $crate::lanes::Ref<$owned, $crate::lanes::Shared>;
        type SkelFamily = $crate::kernel::Elements;
        type Part<'__p, __Part: '__p> = __Part;

        #[inline(always)]
        fn skel_share(&self) -> $crate::lanes::Ref<$owned, $crate::lanes::Shared> {
            $crate::kernel::shared_place(self)
        }

        #[inline(always)]
        unsafe fn skel_part<'__p, __Part: ::core::marker::Copy + '__p>(
            &self,
            part: &__Part,
        ) -> <Self as $crate::kernel::Value>::Part<'__p, __Part> {
            *part
        }

        fn skel_bytes(&self) -> ::std::vec::Vec<u8> {
            $crate::kernel::owned_bytes(self)
        }
    };
}

/// All but `Element` itself, for a number.
macro_rules! plain {
    ($ty:ty) => {
        impl Value for $ty {
            element_value!();
        }

        impl Ownable for $ty {
            owns_itself!();
        }

        impl<K> Derives<K> for $ty {}
    };
}

macro_rules! scalars {
    ($($ty:ty => $primitive:ty),*) => {$(
        // SAFETY: the type has the layout of its primitive.
        unsafe impl Element for $ty {
            const TYPE: &'static Type = &Type::Scalar(<$primitive>::SCALAR.unwrap());
            // SAFETY: zero is a value of each scalar.
            const SKEL_SAMPLE: Self = unsafe { std::mem::zeroed() };
            type Primitive = $primitive;

            #[inline(always)]
            unsafe fn leaves(visitor: &impl Leaves, offset: usize) {
                // SAFETY: the caller's value at `offset` is this scalar.
                unsafe { visitor.leaf::<$primitive>(offset) }
            }
        }

        plain!($ty);
    )*};
}

scalars!(
    bool => bool, char => u32, f32 => f32, f64 => f64,
    i8 => i8, i16 => i16, i32 => i32, i64 => i64, isize => i64,
    u8 => u8, u16 => u16, u32 => u32, u64 => u64, usize => u64
);

macro_rules! wide {
    ($($ty:ty => $layout:ident, $high:ty);*) => {$(
        // SAFETY: the type is its two halves.
        unsafe impl Element for $ty {
            const TYPE: &'static Type = Type::$layout;
            const SKEL_SAMPLE: Self = 0;
            type Primitive = Self;

            #[inline(always)]
            unsafe fn leaves(visitor: &impl Leaves, offset: usize) {
                // SAFETY: the halves of the caller's value lie here. The high one comes first, as it
                // does in a comparison.
                unsafe {
                    visitor.leaf::<$high>(offset + const { Self::TYPE.fields()[0].offset });
                    visitor.leaf::<u64>(offset + const { Self::TYPE.fields()[1].offset });
                }
            }
        }

        plain!($ty);
    )*};
}

wide!(i128 => I128, i64; u128 => U128, u64);
