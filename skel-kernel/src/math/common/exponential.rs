//! Exponentials, as `2ⁿ` times a polynomial in what is left of the argument.
//!
//! Underflow is common for exponentials, so they clamp the argument and never branch.

use super::bits::{BIAS, FRACTION_BITS, ROUNDER, at_least, at_most};
use super::constants::{LN_2, exp_series, exp2_series};
use super::consts::LOG2_E;
use super::own::{EXP_LIMIT, EXP2_LIMIT, SATURATION};
use super::{Bits, Real};
use crate::kernel_fn;

/// Rounds to an integer `n`, and leaves in the low bits the sum of two exponent fields
/// whose powers multiply to `2ⁿ`.
const BIASED_ROUNDER: Real = ROUNDER + (2 * BIAS) as Real;
/// Here `exp` has overflowed, but `2ⁿ⁻¹` has not.
const PAST_OVERFLOW: Real = (Real::MAX_EXP as Real + 0.25) / LOG2_E;
/// Below this, `exp(x) - 1` rounds to `x`.
const NEGLIGIBLE: Real = 0.25 * Real::EPSILON;

/// `e` to the power `x`, within 2 ULP.
#[kernel_fn]
pub fn exp(x: Real) -> Real {
    let (exponents, r) = reduce(at_least(at_most(x, EXP_LIMIT), -EXP_LIMIT));
    scale(exp_near_zero(r), exponents)
}

/// 2 to the power `x`, within 2 ULP, and exact at integers.
#[kernel_fn]
pub fn exp2(x: Real) -> Real {
    let x = at_least(at_most(x, EXP2_LIMIT), -EXP2_LIMIT);
    let rounded = x + BIASED_ROUNDER;
    let r = x - (rounded - BIASED_ROUNDER);
    let p = exp2_series(r);
    scale(p.mul_add(r, 1.0), rounded.to_bits())
}

/// `exp(x) - 1`, within 2 ULP.
#[kernel_fn]
pub fn exp_m1(x: Real) -> Real {
    let bounded = at_least(at_most(x, PAST_OVERFLOW), -2.0 * SATURATION);
    let (exponents, lead, tail) = expand(bounded, 0.0);
    let half_power = power(exponents.wrapping_sub(1));
    let half = half_power.mul_add(tail, half_power.mul_add(lead, half_power - 0.5));
    if x.abs() < NEGLIGIBLE { x } else { half + half }
}

/// `exp(x + correction)` for `|x| <= EXP_LIMIT` and a correction in the last bits of `x`.
#[kernel_fn]
pub(super) fn exp_of_sum(x: Real, correction: Real) -> Real {
    let (exponents, r) = reduce(x);
    scale(exp_near_zero(r + correction), exponents)
}

/// `factor * (1 + excess) * exp(x + correction)`, for arguments as in [`exp_of_sum`] and an excess
/// well below one. Only the last step rounds a number as large as the result.
#[kernel_fn]
pub(super) fn times_exp_of_sum(factor: Real, excess: Real, x: Real, correction: Real) -> Real {
    let (exponents, lead, tail) = expand(x, correction);
    let both = lead + (lead + tail).mul_add(excess, excess + tail);
    scale(factor.mul_add(both, factor), exponents)
}

/// `exp(x) / 2` for `|x| <= EXP_LIMIT`, which is finite for longer than `exp(x)`.
#[kernel_fn]
pub(super) fn half_exp(x: Real) -> Real {
    let (exponents, r) = reduce(x);
    scale(exp_near_zero(r), exponents.wrapping_sub(1))
}

/// `exp(x) + 1`, for an `x` whose exponential is normal.
#[kernel_fn]
pub(super) fn exp_plus_one(x: Real) -> Real {
    let (exponents, r) = reduce(x);
    exp_near_zero(r).mul_add(power(exponents), 1.0)
}

/// `1 - exp(x)`, for a negative `x` whose exponential is normal and well below one.
#[kernel_fn]
pub(super) fn one_minus_exp(x: Real) -> Real {
    let (exponents, r) = reduce(x);
    exp_near_zero(r).mul_add(-power(exponents), 1.0)
}

/// Writes `x` as `n ln 2 + r`, giving `n` as `BIASED_ROUNDER` leaves it.
#[kernel_fn]
fn reduce(x: Real) -> (Bits, Real) {
    let rounded = x.mul_add(LOG2_E, BIASED_ROUNDER);
    let n = rounded - BIASED_ROUNDER;
    let r = n.mul_add(-LN_2[1], n.mul_add(-LN_2[0], x));
    (rounded.to_bits(), r)
}

/// Writes `exp(x + correction)` as `2ⁿ (1 + lead + tail)`, giving `n` as [`reduce`] does. The lead
/// has no rounding error, and the tail is small.
#[kernel_fn]
fn expand(x: Real, correction: Real) -> (Bits, Real, Real) {
    let rounded = x.mul_add(LOG2_E, BIASED_ROUNDER);
    let n = rounded - BIASED_ROUNDER;
    let lead = n.mul_add(-LN_2[0], x);
    let low = n.mul_add(-LN_2[1], correction);
    let r = lead + low;
    (rounded.to_bits(), lead, (r * r).mul_add(exp_series(r), low))
}

#[kernel_fn]
fn exp_near_zero(r: Real) -> Real {
    exp_series(r).mul_add(r, 1.0).mul_add(r, 1.0)
}

/// `2ⁿ`, if it is normal.
#[kernel_fn]
fn power(exponents: Bits) -> Real {
    Real::from_bits(exponents.wrapping_sub(BIAS) << FRACTION_BITS)
}

/// Multiplies by `2ⁿ` in two normal halves, so that the product can overflow or be subnormal.
#[kernel_fn]
fn scale(x: Real, exponents: Bits) -> Real {
    let first = (exponents >> 1) << FRACTION_BITS;
    let second = (exponents << FRACTION_BITS).wrapping_sub(first);
    x * Real::from_bits(first) * Real::from_bits(second)
}
