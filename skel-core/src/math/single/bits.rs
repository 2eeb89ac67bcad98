//! The layout of an `f32`, and the tricks that rest on it.

use crate::kernel_fn;

pub(super) const FRACTION_BITS: u32 = 23;
pub(super) const FRACTION_MASK: u32 = (1 << FRACTION_BITS) - 1;
pub(super) const BIAS: u32 = 127;
pub(super) const SIGN: u32 = 1 << 31;

/// Adding this rounds a small number to an integer, and leaves it in the sum's low bits.
pub(super) const ROUNDER: f32 = (3u32 << (FRACTION_BITS - 1)) as f32;

/// Multiplying by this makes any subnormal normal, with room to square it.
pub(super) const UP: f32 = f32::from_bits((BIAS + UP_EXPONENT) << FRACTION_BITS);
pub(super) const UP_EXPONENT: u32 = 100;
pub(super) const DOWN: f32 = 1.0 / UP;

/// Negates `x` if the top bit of `sign`, its only bit, is set.
#[kernel_fn]
pub(super) fn flip_sign(x: f32, sign: u32) -> f32 {
    f32::from_bits(x.to_bits() ^ sign)
}

/// Whether `x` is finite and at least the positive `least`, in one comparison.
#[kernel_fn]
pub(super) fn is_finite_from(x: f32, least: f32) -> bool {
    x.to_bits().wrapping_sub(least.to_bits())
        < f32::INFINITY.to_bits().wrapping_sub(least.to_bits())
}

/// The smaller of the two, or NaN if `x` is: one vector instruction, unlike `min`.
#[kernel_fn]
pub(super) fn at_most(x: f32, limit: f32) -> f32 {
    if x > limit { limit } else { x }
}

/// The larger of the two, or NaN if `x` is: one vector instruction, unlike `max`.
#[kernel_fn]
pub(super) fn at_least(x: f32, limit: f32) -> f32 {
    if x < limit { limit } else { x }
}
