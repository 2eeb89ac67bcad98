//! A number as an exponent and a significand near one, from which its logarithms are computed.

use super::bits::{FRACTION_MASK, UP, is_finite_from};
use super::consts::FRAC_1_SQRT_2;
use super::own::{UP_EXPONENT, exponent_of};
use super::{Bits, Real};
use crate::kernel_fn;

const LEAST_SIGNIFICAND: Bits = FRAC_1_SQRT_2.to_bits();

/// Writes a positive normal number as `2^exponent * (1 + f)`, with `1 + f` in [√½, √2).
#[kernel_fn]
pub(crate) fn split_normal(x: Real) -> (Real, Real) {
    let offset = x.to_bits().wrapping_sub(LEAST_SIGNIFICAND);
    let exponent = exponent_of(offset);
    let significand = Real::from_bits((offset & FRACTION_MASK).wrapping_add(LEAST_SIGNIFICAND));
    (exponent, significand - 1.0)
}

/// As `split_normal`, for any number. A logarithm that is not finite comes as the exponent.
#[kernel_fn]
pub(super) fn split(x: Real) -> (Real, Real) {
    if is_finite_from(x, Real::MIN_POSITIVE) {
        split_normal(x)
    } else {
        split_rare(x)
    }
}

#[kernel_fn]
#[cold]
fn split_rare(x: Real) -> (Real, Real) {
    if x == 0.0 {
        (Real::NEG_INFINITY, 0.0)
    } else if x == Real::INFINITY {
        (Real::INFINITY, 0.0)
    } else if x > 0.0 {
        let (exponent, f) = split_normal(x * UP);
        (exponent - UP_EXPONENT as Real, f)
    } else {
        (Real::NAN, 0.0)
    }
}
