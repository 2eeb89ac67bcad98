//! The exact methods of floats.

use std::cmp::Ordering;
use std::num::FpCategory;

use num_traits::Float;
use skel_macros::built_in_methods;

use super::float_bits::{classify, is_normal};
use super::ordering::{Order, partial_cmp};
use crate::kernel::never;
use crate::lanes::{Builtin, Transmute, op};
use crate::{Element, kernel_fn};

built_in_methods! {
    pub trait RunFloat: Float;

    pub trait FloatMethods: Float + Element {
        fn abs(self) -> Self = Builtin<op::Abs, Self>;
        fn sqrt(self) -> Self = Builtin<op::Sqrt, Self>;
        fn floor(self) -> Self = Builtin<op::Floor, Self>;
        fn ceil(self) -> Self = Builtin<op::Ceil, Self>;
        fn trunc(self) -> Self = Builtin<op::Trunc, Self>;
        fn min(self, other: Self) -> Self = Builtin<op::Min, Self>;
        fn max(self, other: Self) -> Self = Builtin<op::Max, Self>;
        fn copysign(self, sign: Self) -> Self = Builtin<op::Copysign, Self>;
        fn mul_add(self, factor: Self, term: Self) -> Self = Builtin<op::MulAdd, Self>;
        fn round(self) -> Self = round<Self>;
        fn fract(self) -> Self = fract<Self>;
        fn recip(self) -> Self = recip<Self>;
        fn signum(self) -> Self = signum<Self>;
        fn to_degrees(self) -> Self = to_degrees<Self>;
        fn to_radians(self) -> Self = to_radians<Self>;
        fn clamp(self, min: Self, max: Self) -> Self = clamp<Self>;
        fn is_nan(self) -> bool = is_nan<Self>;
        fn is_finite(self) -> bool = is_finite<Self>;
        fn is_infinite(self) -> bool = is_infinite<Self>;
        fn is_subnormal(self) -> bool = is_subnormal<Self>;
        fn is_normal(self) -> bool = is_normal<Self>;
        fn classify(self) -> FpCategory = classify<Self>;
        fn is_sign_negative(self) -> bool = is_sign_negative<Self>;
        fn is_sign_positive(self) -> bool = is_sign_positive<Self>;

        /// Generic code does not know that its floats have [`super::ordering::DerivedOrder`]'s.
        fn __kernel_fn_partial_cmp(self, _: &Self) -> Order<Option<Ordering>, partial_cmp<Self>> {
            never()
        }
    }

    /// The methods that `Float` lacks.
    pub trait PrimitiveFloat<Bits>: Sized {
        fn round_ties_even(self) -> Self = Builtin<op::RoundTiesEven, Self>;
        fn rem_euclid(self, other: Self) -> Self = rem_euclid<Self>;
        fn div_euclid(self, other: Self) -> Self = div_euclid<Self>;
        fn to_bits(self) -> Bits = Transmute<Self, Bits>;
        fn from_bits(bits: Bits) -> Self = Transmute<Bits, Self>;
    }
}

impl<T: Float> RunFloat for T {}
impl<T: Float + Element> FloatMethods for T {}
impl PrimitiveFloat<u32> for f32 {}
impl PrimitiveFloat<u64> for f64 {}

/// Ignores a NaN operand. Of two zeros Rust may give either; every backend gives `b`, as x86 does.
#[inline(always)]
pub(crate) fn min<T: Float>(a: T, b: T) -> T {
    if a < b || b.is_nan() { a } else { b }
}

#[inline(always)]
pub(crate) fn max<T: Float>(a: T, b: T) -> T {
    if a > b || b.is_nan() { a } else { b }
}

/// Adds a little less than ½, as adding ½ itself would round the float just below ½ up to 1.
#[kernel_fn]
pub fn round<T: Float>(x: T) -> T {
    let under_half = T::from(0.5).unwrap() - T::epsilon() * T::from(0.25).unwrap();
    (x + under_half.copysign(x)).trunc()
}

#[kernel_fn]
pub fn fract<T: Float>(x: T) -> T {
    x - x.trunc()
}

#[kernel_fn]
pub fn recip<T: Float>(x: T) -> T {
    T::one() / x
}

#[kernel_fn]
pub fn signum<T: Float>(x: T) -> T {
    if x.is_nan() { x } else { T::one().copysign(x) }
}

#[kernel_fn]
pub fn to_degrees<T: Float>(x: T) -> T {
    x * T::from(180.0 / std::f64::consts::PI).unwrap()
}

#[kernel_fn]
pub fn to_radians<T: Float>(x: T) -> T {
    x * T::from(std::f64::consts::PI / 180.0).unwrap()
}

/// The integers' `clamp` is this function too.
#[kernel_fn]
#[track_caller]
pub fn clamp<T: Copy + PartialOrd>(x: T, min: T, max: T) -> T {
    assert!(
        min <= max,
        "`clamp` with a minimum above the maximum, or with NaN for either"
    );
    let raised = if x < min { min } else { x };
    if raised > max { max } else { raised }
}

#[kernel_fn]
pub fn rem_euclid<T: Float>(x: T, divisor: T) -> T {
    let rest = x % divisor;
    if rest < T::zero() {
        rest + divisor.abs()
    } else {
        rest
    }
}

#[kernel_fn]
pub fn div_euclid<T: Float>(x: T, divisor: T) -> T {
    let quotient = (x / divisor).trunc();
    if x % divisor < T::zero() {
        quotient - T::one().copysign(divisor)
    } else {
        quotient
    }
}

#[kernel_fn]
pub fn is_nan<T: Float>(x: T) -> bool {
    let same = x;
    x != same
}

#[kernel_fn]
pub fn is_finite<T: Float>(x: T) -> bool {
    x.abs() < T::infinity()
}

#[kernel_fn]
pub fn is_infinite<T: Float>(x: T) -> bool {
    x.abs() == T::infinity()
}

#[kernel_fn]
pub fn is_subnormal<T: Float>(x: T) -> bool {
    x != T::zero() && x.abs() < T::min_positive_value()
}

#[kernel_fn]
pub fn is_sign_negative<T: Float>(x: T) -> bool {
    T::one().copysign(x) < T::zero()
}

#[kernel_fn]
pub fn is_sign_positive<T: Float>(x: T) -> bool {
    T::one().copysign(x) > T::zero()
}
