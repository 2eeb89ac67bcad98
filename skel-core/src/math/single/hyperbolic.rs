//! The hyperbolic tangent.

use super::bits::at_most;
use super::constants::TANH;
use super::exponential::exp_plus_one;
use crate::kernel_fn;

/// From here the result exceeds ½, so that subtracting from one loses nothing.
const KNEE: f32 = 0.55;
/// From here the result rounds to one.
const SATURATION: f32 = 10.0;

/// The hyperbolic tangent, within 2 ULP.
#[kernel_fn]
pub fn tanh(x: f32) -> f32 {
    let a = at_most(x.abs(), SATURATION);
    let z = a * a;
    let p = TANH[0]
        .mul_add(z, TANH[1])
        .mul_add(z, TANH[2])
        .mul_add(z, TANH[3]);
    let near_zero = (a * z).mul_add(p, a);
    let near_one = 1.0 - 2.0 / exp_plus_one(a + a);
    let magnitude = if a < KNEE { near_zero } else { near_one };
    magnitude.copysign(x)
}
