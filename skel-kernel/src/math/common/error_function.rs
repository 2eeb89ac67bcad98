//! The error function and its complement. Like the exponentials, they clamp and never branch.

use super::Real;
use super::bits::at_most;
use super::constants::{erf_series, erf_tail_series, erfc_series};
use super::exponential::{one_minus_exp, times_exp_of_sum};
use super::own::{ERF_SATURATION, ERFC_LIMIT};
use crate::kernel_fn;

/// The polynomial of `erfc` is in `a / (a + CENTRE)`, which maps all magnitudes into [0, 1).
const CENTRE: Real = 4.0;

/// The error function, within 2 ULP.
#[kernel_fn]
pub fn erf(x: Real) -> Real {
    let a = at_most(x.abs(), ERF_SATURATION);
    let near_zero = a.mul_add(erf_series(a * a), a);
    let near_one = one_minus_exp(erf_tail_series(a - 1.0));
    let magnitude = if a < 1.0 { near_zero } else { near_one };
    magnitude.copysign(x)
}

/// `1 - erf(x)`, within 2 ULP.
///
/// For a positive `a` it is `exp(-a²) / (1 + 2a)` times a factor from 1 to 1.3. What rounding takes
/// from the square and from the reciprocal goes into the exponent.
#[kernel_fn]
pub fn erfc(x: Real) -> Real {
    let a = at_most(x.abs(), ERFC_LIMIT);
    let (shifted, divisor) = (a + CENTRE, a.mul_add(2.0, 1.0));
    // One division gives both reciprocals.
    let both = 1.0 / (shifted * divisor);
    let (inverse_shifted, inverse) = (both * divisor, both * shifted);

    let rough = a * inverse_shifted;
    let residual = rough.mul_add(-CENTRE, (-rough).mul_add(a, a));
    let t = residual.mul_add(inverse_shifted, rough);
    let excess = t * erfc_series(t - 0.5);

    let divisor_low = a.mul_add(2.0, 1.0 - divisor);
    let lost = (-inverse).mul_add(divisor_low, (-inverse).mul_add(divisor, 1.0));
    let square = a * a;
    let correction = (-a).mul_add(a, square) + lost;
    let tail = times_exp_of_sum(inverse, excess, -square, correction);
    if x < 0.0 { 2.0 - tail } else { tail }
}
