//! Sine, cosine and tangent.
//!
//! Sine and cosine reduce the angle to within a quarter turn of one of their zeros, so that
//! one odd polynomial serves both.

use std::f32::consts::FRAC_2_PI;

use super::bits::{BIAS, FRACTION_BITS, FRACTION_MASK, ROUNDER, SIGN, flip_sign};
use super::constants::{HALF_PI, SIN, TAN};
use crate::math::huge_angle::fraction_of_turn;

/// Below this, three parts of π/2 reduce an angle accurately.
const FAST_LIMIT: f32 = (1u32 << 18) as f32;
/// The exponent field less this is the exponent of the last bit.
const LAST_BIT_BIAS: i32 = BIAS as i32 + FRACTION_BITS as i32;
/// Rounds to an even integer, and leaves half of it in the low bits.
const EVEN_ROUNDER: f32 = 2.0 * ROUNDER;
const QUARTER_TURN: u64 = 1 << 62;

/// The sine of `x` radians, within 2 ULP.
pub fn sin(x: f32) -> f32 {
    let angle = x.abs();
    let (half_turns, r) = if angle < FAST_LIMIT {
        let rounded = angle.mul_add(FRAC_2_PI, EVEN_ROUNDER);
        (
            rounded.to_bits(),
            subtract_quadrants(angle, rounded - EVEN_ROUNDER),
        )
    } else {
        reduce_huge(angle, 0, 1)
    };
    flip_sign(sin_near_zero(r), (half_turns << 31) ^ (x.to_bits() & SIGN))
}

/// The cosine of `x` radians, within 2 ULP.
pub fn cos(x: f32) -> f32 {
    let angle = x.abs();
    let (half_turns, r) = if angle < FAST_LIMIT {
        let rounded = angle.mul_add(FRAC_2_PI, 1.0) + EVEN_ROUNDER;
        (
            rounded.to_bits(),
            subtract_quadrants(angle, rounded - EVEN_ROUNDER - 1.0),
        )
    } else {
        reduce_huge(angle, QUARTER_TURN, 1)
    };
    flip_sign(sin_near_zero(r), half_turns << 31)
}

/// The tangent of `x` radians, within 4 ULP.
pub fn tan(x: f32) -> f32 {
    let angle = x.abs();
    let (quadrants, r) = if angle < FAST_LIMIT {
        let rounded = angle.mul_add(FRAC_2_PI, ROUNDER);
        (
            rounded.to_bits(),
            subtract_quadrants(angle, rounded - ROUNDER),
        )
    } else {
        reduce_huge(angle, 0, 2)
    };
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

fn subtract_quadrants(angle: f32, n: f32) -> f32 {
    n.mul_add(
        -HALF_PI[2],
        n.mul_add(-HALF_PI[1], n.mul_add(-HALF_PI[0], angle)),
    )
}

fn sin_near_zero(r: f32) -> f32 {
    let z = r * r;
    let p = SIN[0]
        .mul_add(z, SIN[1])
        .mul_add(z, SIN[2])
        .mul_add(z, SIN[3]);
    (r * z).mul_add(p, r)
}

/// Advances an angle by `phase / 2⁶⁴` turns, then gives the nearest whole number of sectors,
/// `2^sector_bits` to the turn, and the radians left over.
#[cold]
fn reduce_huge(angle: f32, phase: u64, sector_bits: u32) -> (u32, f32) {
    if !angle.is_finite() {
        return (0, f32::NAN);
    }
    let bits = angle.to_bits();
    let significand = (bits & FRACTION_MASK) | (1 << FRACTION_BITS);
    let exponent = (bits >> FRACTION_BITS) as i32 - LAST_BIT_BIAS;
    let turn = fraction_of_turn(significand as u64, exponent)
        .0
        .wrapping_add(phase);

    let rest = (turn << sector_bits) as i64 >> sector_bits;
    let sectors = turn.wrapping_sub(rest as u64) >> (64 - sector_bits);
    let high = rest as f32;
    let low = (rest - high as i64) as f32;
    let scaled = high.mul_add(HALF_PI[0], high.mul_add(HALF_PI[1], low * HALF_PI[0]));
    (sectors as u32, scaled / QUARTER_TURN as f32)
}
