//! Sine, cosine and tangent.
//!
//! All three reduce the angle to within an eighth of a turn of an axis, then evaluate the
//! same two polynomials, so that the compiler can share them for one angle.

use std::f64::consts::FRAC_2_PI;

use super::bits::{BIAS, FRACTION_BITS, FRACTION_MASK, ROUNDER, SIGN, flip_sign};
use super::constants::{COS, HALF_PI, SIN};
use crate::kernel_fn;
use crate::math::huge_angle::fraction_of_turn;

/// Below this, three parts of π/2 reduce an angle accurately.
const FAST_LIMIT: f64 = (1u64 << 32) as f64;
/// The exponent field less this is the exponent of the last bit.
const LAST_BIT_BIAS: i32 = BIAS as i32 + FRACTION_BITS as i32;
/// A huge angle's remainder converts exactly in three pieces of 42 bits.
const PIECE_MASK: u64 = (1 << 42) - 1;
const PIECE_SCALE: f64 = 1.0 / (1u64 << 42) as f64;

/// The sine of `x` radians, within 2 ULP.
#[kernel_fn]
pub fn sin(x: f64) -> f64 {
    let (quadrants, r) = reduce(x.abs());
    let (sine, cosine) = sin_cos_near_zero(r);
    let magnitude = if quadrants & 1 == 0 { sine } else { cosine };
    flip_sign(magnitude, ((quadrants << 62) ^ x.to_bits()) & SIGN)
}

/// The cosine of `x` radians, within 2 ULP.
#[kernel_fn]
pub fn cos(x: f64) -> f64 {
    let (quadrants, r) = reduce(x.abs());
    let (sine, cosine) = sin_cos_near_zero(r);
    let magnitude = if quadrants & 1 == 0 { cosine } else { sine };
    flip_sign(magnitude, (quadrants.wrapping_add(1) << 62) & SIGN)
}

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

#[kernel_fn]
fn sin_cos_near_zero(r: f64) -> (f64, f64) {
    let z = r * r;
    let odd = SIN[0]
        .mul_add(z, SIN[1])
        .mul_add(z, SIN[2])
        .mul_add(z, SIN[3])
        .mul_add(z, SIN[4])
        .mul_add(z, SIN[5]);
    let even = COS[0]
        .mul_add(z, COS[1])
        .mul_add(z, COS[2])
        .mul_add(z, COS[3])
        .mul_add(z, COS[4])
        .mul_add(z, COS[5]);
    (
        (r * z).mul_add(odd, r),
        even.mul_add(z, -0.5).mul_add(z, 1.0),
    )
}

/// The nearest whole number of quadrants, in the low bits, and the radians left over.
#[kernel_fn]
fn reduce(angle: f64) -> (u64, f64) {
    if angle < FAST_LIMIT {
        let rounded = angle.mul_add(FRAC_2_PI, ROUNDER);
        let n = rounded - ROUNDER;
        let rough = n.mul_add(-HALF_PI[1], n.mul_add(-HALF_PI[0], angle));
        (rounded.to_bits(), n.mul_add(-HALF_PI[2], rough))
    } else {
        reduce_huge(angle)
    }
}

#[kernel_fn]
#[cold]
fn reduce_huge(angle: f64) -> (u64, f64) {
    if !angle.is_finite() {
        return (0, f64::NAN);
    }
    let bits = angle.to_bits();
    let significand = (bits & FRACTION_MASK) | (1 << FRACTION_BITS);
    let exponent = (bits >> FRACTION_BITS) as i32 - LAST_BIT_BIAS;
    let (turn, turn_low) = fraction_of_turn(significand, exponent);
    let quadrants = turn.wrapping_add(1 << 61) >> 62;

    let first = ((turn << 2) as i64 >> 22) as f64;
    let second = (((turn << 22) | (turn_low >> 42)) & PIECE_MASK) as f64 * PIECE_SCALE;
    let third = (turn_low & PIECE_MASK) as f64 * PIECE_SCALE * PIECE_SCALE;
    let high = first + second;
    let low = first - high + second + third;
    let scaled = high.mul_add(HALF_PI[0], high.mul_add(HALF_PI[1], low * HALF_PI[0]));
    (quadrants, scaled * PIECE_SCALE)
}
