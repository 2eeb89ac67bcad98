//! The limits of `f64`, and the steps in which its functions differ from those of `f32`.

use super::bits::{BIAS, FRACTION_BITS, ROUNDER, SIGN, flip_sign};
use super::circular::{reduce, sin_cos_near_zero};
use super::constants::{LN_2, LOG2_E, LOG10_2, LOG10_E, TWELFTH, ln_series, pow_ln_series};
use super::split::split;
use crate::kernel_fn;

/// Below this, three parts of π/2 reduce an angle accurately.
pub(super) const FAST_LIMIT: f64 = (1u64 << 32) as f64;
/// Beyond this in either direction, `exp` is zero or infinite.
pub(super) const EXP_LIMIT: f64 = 746.0;
pub(super) const EXP2_LIMIT: f64 = 1076.0;
/// From here `tanh` rounds to one.
pub(super) const SATURATION: f64 = 20.0;
/// From here `erf` rounds to one.
pub(super) const ERF_SATURATION: f64 = 6.0;
/// From here `erfc` rounds to zero.
pub(super) const ERFC_LIMIT: f64 = 27.3;
/// The exponent of `UP`.
pub(super) const UP_EXPONENT: u64 = 600;
/// The unit of [`rest_of_turn`], in quadrants. The rest converts exactly in three pieces of 42
/// bits.
pub(super) const REST_SCALE: f64 = 1.0 / (1u64 << 42) as f64;
const PIECE_MASK: u64 = (1 << 42) - 1;
const BIASED_ROUNDER: f64 = ROUNDER + BIAS as f64;

/// The tangent of `x` radians, within 4 ULP.
#[kernel_fn]
pub fn tan(x: f64) -> f64 {
    let (quadrants, r) = reduce(x.abs());
    let (sine, cosine) = sin_cos_near_zero(r);
    let (rise, run) = if quadrants & 1 == 0 {
        (sine, cosine)
    } else {
        (cosine, sine)
    };
    flip_sign(rise / run, (quadrants << 63) ^ (x.to_bits() & SIGN))
}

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
    let (s, cofactor) = ln_factors(f);
    let small = (s * LOG2_E[0]).mul_add(cofactor, f * LOG2_E[1]);
    exponent + f.mul_add(LOG2_E[0], small)
}

/// The logarithm to base 10, within 2 ULP.
#[kernel_fn]
pub fn log10(x: f64) -> f64 {
    let (exponent, f) = split(x);
    let (s, cofactor) = ln_factors(f);
    let least = f.mul_add(LOG10_E[1], exponent * LOG10_2[1]);
    let small = (s * LOG10_E[0]).mul_add(cofactor, least);
    exponent.mul_add(LOG10_2[0], f.mul_add(LOG10_E[0], small))
}

/// The natural logarithm of `2^exponent * (1 + f)`.
#[kernel_fn]
pub(crate) fn ln_of_split(exponent: f64, f: f64) -> f64 {
    let (s, cofactor) = ln_factors(f);
    exponent.mul_add(LN_2[0], f + s.mul_add(cofactor, exponent * LN_2[1]))
}

/// Two factors of `ln(1 + f) - f`. The first, `2f / (2 + f)`, makes the series odd and short.
#[kernel_fn]
pub(super) fn ln_factors(f: f64) -> (f64, f64) {
    let s = f / f.mul_add(0.5, 1.0);
    let z = s * s;
    let p = ln_series(z);
    (s, z.mul_add(p, -0.5 * f))
}

/// The logarithm of `2^exponent * (1 + f)` as a sum of two floats, because the exponential
/// magnifies its relative error up to `EXP_LIMIT` times. Each `x_low` is the error left in `x`.
#[kernel_fn]
pub(super) fn precise_ln(exponent: f64, f: f64) -> (f64, f64) {
    let half = 0.5 * f;
    let inverse = 1.0 / (1.0 + half);
    let s = f * inverse;
    let s_low = (-s).mul_add(half, f - s) * inverse;

    let z = s * s;
    let cube = s * z;
    let cube_low = s.mul_add(s.mul_add(s, -z), s.mul_add(z, -cube));
    let p = pow_ln_series(z);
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

/// What a fraction of a turn has beyond the nearest quadrant, as the sum of two floats.
#[kernel_fn]
pub(super) fn rest_of_turn(turn: u64, turn_low: u64) -> (f64, f64) {
    let first = ((turn << 2) as i64 >> 22) as f64;
    let second = (((turn << 22) | (turn_low >> 42)) & PIECE_MASK) as f64 * REST_SCALE;
    let third = (turn_low & PIECE_MASK) as f64 * REST_SCALE * REST_SCALE;
    let high = first + second;
    (high, first - high + second + third)
}

/// The exponent field of `offset`, as a signed number.
#[kernel_fn]
pub(super) fn exponent_of(offset: u64) -> f64 {
    // AVX2 neither shifts signed 64-bit integers nor converts them.
    let field = offset.wrapping_add(BIAS << FRACTION_BITS) >> FRACTION_BITS;
    f64::from_bits(ROUNDER.to_bits() | field) - BIASED_ROUNDER
}

/// A Newton step, which doubles the digits that the polynomial of `rsqrt` gives.
#[kernel_fn]
pub(super) fn polished_rsqrt(x: f64, inverse: f64) -> f64 {
    let residual = (x * inverse).mul_add(-inverse, 1.0);
    residual.mul_add(0.5 * inverse, inverse)
}
