//! The hyperbolic tangent.

use super::Real;
use super::bits::at_most;
use super::constants::tanh_series;
use super::exponential::exp_plus_one;
use super::own::SATURATION;
use crate::kernel_fn;

/// From here the result exceeds ½, so that subtracting from one loses nothing.
const KNEE: Real = 0.55;

/// The hyperbolic tangent, within 2 ULP.
#[kernel_fn]
pub fn tanh(x: Real) -> Real {
    let a = at_most(x.abs(), SATURATION);
    let z = a * a;
    let p = tanh_series(z);
    let near_zero = (a * z).mul_add(p, a);
    let near_one = 1.0 - 2.0 / exp_plus_one(a + a);
    let magnitude = if a < KNEE { near_zero } else { near_one };
    magnitude.copysign(x)
}
