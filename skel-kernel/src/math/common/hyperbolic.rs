//! The hyperbolic sine, cosine and tangent.

use super::Real;
use super::bits::at_most;
use super::constants::{sinh_series, tanh_series};
use super::exponential::{exp_plus_one, half_exp};
use super::own::{EXP_LIMIT, SATURATION};
use crate::kernel_fn;

/// From here `tanh` exceeds ½, so that subtracting from one loses nothing.
const KNEE: Real = 0.55;

/// The hyperbolic sine, within 2 ULP.
#[kernel_fn]
pub fn sinh(x: Real) -> Real {
    let a = at_most(x.abs(), EXP_LIMIT);
    let z = a * a;
    let near_zero = (a * z).mul_add(sinh_series(z), a);
    let half = half_exp(a);
    let far = half - 0.25 / half;
    let magnitude = if a < 1.0 { near_zero } else { far };
    magnitude.copysign(x)
}

/// The hyperbolic cosine, within 2 ULP.
#[kernel_fn]
pub fn cosh(x: Real) -> Real {
    let half = half_exp(at_most(x.abs(), EXP_LIMIT));
    half + 0.25 / half
}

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
