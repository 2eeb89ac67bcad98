//! Inverse sine, cosine and tangent, each as a multiple of π/2 plus a small angle.

use super::Real;
use super::bits::{DOWN, UP, is_finite_from};
use super::constants::{HALF_PI, asin_series, atan_series};
use crate::kernel_fn;

/// Slopes from this to its reciprocal are measured from the diagonal. Their angles then
/// exceed ½, so that the rounding of the diagonal's offset costs few ULP.
const KNEE: Real = 0.55;
/// π/2 in two parts. With 1.5 as the first, an inverse sine just below one has no partial
/// sum above one, where rounding is twice as coarse.
const QUADRANT: [Real; 2] = [1.5, HALF_PI[0] - 1.5 + HALF_PI[1]];

/// The inverse sine, in [-π/2, π/2], within 2 ULP.
#[kernel_fn]
pub fn asin(x: Real) -> Real {
    let (near_one, chord, z) = fold(x.abs());
    let (quadrants, lead) = if near_one {
        (1.0, -chord)
    } else {
        (0.0, x.abs())
    };
    asin_plus(quadrants, lead, z).copysign(x)
}

/// The inverse cosine, in [0, π], within 2 ULP.
#[kernel_fn]
pub fn acos(x: Real) -> Real {
    let (near_one, chord, z) = fold(x.abs());
    let pole = if x < 0.0 { 2.0 } else { 0.0 };
    let (quadrants, lead) = if near_one {
        (pole, chord.copysign(x))
    } else {
        (1.0, -x)
    };
    asin_plus(quadrants, lead, z)
}

/// The inverse tangent, in [-π/2, π/2], within 2 ULP.
#[kernel_fn]
pub fn atan(x: Real) -> Real {
    let (quadrants, slope) = nearest_axis(x.abs(), 1.0);
    atan_plus(quadrants, slope).copysign(x)
}

/// The angle of the point `(x, y)`, in [-π, π], within 2 ULP.
#[kernel_fn]
pub fn atan2(y: Real, x: Real) -> Real {
    let (rise, run) = if is_finite_from(y.abs() + x.abs(), DOWN) {
        (y.abs(), x.abs())
    } else {
        moderate(y.abs(), x.abs())
    };
    let (quadrants, slope) = nearest_axis(rise, run);
    let (quadrants, slope) = if x.is_sign_negative() {
        (2.0 - quadrants, -slope)
    } else {
        (quadrants, slope)
    };
    atan_plus(quadrants, slope).copysign(y)
}

/// Near one, `acos(a) = 2 asin(chord / 2)` where `chord = √(2 - 2a)`. Gives whether `a` is
/// near one, the chord, and the square of the argument left for `asin`.
#[kernel_fn]
fn fold(a: Real) -> (bool, Real, Real) {
    let near_one = a > 0.5;
    let z = if near_one {
        a.mul_add(-0.5, 0.5)
    } else {
        a * a
    };
    (near_one, a.mul_add(-2.0, 2.0).sqrt(), z)
}

/// `quadrants * π/2 + lead * asin(√z) / √z`.
#[kernel_fn]
fn asin_plus(quadrants: Real, lead: Real, z: Real) -> Real {
    let p = asin_series(z);
    quadrants.mul_add(QUADRANT[0], lead) + (lead * z).mul_add(p, quadrants * QUADRANT[1])
}

/// The axis or diagonal near a direction in the first quadrant, and the slope relative to it.
#[kernel_fn]
fn nearest_axis(rise: Real, run: Real) -> (Real, Real) {
    let (flat, steep) = (rise <= KNEE * run, run <= KNEE * rise);
    let diagonal = (0.5, rise - run, rise + run);
    let not_flat = if steep { (1.0, -run, rise) } else { diagonal };
    let (quadrants, across, along) = if flat { (0.0, rise, run) } else { not_flat };
    (quadrants, across / along)
}

/// `quadrants * π/2 + atan(slope)`.
#[kernel_fn]
fn atan_plus(quadrants: Real, slope: Real) -> Real {
    let z = slope * slope;
    let p = atan_series(z);
    let small = (slope * z).mul_add(p, quadrants * HALF_PI[1]);
    quadrants.mul_add(HALF_PI[0], slope + small)
}

/// The direction of a point that is tiny, huge, zero or infinite, as a point that is not.
#[kernel_fn]
#[cold]
fn moderate(rise: Real, run: Real) -> (Real, Real) {
    if rise.is_nan() || run.is_nan() {
        (Real::NAN, Real::NAN)
    } else if rise.is_infinite() {
        (1.0, if run.is_infinite() { 1.0 } else { 0.0 })
    } else if run.is_infinite() || rise == 0.0 {
        (0.0, 1.0)
    } else if rise + run > 1.0 {
        (rise * 0.5, run * 0.5)
    } else {
        (rise * UP, run * UP)
    }
}
