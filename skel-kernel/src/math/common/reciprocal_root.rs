//! The reciprocal square root, with no division and no root: a guess from the bits, times a
//! polynomial in how far off it is.

use super::bits::{BIAS, FRACTION_BITS};
use super::constants::rsqrt_series;
use super::own::polished_rsqrt;
use super::{Bits, Real};
use crate::kernel_fn;

/// Halving a float's bits about halves its logarithm. Of all numbers to subtract those from, this
/// keeps `x * guess²` in the narrowest range: from 3/4 to 27/32.
const GUESS: Bits = (6 * BIAS - 1) << (FRACTION_BITS - 2);
const MIDDLE: Real = 51.0 / 64.0;

/// The bits of the least positive normal number, and how many there are.
const LEAST_NORMAL: Bits = Real::MIN_POSITIVE.to_bits();
const NORMALS: Bits = Real::INFINITY.to_bits() - LEAST_NORMAL;

/// `1 / sqrt(x)`, within 2 ULP.
#[kernel_fn]
pub fn rsqrt(x: Real) -> Real {
    let guess = Real::from_bits(GUESS.wrapping_sub(x.to_bits() >> 1));
    let off = (x * guess).mul_add(guess, -MIDDLE);
    let mut inverse = polished_rsqrt(x, guess.mul_add(rsqrt_series(off), guess));
    // This is `!is_finite_from(..)`, written out: with AVX2, a `bool` from a call goes through bytes.
    if x.to_bits().wrapping_sub(LEAST_NORMAL) >= NORMALS {
        inverse = 1.0 / x.sqrt();
    }
    inverse
}
