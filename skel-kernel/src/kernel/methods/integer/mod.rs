//! The methods of integers.
//!
//! Scalar code keeps std's methods, except those that can fault. So most of these functions run
//! only as lane code and on devices, where operators wrap.

// Public, as for most of their functions only the marker is used.
pub mod arithmetic;
pub mod bits;
pub mod bytes;
pub mod checked;
pub mod division;
pub mod logarithms;
pub mod mixed_signs;
mod table;

pub use bytes::ByteMethods;
use num_traits::PrimInt;
pub use table::{IntegerMethods, RunInteger, SignedMethods, UnsignedMethods};

use crate::Element;

pub trait Integer: PrimInt + Element {
    type Unsigned: Integer;
    type Signed: Integer;
    const BITS: u32;
    const ZERO: Self;
    const ONE: Self;
    const MIN: Self;
    const MAX: Self;

    fn wrapping_neg(self) -> Self;
    fn skel_root(self) -> Self;
    fn skel_unsigned(self) -> Self::Unsigned;
    fn skel_from_unsigned(bits: Self::Unsigned) -> Self;
    fn skel_from_signed(bits: Self::Signed) -> Self;
}

macro_rules! integers {
    ($($ty:ty => $unsigned:ty, $signed:ty);*) => {$(
        impl Integer for $ty {
            type Unsigned = $unsigned;
            type Signed = $signed;
            const BITS: u32 = Self::BITS;
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const MIN: Self = Self::MIN;
            const MAX: Self = Self::MAX;

            fn wrapping_neg(self) -> Self {
                self.wrapping_neg()
            }

            #[inline]
            fn skel_root(self) -> Self {
                self.isqrt()
            }

            fn skel_unsigned(self) -> $unsigned {
                self as $unsigned
            }

            fn skel_from_unsigned(bits: $unsigned) -> Self {
                bits as Self
            }

            fn skel_from_signed(bits: $signed) -> Self {
                bits as Self
            }
        }
    )*};
}

integers!(
    i8 => u8, i8; i16 => u16, i16; i32 => u32, i32; i64 => u64, i64; i128 => u128, i128; isize => usize, isize;
    u8 => u8, i8; u16 => u16, i16; u32 => u32, i32; u64 => u64, i64; u128 => u128, i128; usize => usize, isize
);
