//! Sine and cosine.
//!
//! Both reduce the angle to within an eighth of a turn of an axis, and then
//! evaluate the same two polynomials, so that the compiler can share them for one angle.

use super::bits::{BIAS, FRACTION_BITS, FRACTION_MASK, ROUNDER, SIGN, flip_sign};
use super::constants::{HALF_PI, cos_series, sin_series};
use super::consts::FRAC_2_PI;
use super::own::{FAST_LIMIT, REST_SCALE, rest_of_turn};
use super::{Bits, Real};
use crate::kernel_fn;
use crate::math::huge_angle::fraction_of_turn;

/// The shift that moves bit 1 of a count of quadrants to the sign bit.
const QUADRANT_SHIFT: u32 = Bits::BITS - 2;
/// The exponent field less this is the exponent of the last bit.
const LAST_BIT_BIAS: i32 = BIAS as i32 + FRACTION_BITS as i32;

/// The sine of `x` radians, within 2 ULP.
#[kernel_fn]
pub fn sin(x: Real) -> Real {
    let (quadrants, r) = reduce(x.abs());
    let (sine, cosine) = sin_cos_near_zero(r);
    let magnitude = if is_even(quadrants) { sine } else { cosine };
    flip_sign(
        magnitude,
        ((quadrants << QUADRANT_SHIFT) ^ x.to_bits()) & SIGN,
    )
}

/// The cosine of `x` radians, within 2 ULP.
#[kernel_fn]
pub fn cos(x: Real) -> Real {
    let (quadrants, r) = reduce(x.abs());
    let (sine, cosine) = sin_cos_near_zero(r);
    let magnitude = if is_even(quadrants) { cosine } else { sine };
    flip_sign(
        magnitude,
        (quadrants.wrapping_add(1) << QUADRANT_SHIFT) & SIGN,
    )
}

/// The shifted count is ±0 or ±2 as a float. The sign needs that shift anyway, and NVRTC takes two
/// instructions to test bit 0.
#[kernel_fn]
fn is_even(quadrants: Bits) -> bool {
    Real::from_bits(quadrants << QUADRANT_SHIFT) == 0.0
}

#[kernel_fn]
pub(super) fn sin_cos_near_zero(r: Real) -> (Real, Real) {
    let z = r * r;
    let odd = sin_series(z);
    let even = cos_series(z);
    (
        (r * z).mul_add(odd, r),
        even.mul_add(z, -0.5).mul_add(z, 1.0),
    )
}

/// The nearest whole number of quadrants, in the low bits, and the radians left over.
#[kernel_fn]
pub(super) fn reduce(angle: Real) -> (Bits, Real) {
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
fn reduce_huge(angle: Real) -> (Bits, Real) {
    if !angle.is_finite() {
        return (0, Real::NAN);
    }
    let bits = angle.to_bits();
    let significand = (bits & FRACTION_MASK) | (1 << FRACTION_BITS);
    let exponent = (bits >> FRACTION_BITS) as i32 - LAST_BIT_BIAS;
    let (turn, turn_low) = fraction_of_turn(significand as u64, exponent);
    let quadrants = turn.wrapping_add(1 << 61) >> 62;
    let (high, low) = rest_of_turn(turn, turn_low);
    let scaled = high.mul_add(HALF_PI[0], high.mul_add(HALF_PI[1], low * HALF_PI[0]));
    (quadrants as Bits, scaled * REST_SCALE)
}
