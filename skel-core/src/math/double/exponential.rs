//! Exponentials, as `2ⁿ` times a polynomial in what is left of the argument.
//!
//! Underflow is everyday work for them, so they clamp the argument and never branch.

use std::f64::consts::LOG2_E;

use super::bits::{BIAS, FRACTION_BITS, ROUNDER, at_least, at_most};
use super::constants::{EXP, EXP2, LN_2};
use crate::kernel_fn;

/// Beyond this in either direction, `exp` is zero or infinite.
pub(super) const EXP_LIMIT: f64 = 746.0;
const EXP2_LIMIT: f64 = 1076.0;

/// Rounds to an integer `n`, and leaves in the low bits the sum of two exponent fields
/// whose powers multiply to `2ⁿ`.
const BIASED_ROUNDER: f64 = ROUNDER + (2 * BIAS) as f64;

/// `e` to the power `x`, within 2 ULP.
#[kernel_fn]
pub fn exp(x: f64) -> f64 {
    let (exponents, r) = reduce(at_least(at_most(x, EXP_LIMIT), -EXP_LIMIT));
    scale(exp_near_zero(r), exponents)
}

/// 2 to the power `x`, within 2 ULP, and exact at integers.
#[kernel_fn]
pub fn exp2(x: f64) -> f64 {
    let x = at_least(at_most(x, EXP2_LIMIT), -EXP2_LIMIT);
    let rounded = x + BIASED_ROUNDER;
    let r = x - (rounded - BIASED_ROUNDER);
    let p = EXP2[0]
        .mul_add(r, EXP2[1])
        .mul_add(r, EXP2[2])
        .mul_add(r, EXP2[3])
        .mul_add(r, EXP2[4])
        .mul_add(r, EXP2[5])
        .mul_add(r, EXP2[6])
        .mul_add(r, EXP2[7])
        .mul_add(r, EXP2[8])
        .mul_add(r, EXP2[9])
        .mul_add(r, EXP2[10]);
    scale(p.mul_add(r, 1.0), rounded.to_bits())
}

/// `exp(x + correction)` for `|x| <= EXP_LIMIT` and a correction in the last bits of `x`.
#[kernel_fn]
pub(super) fn exp_of_sum(x: f64, correction: f64) -> f64 {
    let (exponents, r) = reduce(x);
    scale(exp_near_zero(r + correction), exponents)
}

/// `exp(x) + 1`, for an `x` whose exponential is normal.
#[kernel_fn]
pub(super) fn exp_plus_one(x: f64) -> f64 {
    let (exponents, r) = reduce(x);
    let power = f64::from_bits(exponents.wrapping_sub(BIAS) << FRACTION_BITS);
    exp_near_zero(r).mul_add(power, 1.0)
}

/// Writes `x` as `n ln 2 + r`, giving `n` as `BIASED_ROUNDER` leaves it.
#[kernel_fn]
fn reduce(x: f64) -> (u64, f64) {
    let rounded = x.mul_add(LOG2_E, BIASED_ROUNDER);
    let n = rounded - BIASED_ROUNDER;
    let r = n.mul_add(-LN_2[1], n.mul_add(-LN_2[0], x));
    (rounded.to_bits(), r)
}

#[kernel_fn]
fn exp_near_zero(r: f64) -> f64 {
    EXP[0]
        .mul_add(r, EXP[1])
        .mul_add(r, EXP[2])
        .mul_add(r, EXP[3])
        .mul_add(r, EXP[4])
        .mul_add(r, EXP[5])
        .mul_add(r, EXP[6])
        .mul_add(r, EXP[7])
        .mul_add(r, EXP[8])
        .mul_add(r, EXP[9])
        .mul_add(r, 1.0)
        .mul_add(r, 1.0)
}

/// Multiplies by `2ⁿ` in two normal halves, so that the product can overflow or be subnormal.
#[kernel_fn]
fn scale(x: f64, exponents: u64) -> f64 {
    let first = (exponents >> 1) << FRACTION_BITS;
    let second = (exponents << FRACTION_BITS).wrapping_sub(first);
    x * f64::from_bits(first) * f64::from_bits(second)
}
