//! Logarithms, as the exponent plus a series in the significand.

use std::f64::consts::FRAC_1_SQRT_2;

use super::bits::{BIAS, FRACTION_BITS, FRACTION_MASK, ROUNDER, UP, UP_EXPONENT, is_finite_from};
use super::constants::{LN, LN_2, LOG2_E, LOG10_2, LOG10_E};
use crate::kernel_fn;

const LEAST_SIGNIFICAND: u64 = FRAC_1_SQRT_2.to_bits();
const BIASED_ROUNDER: f64 = ROUNDER + BIAS as f64;

/// The natural logarithm, within 2 ULP.
#[kernel_fn]
pub fn ln(x: f64) -> f64 {
    let (exponent, f) = split(x);
    ln_of_split(exponent, f)
}

/// The logarithm to base 2, within 2 ULP, and exact at powers of two.
#[kernel_fn]
pub fn log2(x: f64) -> f64 {
    let (exponent, f) = split(x);
    let (s, cofactor) = series(f);
    let small = (s * LOG2_E[0]).mul_add(cofactor, f * LOG2_E[1]);
    exponent + f.mul_add(LOG2_E[0], small)
}

/// The logarithm to base 10, within 2 ULP.
#[kernel_fn]
pub fn log10(x: f64) -> f64 {
    let (exponent, f) = split(x);
    let (s, cofactor) = series(f);
    let least = f.mul_add(LOG10_E[1], exponent * LOG10_2[1]);
    let small = (s * LOG10_E[0]).mul_add(cofactor, least);
    exponent.mul_add(LOG10_2[0], f.mul_add(LOG10_E[0], small))
}

/// The natural logarithm of `2^exponent * (1 + f)`.
#[kernel_fn]
pub(crate) fn ln_of_split(exponent: f64, f: f64) -> f64 {
    let (s, cofactor) = series(f);
    exponent.mul_add(LN_2[0], f + s.mul_add(cofactor, exponent * LN_2[1]))
}

/// Two factors of `ln(1 + f) - f`. The first, `2f / (2 + f)`, makes the series odd and short.
#[kernel_fn]
fn series(f: f64) -> (f64, f64) {
    let s = f / f.mul_add(0.5, 1.0);
    let z = s * s;
    let p = LN[0]
        .mul_add(z, LN[1])
        .mul_add(z, LN[2])
        .mul_add(z, LN[3])
        .mul_add(z, LN[4])
        .mul_add(z, LN[5])
        .mul_add(z, LN[6]);
    (s, z.mul_add(p, -0.5 * f))
}

/// Writes a positive normal number as `2^exponent * (1 + f)`, with `1 + f` in [√½, √2).
#[kernel_fn]
pub(crate) fn split_normal(x: f64) -> (f64, f64) {
    let offset = x.to_bits().wrapping_sub(LEAST_SIGNIFICAND);
    // AVX2 neither shifts signed 64-bit integers nor converts them.
    let field = offset.wrapping_add(BIAS << FRACTION_BITS) >> FRACTION_BITS;
    let exponent = f64::from_bits(ROUNDER.to_bits() | field) - BIASED_ROUNDER;
    let significand = f64::from_bits((offset & FRACTION_MASK).wrapping_add(LEAST_SIGNIFICAND));
    (exponent, significand - 1.0)
}

/// As `split_normal`, for any number. A logarithm that is not finite comes as the exponent.
#[kernel_fn]
pub(super) fn split(x: f64) -> (f64, f64) {
    if is_finite_from(x, f64::MIN_POSITIVE) {
        split_normal(x)
    } else {
        split_rare(x)
    }
}

#[kernel_fn]
#[cold]
fn split_rare(x: f64) -> (f64, f64) {
    if x == 0.0 {
        (f64::NEG_INFINITY, 0.0)
    } else if x == f64::INFINITY {
        (f64::INFINITY, 0.0)
    } else if x > 0.0 {
        let (exponent, f) = split_normal(x * UP);
        (exponent - UP_EXPONENT as f64, f)
    } else {
        (f64::NAN, 0.0)
    }
}
