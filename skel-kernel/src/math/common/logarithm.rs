//! Logarithms of numbers that have more bits than one float holds.

use super::Real;
use super::bits::is_finite_from;
use super::constants::LN_2;
use super::own::{ln, ln_factors};
use super::split::split_normal;
use crate::kernel_fn;

/// `ln(1 + x)`, within 2 ULP.
#[kernel_fn]
pub fn ln_1p(x: Real) -> Real {
    let sum = 1.0 + x;
    if is_finite_from(sum, Real::MIN_POSITIVE) {
        let lost = x - (sum - 1.0);
        ln_plus(sum, lost / sum).copysign(x)
    } else {
        ln_rare(sum)
    }
}

/// `ln(x) + correction` for a positive normal `x`. The correction is what rounding took from
/// `x`, relative to `x`.
#[kernel_fn]
pub(super) fn ln_plus(x: Real, correction: Real) -> Real {
    let (exponent, f) = split_normal(x);
    let (first, second) = ln_factors(f);
    let small = first.mul_add(second, exponent.mul_add(LN_2[1], correction));
    exponent.mul_add(LN_2[0], f + small)
}

#[kernel_fn]
#[cold]
fn ln_rare(x: Real) -> Real {
    ln(x)
}
