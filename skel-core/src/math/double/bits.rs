//! The layout of an `f64`, and the tricks that rest on it.

use crate::kernel_fn;

pub(super) const FRACTION_BITS: u32 = 52;
pub(super) const FRACTION_MASK: u64 = (1 << FRACTION_BITS) - 1;
pub(super) const BIAS: u64 = 1023;
pub(super) const SIGN: u64 = 1 << 63;

/// Adding this rounds a small number to an integer, and leaves it in the sum's low bits.
pub(super) const ROUNDER: f64 = (3u64 << (FRACTION_BITS - 1)) as f64;

/// Multiplying by this makes any subnormal normal, with room to square it.
pub(super) const UP: f64 = f64::from_bits((BIAS + UP_EXPONENT) << FRACTION_BITS);
pub(super) const UP_EXPONENT: u64 = 600;
pub(super) const DOWN: f64 = 1.0 / UP;

/// Negates `x` if the top bit of `sign`, its only bit, is set.
#[kernel_fn]
pub(super) fn flip_sign(x: f64, sign: u64) -> f64 {
    f64::from_bits(x.to_bits() ^ sign)
}

/// Whether `x` is finite and at least the positive `least`, in one comparison.
#[kernel_fn]
pub(super) fn is_finite_from(x: f64, least: f64) -> bool {
    x.to_bits().wrapping_sub(least.to_bits())
        < f64::INFINITY.to_bits().wrapping_sub(least.to_bits())
}

/// The smaller of the two, or NaN if `x` is: one vector instruction, unlike `min`.
#[kernel_fn]
pub(super) fn at_most(x: f64, limit: f64) -> f64 {
    if x > limit { limit } else { x }
}

/// The larger of the two, or NaN if `x` is: one vector instruction, unlike `max`.
#[kernel_fn]
pub(super) fn at_least(x: f64, limit: f64) -> f64 {
    if x < limit { limit } else { x }
}
