//! Inverse hyperbolic sine, cosine and tangent, as logarithms.

use super::Real;
use super::bits::{BIAS, FRACTION_BITS, at_least};
use super::constants::atanh_series;
use super::logarithm::ln_plus;
use super::own::ln;
use crate::kernel_fn;

/// Below this, `4x²` is finite.
const HUGE: Real = Real::from_bits((BIAS + BIAS / 2 - 1) << FRACTION_BITS);

/// The inverse hyperbolic sine, within 2 ULP.
#[kernel_fn]
pub fn asinh(x: Real) -> Real {
    let a = x.abs();
    let magnitude = if a < HUGE {
        let square = a.mul_add(a, 1.0);
        let root = square.sqrt();
        let residual = (-root).mul_add(root, square) + a.mul_add(a, 1.0 - square);
        ln_of_sum(root, a, root, residual)
    } else {
        ln_of_twice(a)
    };
    magnitude.copysign(x)
}

/// The inverse hyperbolic cosine, within 2 ULP.
#[kernel_fn]
pub fn acosh(x: Real) -> Real {
    let (defined, moderate) = (x >= 1.0, x < HUGE);
    if defined & moderate {
        let square = x * x;
        let root = x.mul_add(x, -1.0).sqrt();
        let residual = (-root).mul_add(root, square - 1.0) + x.mul_add(x, -square);
        ln_of_sum(x, root, root, residual)
    } else {
        ln_of_twice(x)
    }
}

/// The inverse hyperbolic tangent, within 2 ULP.
#[kernel_fn]
pub fn atanh(x: Real) -> Real {
    let a = x.abs();
    let z = a * a;
    let near_zero = (a * z).mul_add(atanh_series(z), a);
    // From ½ the denominator is exact.
    let near_one = 0.5 * ln((1.0 + a) / (1.0 - a));
    let magnitude = if a < 0.5 { near_zero } else { near_one };
    magnitude.copysign(x)
}

/// `ln(larger + smaller)`, where one of the two is `root` and stands for `√(root² + residual)`.
#[kernel_fn]
fn ln_of_sum(larger: Real, smaller: Real, root: Real, residual: Real) -> Real {
    let sum = larger + smaller;
    let lost = smaller - (sum - larger);
    // The root is zero in `acosh(1)`.
    let slope = at_least(root + root, Real::MIN_POSITIVE);
    ln_plus(sum, lost.mul_add(slope, residual) / (slope * sum))
}

/// `ln(2x)` from `HUGE` up, and NaN otherwise.
#[kernel_fn]
#[cold]
fn ln_of_twice(x: Real) -> Real {
    if x >= HUGE {
        ln(x) + super::consts::LN_2
    } else {
        Real::NAN
    }
}
