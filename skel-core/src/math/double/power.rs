//! Powers.

use super::bits::{at_least, at_most, is_finite_from};
use super::constants::{LN_2, POW_LN, TWELFTH};
use super::exponential::{EXP_LIMIT, exp_of_sum};
use super::logarithm::{split, split_normal};
use crate::kernel_fn;

/// `x` to the power `y`, within 4 ULP.
#[kernel_fn]
pub fn powf(x: f64, y: f64) -> f64 {
    if is_finite_from(x, f64::MIN_POSITIVE) & y.is_finite() {
        let (exponent, f) = split_normal(x);
        power_of_split(exponent, f, y)
    } else {
        powf_rare(x, y)
    }
}

/// `x` to the power `n` by repeated squaring, from the lowest bit of `n` up, and then the
/// reciprocal if `n` is negative. The error grows with `n`: [`powf`] has a fixed bound.
#[kernel_fn]
pub fn powi(x: f64, n: i32) -> f64 {
    let mut bits = (if n < 0 { n.wrapping_neg() } else { n }) as u32;
    let mut square = x;
    let mut product = if bits & 1 == 1 { x } else { 1.0 };
    while bits > 1 {
        bits >>= 1;
        square *= square;
        if bits & 1 == 1 {
            product *= square;
        }
    }
    if n < 0 { 1.0 / product } else { product }
}

/// `2^exponent * (1 + f)` to the finite power `y`.
#[kernel_fn]
fn power_of_split(exponent: f64, f: f64, y: f64) -> f64 {
    let (log, log_low) = precise_ln(exponent, f);
    let product = y * log;
    let product_low = y.mul_add(log_low, y.mul_add(log, -product));
    let bounded = at_least(at_most(product, EXP_LIMIT), -EXP_LIMIT);
    exp_of_sum(bounded, if bounded == product { product_low } else { 0.0 })
}

/// The logarithm of `2^exponent * (1 + f)` as a sum of two floats, because the exponential
/// magnifies its relative error up to `EXP_LIMIT` times. Each `_low` is the rest of its namesake.
#[kernel_fn]
fn precise_ln(exponent: f64, f: f64) -> (f64, f64) {
    let half = 0.5 * f;
    let inverse = 1.0 / (1.0 + half);
    let s = f * inverse;
    let s_low = (-s).mul_add(half, f - s) * inverse;

    let z = s * s;
    let cube = s * z;
    let cube_low = s.mul_add(s.mul_add(s, -z), s.mul_add(z, -cube));
    let p = POW_LN[0]
        .mul_add(z, POW_LN[1])
        .mul_add(z, POW_LN[2])
        .mul_add(z, POW_LN[3])
        .mul_add(z, POW_LN[4])
        .mul_add(z, POW_LN[5])
        .mul_add(z, POW_LN[6]);
    let factor = z.mul_add(p, TWELFTH[0]);
    let factor_low = z.mul_add(p, TWELFTH[0] - factor) + TWELFTH[1];
    let derivative = z.mul_add(0.0625, 0.25).mul_add(z, 1.0);

    let series = cube.mul_add(factor, s);
    let rounding = cube.mul_add(factor, s - series);
    let series_low = s_low.mul_add(
        derivative,
        cube_low.mul_add(factor, cube.mul_add(factor_low, rounding)),
    );

    let log = exponent.mul_add(LN_2[0], series);
    let lost = exponent.mul_add(LN_2[0], -log) + series;
    (log, lost + exponent.mul_add(LN_2[1], series_low))
}

#[kernel_fn]
#[cold]
fn powf_rare(x: f64, y: f64) -> f64 {
    let base = x.abs();
    if y == 0.0 || x == 1.0 || (base == 1.0 && y.is_infinite()) {
        return 1.0;
    }
    let whole = y.trunc() == y;
    if x.is_nan() || y.is_nan() || (x < 0.0 && x.is_finite() && !whole) {
        return f64::NAN;
    }
    let magnitude = if base != 0.0 && base.is_finite() && y.is_finite() {
        let (exponent, f) = split(base);
        power_of_split(exponent, f, y)
    } else if (base > 1.0) == (y > 0.0) {
        f64::INFINITY
    } else {
        0.0
    };
    let odd = whole && (0.5 * y).trunc() != 0.5 * y;
    if odd {
        magnitude.copysign(x)
    } else {
        magnitude
    }
}
