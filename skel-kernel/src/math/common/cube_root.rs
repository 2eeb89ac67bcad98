//! The cube root, by one Newton step from a polynomial, with no division.

use super::Real;
use super::bits::{BIAS, FRACTION_BITS, ROUNDER};
use super::constants::{CUBE_ROOTS, inverse_cbrt_series};
use super::split::split;
use crate::kernel_fn;

const THIRD: Real = 1.0 / 3.0;
/// Rounds to an integer `n`, and leaves in the low bits the exponent field of `2ⁿ`.
const BIASED_ROUNDER: Real = ROUNDER + BIAS as Real;

/// The cube root, within 1 ULP, and exact at perfect cubes.
#[kernel_fn]
pub fn cbrt(x: Real) -> Real {
    // Zero is common in real data, so it stays on the fast path.
    let zero = x == 0.0;
    let (exponent, f) = split(if zero { 1.0 } else { x.abs() });
    let rounded = exponent.mul_add(THIRD, BIASED_ROUNDER);
    let remainder = (rounded - BIASED_ROUNDER).mul_add(-3.0, exponent);
    let power = Real::from_bits(rounded.to_bits() << FRACTION_BITS);
    let magnitude = root_near_one(remainder, f) * power;
    if x.is_finite() & !zero {
        magnitude.copysign(x)
    } else {
        x
    }
}

/// The cube root of `2^exponent * (1 + f)`, for an exponent of -1, 0 or 1. The error before the
/// last rounding is under half a place, so a root that is a float comes out exactly.
#[kernel_fn]
fn root_near_one(exponent: Real, f: Real) -> Real {
    let (power, inverse_root) = if exponent < 0.0 {
        (0.5, CUBE_ROOTS[0])
    } else {
        (1.0, 1.0)
    };
    let (power, inverse_root) = if exponent > 0.0 {
        (2.0, CUBE_ROOTS[1])
    } else {
        (power, inverse_root)
    };
    let cube = f.mul_add(power, power);
    let inverse = inverse_cbrt_series(f) * inverse_root;
    let inverse_square = inverse * inverse;
    let root = cube * inverse_square;
    let residual = (root * root).mul_add(-root, cube);
    residual.mul_add(THIRD * inverse_square, root)
}
