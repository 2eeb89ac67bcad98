//! Exponentials, as `2ⁿ` times a polynomial in what is left of the argument.
//!
//! Underflow is common for exponentials, so they clamp the argument and never branch.

use super::bits::{BIAS, FRACTION_BITS, ROUNDER, at_least, at_most};
use super::constants::{LN_2, exp_series, exp2_series};
use super::consts::LOG2_E;
use super::own::{EXP_LIMIT, EXP2_LIMIT};
use super::{Bits, Real};
use crate::kernel_fn;

/// Rounds to an integer `n`, and leaves in the low bits the sum of two exponent fields
/// whose powers multiply to `2ⁿ`.
const BIASED_ROUNDER: Real = ROUNDER + (2 * BIAS) as Real;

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

/// `exp(x + correction)` for `|x| <= EXP_LIMIT` and a correction in the last bits of `x`.
#[kernel_fn]
pub(super) fn exp_of_sum(x: Real, correction: Real) -> Real {
    let (exponents, r) = reduce(x);
    scale(exp_near_zero(r + correction), exponents)
}

/// `exp(x) + 1`, for an `x` whose exponential is normal.
#[kernel_fn]
pub(super) fn exp_plus_one(x: Real) -> Real {
    let (exponents, r) = reduce(x);
    let power = Real::from_bits(exponents.wrapping_sub(BIAS) << FRACTION_BITS);
    exp_near_zero(r).mul_add(power, 1.0)
}

/// Writes `x` as `n ln 2 + r`, giving `n` as `BIASED_ROUNDER` leaves it.
#[kernel_fn]
fn reduce(x: Real) -> (Bits, Real) {
    let rounded = x.mul_add(LOG2_E, BIASED_ROUNDER);
    let n = rounded - BIASED_ROUNDER;
    let r = n.mul_add(-LN_2[1], n.mul_add(-LN_2[0], x));
    (rounded.to_bits(), r)
}

#[kernel_fn]
fn exp_near_zero(r: Real) -> Real {
    exp_series(r).mul_add(r, 1.0).mul_add(r, 1.0)
}

/// Multiplies by `2ⁿ` in two normal halves, so that the product can overflow or be subnormal.
#[kernel_fn]
fn scale(x: Real, exponents: Bits) -> Real {
    let first = (exponents >> 1) << FRACTION_BITS;
    let second = (exponents << FRACTION_BITS).wrapping_sub(first);
    x * Real::from_bits(first) * Real::from_bits(second)
}
