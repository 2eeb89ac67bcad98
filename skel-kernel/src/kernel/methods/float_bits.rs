//! The methods of floats that are written in terms of their bits, and others that `Float` lacks.

use std::cmp::Ordering;
use std::num::FpCategory;

use num_traits::Float;
use skel_macros::built_in_methods;

use super::integer::Integer;
use super::integer::bytes::{from_bytes, to_bytes};
use super::ordering::cmp;
use crate::lanes::Transmute;
use crate::{Element, kernel_fn};

built_in_methods! {
    /// `I` is the signed integer of the float's `N` bytes.
    #[on(f32)]
    #[on(f64)]
    pub trait FloatBits<I: Integer, const N: usize>: Float + Element {
        fn total_cmp(&self, other: &Self) -> Ordering = total_cmp<Self, I, N>;
        fn next_up(self) -> Self = next_up<Self, I, N>;
        fn next_down(self) -> Self = next_down<Self, I, N>;
        fn midpoint(self, other: Self) -> Self = midpoint<Self>;
        fn to_le_bytes(self) -> [u8; N] = float_to_bytes<Self, I, N, false>;
        fn to_be_bytes(self) -> [u8; N] = float_to_bytes<Self, I, N, true>;
        fn to_ne_bytes(self) -> [u8; N] = float_to_bytes<Self, I, N, { cfg!(target_endian = "big") }>;
        fn from_le_bytes(bytes: [u8; N]) -> Self = float_from_bytes<Self, I, N, false>;
        fn from_be_bytes(bytes: [u8; N]) -> Self = float_from_bytes<Self, I, N, true>;
        fn from_ne_bytes(bytes: [u8; N]) -> Self = float_from_bytes<Self, I, N, { cfg!(target_endian = "big") }>;
        fn skel_bits(self) -> I = Transmute<Self, I> {
            // SAFETY: both types have the same size, and allow any bits.
            unsafe { std::mem::transmute_copy(&self) }
        }
        fn skel_from_bits(bits: I) -> Self = Transmute<I, Self> {
            // SAFETY: both types have the same size, and allow any bits.
            unsafe { std::mem::transmute_copy(&bits) }
        }
    }
}

impl FloatBits<i32, 4> for f32 {}
impl FloatBits<i64, 8> for f64 {}

/// An integer that rises with the float. The function is its own inverse.
#[kernel_fn]
fn ordinal<I: Integer>(bits: I) -> I {
    bits ^ (bits >> (I::BITS - 1) as usize & I::MAX)
}

#[kernel_fn]
pub fn total_cmp<T: FloatBits<I, N>, I: Integer, const N: usize>(a: T, b: T) -> Ordering {
    cmp(ordinal(a.skel_bits()), ordinal(b.skel_bits()))
}

#[kernel_fn]
pub fn next_up<T: FloatBits<I, N>, I: Integer, const N: usize>(x: T) -> T {
    // Adding zero turns -0 into 0.
    let next = T::skel_from_bits(ordinal(ordinal((x + T::zero()).skel_bits()) + I::ONE));
    if x < T::infinity() { next } else { x }
}

#[kernel_fn]
pub fn next_down<T: FloatBits<I, N>, I: Integer, const N: usize>(x: T) -> T {
    -next_up::<T, I, N>(-x)
}

#[kernel_fn]
pub fn midpoint<T: Float>(a: T, b: T) -> T {
    let (sum, half) = (a + b, T::from(0.5).unwrap());
    if sum.is_finite() {
        sum * half
    } else {
        a * half + b * half
    }
}

#[kernel_fn]
pub fn float_to_bytes<T: FloatBits<I, N>, I: Integer, const N: usize, const IS_BIG: bool>(
    x: T,
) -> [u8; N] {
    to_bytes::<I, N, IS_BIG>(x.skel_bits())
}

#[kernel_fn]
pub fn float_from_bytes<T: FloatBits<I, N>, I: Integer, const N: usize, const IS_BIG: bool>(
    bytes: [u8; N],
) -> T {
    T::skel_from_bits(from_bytes::<I, N, IS_BIG>(bytes))
}

#[kernel_fn]
pub fn is_normal<T: Float>(x: T) -> bool {
    x.is_finite() && x.abs() >= T::min_positive_value()
}

#[kernel_fn]
pub fn classify<T: Float>(x: T) -> FpCategory {
    match () {
        () if x.is_nan() => FpCategory::Nan,
        () if x.is_infinite() => FpCategory::Infinite,
        () if x == T::zero() => FpCategory::Zero,
        () if x.is_subnormal() => FpCategory::Subnormal,
        () => FpCategory::Normal,
    }
}
