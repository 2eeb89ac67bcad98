//! Logarithms, as the exponent plus a series in the significand.

use std::f32::consts::FRAC_1_SQRT_2;

use super::bits::{FRACTION_BITS, FRACTION_MASK, UP, UP_EXPONENT, is_finite_from};
use super::constants::{LN, LOG2_E, LOG10_2, LOG10_E};
use crate::kernel_fn;

const LEAST_SIGNIFICAND: u32 = FRAC_1_SQRT_2.to_bits();

/// The natural logarithm, within 2 ULP.
#[kernel_fn]
pub fn ln(x: f32) -> f32 {
    let (exponent, f) = split(x);
    exponent.mul_add(std::f32::consts::LN_2, (f * f).mul_add(series(f), f))
}

/// The logarithm to base 2, within 2 ULP, and exact at powers of two.
#[kernel_fn]
pub fn log2(x: f32) -> f32 {
    let (exponent, f) = split(x);
    let slope = (f * LOG2_E[0]).mul_add(series(f), LOG2_E[1]);
    exponent + f.mul_add(LOG2_E[0], f * slope)
}

/// The logarithm to base 10, within 2 ULP.
#[kernel_fn]
pub fn log10(x: f32) -> f32 {
    let (exponent, f) = split(x);
    let slope = (f * LOG10_E[0]).mul_add(series(f), LOG10_E[1]);
    let small = f.mul_add(slope, exponent * LOG10_2[1]);
    exponent.mul_add(LOG10_2[0], f.mul_add(LOG10_E[0], small))
}

/// `(ln(1 + f) - f) / f²`.
#[kernel_fn]
fn series(f: f32) -> f32 {
    LN[0]
        .mul_add(f, LN[1])
        .mul_add(f, LN[2])
        .mul_add(f, LN[3])
        .mul_add(f, LN[4])
        .mul_add(f, LN[5])
        .mul_add(f, LN[6])
        .mul_add(f, LN[7])
}

/// Writes a positive normal number as `2^exponent * (1 + f)`, with `1 + f` in [√½, √2).
#[kernel_fn]
pub(crate) fn split_normal(x: f32) -> (f32, f32) {
    let offset = x.to_bits().wrapping_sub(LEAST_SIGNIFICAND);
    let exponent = (offset as i32 >> FRACTION_BITS) as f32;
    let significand = f32::from_bits((offset & FRACTION_MASK).wrapping_add(LEAST_SIGNIFICAND));
    (exponent, significand - 1.0)
}

/// As `split_normal`, for any number. A logarithm that is not finite comes as the exponent.
#[kernel_fn]
pub(super) fn split(x: f32) -> (f32, f32) {
    if is_finite_from(x, f32::MIN_POSITIVE) {
        split_normal(x)
    } else {
        split_rare(x)
    }
}

#[kernel_fn]
#[cold]
fn split_rare(x: f32) -> (f32, f32) {
    if x == 0.0 {
        (f32::NEG_INFINITY, 0.0)
    } else if x == f32::INFINITY {
        (f32::INFINITY, 0.0)
    } else if x > 0.0 {
        let (exponent, f) = split_normal(x * UP);
        (exponent - UP_EXPONENT as f32, f)
    } else {
        (f32::NAN, 0.0)
    }
}
