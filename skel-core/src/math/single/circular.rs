//! Sine, cosine and tangent.
//!
//! All three reduce the angle to within an eighth of a turn of an axis. `sin` and `cos` then
//! evaluate the same two polynomials, so that the compiler can share them for one angle.

use std::f32::consts::FRAC_2_PI;

use super::bits::{BIAS, FRACTION_BITS, FRACTION_MASK, ROUNDER, SIGN, flip_sign};
use super::constants::{COS, HALF_PI, SIN, TAN};
use crate::kernel_fn;
use crate::math::huge_angle::fraction_of_turn;

/// Below this, three parts of π/2 reduce an angle accurately.
const FAST_LIMIT: f32 = (1u32 << 18) as f32;
/// The exponent field less this is the exponent of the last bit.
const LAST_BIT_BIAS: i32 = BIAS as i32 + FRACTION_BITS as i32;
const TWO_TO_MINUS_62: f32 = 1.0 / (1u64 << 62) as f32;

/// The sine of `x` radians, within 2 ULP.
#[kernel_fn]
pub fn sin(x: f32) -> f32 {
    let (quadrants, r) = reduce(x.abs());
    let (sine, cosine) = sin_cos_near_zero(r);
    let magnitude = if quadrants & 1 == 0 { sine } else { cosine };
    flip_sign(magnitude, ((quadrants << 30) ^ x.to_bits()) & SIGN)
}

/// The cosine of `x` radians, within 2 ULP.
#[kernel_fn]
pub fn cos(x: f32) -> f32 {
    let (quadrants, r) = reduce(x.abs());
    let (sine, cosine) = sin_cos_near_zero(r);
    let magnitude = if quadrants & 1 == 0 { cosine } else { sine };
    flip_sign(magnitude, (quadrants.wrapping_add(1) << 30) & SIGN)
}

/// The tangent of `x` radians, within 4 ULP.
#[kernel_fn]
pub fn tan(x: f32) -> f32 {
    let (quadrants, r) = reduce(x.abs());
    let z = r * r;
    let p = TAN[0]
        .mul_add(z, TAN[1])
        .mul_add(z, TAN[2])
        .mul_add(z, TAN[3])
        .mul_add(z, TAN[4])
        .mul_add(z, TAN[5]);
    let near_zero = (r * z).mul_add(p, r);
    let near_pole = -1.0 / near_zero;
    let tangent = if quadrants & 1 == 0 {
        near_zero
    } else {
        near_pole
    };
    flip_sign(tangent, x.to_bits() & SIGN)
}

#[kernel_fn]
fn sin_cos_near_zero(r: f32) -> (f32, f32) {
    let z = r * r;
    let odd = SIN[0].mul_add(z, SIN[1]).mul_add(z, SIN[2]);
    let even = COS[0].mul_add(z, COS[1]).mul_add(z, COS[2]);
    (
        (r * z).mul_add(odd, r),
        even.mul_add(z, -0.5).mul_add(z, 1.0),
    )
}

/// The nearest whole number of quadrants, in the low bits, and the radians left over.
#[kernel_fn]
fn reduce(angle: f32) -> (u32, f32) {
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
fn reduce_huge(angle: f32) -> (u32, f32) {
    if !angle.is_finite() {
        return (0, f32::NAN);
    }
    let bits = angle.to_bits();
    let significand = (bits & FRACTION_MASK) | (1 << FRACTION_BITS);
    let exponent = (bits >> FRACTION_BITS) as i32 - LAST_BIT_BIAS;
    let (turn, _) = fraction_of_turn(significand as u64, exponent);
    let quadrants = turn.wrapping_add(1 << 61) >> 62;

    let rest = (turn << 2) as i64 >> 2;
    let high = rest as f32;
    let low = (rest - high as i64) as f32;
    let scaled = high.mul_add(HALF_PI[0], high.mul_add(HALF_PI[1], low * HALF_PI[0]));
    (quadrants as u32, scaled * TWO_TO_MINUS_62)
}
