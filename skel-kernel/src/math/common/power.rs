//! Powers.

use super::Real;
use super::bits::{at_least, at_most, is_finite_from};
use super::exponential::exp_of_sum;
use super::own::{EXP_LIMIT, precise_ln};
use super::split::{split, split_normal};
use crate::kernel_fn;

/// `x` to the power `y`, within 4 ULP.
#[kernel_fn]
pub fn powf(x: Real, y: Real) -> Real {
    if is_finite_from(x, Real::MIN_POSITIVE) & y.is_finite() {
        let (exponent, f) = split_normal(x);
        power_of_split(exponent, f, y)
    } else {
        powf_rare(x, y)
    }
}

/// `x` to the power `n` by repeated squaring, from the lowest bit of `n` up, and then the
/// reciprocal if `n` is negative. The error grows with `n`: [`powf`] has a fixed bound.
#[kernel_fn]
pub fn powi(x: Real, n: i32) -> Real {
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
fn power_of_split(exponent: Real, f: Real, y: Real) -> Real {
    let (log, log_low) = precise_ln(exponent, f);
    let product = y * log;
    let product_low = y.mul_add(log_low, y.mul_add(log, -product));
    let bounded = at_least(at_most(product, EXP_LIMIT), -EXP_LIMIT);
    exp_of_sum(bounded, if bounded == product { product_low } else { 0.0 })
}

#[kernel_fn]
#[cold]
fn powf_rare(x: Real, y: Real) -> Real {
    let base = x.abs();
    if y == 0.0 || x == 1.0 || (base == 1.0 && y.is_infinite()) {
        return 1.0;
    }
    let whole = y.trunc() == y;
    if x.is_nan() || y.is_nan() || (x < 0.0 && x.is_finite() && !whole) {
        return Real::NAN;
    }
    let magnitude = if base != 0.0 && base.is_finite() && y.is_finite() {
        let (exponent, f) = split(base);
        power_of_split(exponent, f, y)
    } else if (base > 1.0) == (y > 0.0) {
        Real::INFINITY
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
