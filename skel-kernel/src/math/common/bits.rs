//! The layout of a float, and the tricks that rest on it.

use super::own::UP_EXPONENT;
use super::{Bits, Real};
use crate::kernel_fn;

pub(super) const FRACTION_BITS: u32 = Real::MANTISSA_DIGITS - 1;
pub(super) const FRACTION_MASK: Bits = (1 << FRACTION_BITS) - 1;
pub(super) const BIAS: Bits = Real::MAX_EXP as Bits - 1;
pub(super) const SIGN: Bits = 1 << (Bits::BITS - 1);

/// Adding this rounds a small number to an integer, and leaves it in the sum's low bits.
pub(super) const ROUNDER: Real = 1.5 / Real::EPSILON;

/// Multiplying by this makes any subnormal normal, and small enough to square.
pub(super) const UP: Real = Real::from_bits((BIAS + UP_EXPONENT) << FRACTION_BITS);
pub(super) const DOWN: Real = 1.0 / UP;

/// Negates `x` if the top bit of `sign`, its only bit, is set.
#[kernel_fn]
pub(super) fn flip_sign(x: Real, sign: Bits) -> Real {
    Real::from_bits(x.to_bits() ^ sign)
}

/// Whether `x` is finite and at least the positive `least`, in one comparison.
#[kernel_fn]
pub(super) fn is_finite_from(x: Real, least: Real) -> bool {
    x.to_bits().wrapping_sub(least.to_bits())
        < Real::INFINITY.to_bits().wrapping_sub(least.to_bits())
}

/// The smaller of the two, or NaN if `x` is: one vector instruction, unlike `min`.
#[kernel_fn]
pub(super) fn at_most(x: Real, limit: Real) -> Real {
    if x > limit { limit } else { x }
}

/// The larger of the two, or NaN if `x` is: one vector instruction, unlike `max`.
#[kernel_fn]
pub(super) fn at_least(x: Real, limit: Real) -> Real {
    if x < limit { limit } else { x }
}
