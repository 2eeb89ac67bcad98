//! The exact methods of floats.

use num_traits::Float;

use super::twins;
use crate::kernel::{Typed, never};
use crate::lanes::{Builtin, Transmute, op};
use crate::{Element, kernel_fn};

pub trait FloatMethods: Float + Element {
    twins! {
        __kernel_fn_abs() -> Self = Builtin<op::Abs, Self>;
        __kernel_fn_sqrt() -> Self = Builtin<op::Sqrt, Self>;
        __kernel_fn_floor() -> Self = Builtin<op::Floor, Self>;
        __kernel_fn_ceil() -> Self = Builtin<op::Ceil, Self>;
        __kernel_fn_trunc() -> Self = Builtin<op::Trunc, Self>;
        __kernel_fn_min(Self) -> Self = Builtin<op::Min, Self>;
        __kernel_fn_max(Self) -> Self = Builtin<op::Max, Self>;
        __kernel_fn_copysign(Self) -> Self = Builtin<op::Copysign, Self>;
        __kernel_fn_mul_add(Self, Self) -> Self = Builtin<op::MulAdd, Self>;
        __kernel_fn_round() -> Self = round<Self>;
        __kernel_fn_fract() -> Self = fract<Self>;
        __kernel_fn_recip() -> Self = recip<Self>;
        __kernel_fn_signum() -> Self = signum<Self>;
        __kernel_fn_to_degrees() -> Self = to_degrees<Self>;
        __kernel_fn_to_radians() -> Self = to_radians<Self>;
        __kernel_fn_clamp(Self, Self) -> Self = clamp<Self>;
        __kernel_fn_is_nan() -> bool = is_nan<Self>;
        __kernel_fn_is_finite() -> bool = is_finite<Self>;
        __kernel_fn_is_infinite() -> bool = is_infinite<Self>;
        __kernel_fn_is_sign_negative() -> bool = is_sign_negative<Self>;
        __kernel_fn_is_sign_positive() -> bool = is_sign_positive<Self>;
    }
}

impl<T: Float + Element> FloatMethods for T {}

/// The methods that `Float` lacks.
pub trait PrimitiveFloat<Bits>: Sized {
    twins! {
        __kernel_fn_round_ties_even() -> Self = Builtin<op::RoundTiesEven, Self>;
        __kernel_fn_rem_euclid(Self) -> Self = rem_euclid<Self>;
        __kernel_fn_div_euclid(Self) -> Self = div_euclid<Self>;
        __kernel_fn_to_bits() -> Bits = Transmute<Self, Bits>;
    }

    fn __kernel_fn_from_bits(_: Bits) -> Typed<Self, Transmute<Bits, Self>> {
        never()
    }
}

impl PrimitiveFloat<u32> for f32 {}
impl PrimitiveFloat<u64> for f64 {}

pub trait RunFloat: Float {
    #[inline(always)]
    fn __run_min(self, other: Self) -> Self {
        min(self, other)
    }

    #[inline(always)]
    fn __run_max(self, other: Self) -> Self {
        max(self, other)
    }

    #[track_caller]
    #[inline]
    fn __run_clamp(self, min: Self, max: Self) -> Self {
        clamp(self, min, max)
    }

    #[inline]
    fn __run_rem_euclid(self, divisor: Self) -> Self {
        rem_euclid(self, divisor)
    }

    #[inline]
    fn __run_div_euclid(self, divisor: Self) -> Self {
        div_euclid(self, divisor)
    }
}

impl<T: Float> RunFloat for T {}

/// It passes over NaN. Of two zeros Rust may give either; every backend gives `b`, as x86 does.
#[inline(always)]
pub(crate) fn min<T: Float>(a: T, b: T) -> T {
    if a < b || b.is_nan() { a } else { b }
}

#[inline(always)]
pub(crate) fn max<T: Float>(a: T, b: T) -> T {
    if a > b || b.is_nan() { a } else { b }
}

/// Adding one half itself would round the float just below it up to 1.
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

/// Integers use it too.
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
pub fn is_sign_negative<T: Float>(x: T) -> bool {
    T::one().copysign(x) < T::zero()
}

#[kernel_fn]
pub fn is_sign_positive<T: Float>(x: T) -> bool {
    T::one().copysign(x) > T::zero()
}
