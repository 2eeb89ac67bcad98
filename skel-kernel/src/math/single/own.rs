//! The limits of `f32`, and the steps in which its functions differ from those of `f64`.

use super::bits::{FRACTION_BITS, SIGN, flip_sign};
use super::circular::reduce;
use super::constants::{LN_2, LOG2_E, LOG10_2, LOG10_E, ln_series, pow_ln_series, tan_series};
use super::split::split;
use crate::kernel_fn;

/// Below this, three parts of π/2 reduce an angle accurately.
pub(super) const FAST_LIMIT: f32 = (1u32 << 18) as f32;
/// Beyond this in either direction, `exp` is zero or infinite.
pub(super) const EXP_LIMIT: f32 = 104.0;
pub(super) const EXP2_LIMIT: f32 = 151.0;
/// From here `tanh` rounds to one.
pub(super) const SATURATION: f32 = 10.0;
/// From here `erf` rounds to one.
pub(super) const ERF_SATURATION: f32 = 4.0;
/// From here `erfc` rounds to zero.
pub(super) const ERFC_LIMIT: f32 = 10.1;
/// The exponent of `UP`.
pub(super) const UP_EXPONENT: u32 = 100;
/// The unit of [`rest_of_turn`], in quadrants.
pub(super) const REST_SCALE: f32 = 1.0 / (1u64 << 62) as f32;

/// The tangent of `x` radians, within 4 ULP.
#[kernel_fn]
pub fn tan(x: f32) -> f32 {
    let (quadrants, r) = reduce(x.abs());
    let z = r * r;
    let p = tan_series(z);
    let near_zero = (r * z).mul_add(p, r);
    let near_pole = -1.0 / near_zero;
    let tangent = if quadrants & 1 == 0 {
        near_zero
    } else {
        near_pole
    };
    flip_sign(tangent, x.to_bits() & SIGN)
}

/// The natural logarithm, within 2 ULP.
#[kernel_fn]
pub fn ln(x: f32) -> f32 {
    let (exponent, f) = split(x);
    exponent.mul_add(super::consts::LN_2, (f * f).mul_add(ln_series(f), f))
}

/// The logarithm to base 2, within 2 ULP, and exact at powers of two.
#[kernel_fn]
pub fn log2(x: f32) -> f32 {
    let (exponent, f) = split(x);
    let slope = (f * LOG2_E[0]).mul_add(ln_series(f), LOG2_E[1]);
    exponent + f.mul_add(LOG2_E[0], f * slope)
}

/// The logarithm to base 10, within 2 ULP.
#[kernel_fn]
pub fn log10(x: f32) -> f32 {
    let (exponent, f) = split(x);
    let slope = (f * LOG10_E[0]).mul_add(ln_series(f), LOG10_E[1]);
    let small = f.mul_add(slope, exponent * LOG10_2[1]);
    exponent.mul_add(LOG10_2[0], f.mul_add(LOG10_E[0], small))
}

/// Two factors of `ln(1 + f) - f`.
#[kernel_fn]
pub(super) fn ln_factors(f: f32) -> (f32, f32) {
    (f * f, ln_series(f))
}

/// The logarithm of `2^exponent * (1 + f)` as a sum of two floats, because the exponential
/// magnifies its relative error up to `EXP_LIMIT` times. Each `x_low` is the error left in `x`.
#[kernel_fn]
pub(super) fn precise_ln(exponent: f32, f: f32) -> (f32, f32) {
    let half = 0.5 * f;
    let inverse = 1.0 / (1.0 + half);
    let s = f * inverse;
    let s_low = (-s).mul_add(half, f - s) * inverse;

    let z = s * s;
    let cube = s * z;
    let p = pow_ln_series(z);
    let series = cube.mul_add(p, s);
    let series_low = cube.mul_add(p, s - series) + s_low.mul_add(0.25 * z, s_low);

    let log = exponent.mul_add(LN_2[0], series);
    let lost = exponent.mul_add(LN_2[0], -log) + series;
    (log, lost + exponent.mul_add(LN_2[1], series_low))
}

/// What a fraction of a turn has beyond the nearest quadrant, as the sum of two floats.
#[kernel_fn]
pub(super) fn rest_of_turn(turn: u64, _turn_low: u64) -> (f32, f32) {
    let rest = (turn << 2) as i64 >> 2;
    let high = rest as f32;
    (high, (rest - high as i64) as f32)
}

/// The exponent field of `offset`, as a signed number.
#[kernel_fn]
pub(super) fn exponent_of(offset: u32) -> f32 {
    (offset as i32 >> FRACTION_BITS) as f32
}

/// The polynomial of `rsqrt` is precise enough.
#[kernel_fn]
pub(super) fn polished_rsqrt(_x: f32, inverse: f32) -> f32 {
    inverse
}
