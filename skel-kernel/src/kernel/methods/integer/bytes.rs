//! Integers as bytes, and as integers of other types.

use skel_macros::built_in_methods;

use super::Integer;
use crate::kernel_fn;

built_in_methods! {
    pub trait ByteMethods<const N: usize>: Integer {
        fn to_le_bytes(self) -> [u8; N] = to_bytes<Self, N, false>;
        fn to_be_bytes(self) -> [u8; N] = to_bytes<Self, N, true>;
        fn to_ne_bytes(self) -> [u8; N] = to_bytes<Self, N, { cfg!(target_endian = "big") }>;
        fn from_le_bytes(bytes: [u8; N]) -> Self = from_bytes<Self, N, false>;
        fn from_be_bytes(bytes: [u8; N]) -> Self = from_bytes<Self, N, true>;
        fn from_ne_bytes(bytes: [u8; N]) -> Self = from_bytes<Self, N, { cfg!(target_endian = "big") }>;
    }
}

macro_rules! sizes {
    ($($ty:ty)*) => {$(impl ByteMethods<{ size_of::<$ty>() }> for $ty {})*};
}

sizes!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

#[kernel_fn]
pub fn to_bytes<T: Integer, const N: usize, const IS_BIG: bool>(x: T) -> [u8; N] {
    let mut bytes = [0; N];
    for k in 0..N {
        bytes[if IS_BIG { N - 1 - k } else { k }] = (x >> (8 * k)).skel_cast::<u8>();
    }
    bytes
}

#[kernel_fn]
pub fn from_bytes<T: Integer, const N: usize, const IS_BIG: bool>(bytes: [u8; N]) -> T {
    let mut x = T::ZERO;
    for k in 0..N {
        x = x | bytes[if IS_BIG { N - 1 - k } else { k }].skel_cast::<T>() << (8 * k);
    }
    x
}

/// Between the host's order of bytes and the one that is named.
#[kernel_fn]
pub fn reorder<T: Integer, const IS_BIG: bool>(x: T) -> T {
    if IS_BIG == cfg!(target_endian = "big") {
        x
    } else {
        x.swap_bytes()
    }
}

#[kernel_fn]
#[allow(clippy::result_unit_err)]
pub fn try_from<A: Integer, T: Integer>(x: A) -> Result<T, ()> {
    let cast = x.skel_cast::<T>();
    let fits = (cast.skel_cast::<A>() == x) & ((cast < T::ZERO) == (x < A::ZERO));
    if fits { Ok(cast) } else { Err(()) }
}
