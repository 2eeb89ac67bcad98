//! The public functions, for either width. As in any kernel code, the methods here are skel's own.

use num_traits::Float;

use crate::kernel_fn;

/// e to the power `x`, within 2 ULP.
///
/// ```
/// assert!((skel::math::exp(0.5_f64) - 1.648721).abs() < 1e-6);
/// ```
#[kernel_fn]
pub fn exp<T: Float>(x: T) -> T {
    x.exp()
}

/// 2 to the power `x`, within 2 ULP.
///
/// ```
/// assert!((skel::math::exp2(3.0_f64) - 8.0).abs() < 1e-6);
/// ```
#[kernel_fn]
pub fn exp2<T: Float>(x: T) -> T {
    x.exp2()
}

/// `exp(x) - 1`, within 2 ULP even where `x` is near zero.
///
/// ```
/// assert_eq!(skel::math::exp_m1(1e-20_f64), 1e-20);
/// ```
#[kernel_fn]
pub fn exp_m1<T: Float>(x: T) -> T {
    x.exp_m1()
}

/// The natural logarithm, within 2 ULP.
///
/// ```
/// assert!((skel::math::ln(3.0_f64) - 1.098612).abs() < 1e-6);
/// ```
#[kernel_fn]
pub fn ln<T: Float>(x: T) -> T {
    x.ln()
}

/// The logarithm to base 2, within 2 ULP.
///
/// ```
/// assert!((skel::math::log2(8.0_f64) - 3.0).abs() < 1e-6);
/// ```
#[kernel_fn]
pub fn log2<T: Float>(x: T) -> T {
    x.log2()
}

/// The logarithm to base 10, within 2 ULP.
///
/// ```
/// assert!((skel::math::log10(1000.0_f64) - 3.0).abs() < 1e-6);
/// ```
#[kernel_fn]
pub fn log10<T: Float>(x: T) -> T {
    x.log10()
}

/// `ln(1 + x)`, within 2 ULP even where `x` is near zero.
///
/// ```
/// assert_eq!(skel::math::ln_1p(1e-20_f64), 1e-20);
/// ```
#[kernel_fn]
pub fn ln_1p<T: Float>(x: T) -> T {
    x.ln_1p()
}

/// The sine of `x` radians, within 2 ULP.
///
/// ```
/// assert!((skel::math::sin(1.0_f64) - 0.841471).abs() < 1e-6);
/// ```
#[kernel_fn]
pub fn sin<T: Float>(x: T) -> T {
    x.sin()
}

/// The cosine of `x` radians, within 2 ULP.
///
/// ```
/// assert!((skel::math::cos(1.0_f64) - 0.540302).abs() < 1e-6);
/// ```
#[kernel_fn]
pub fn cos<T: Float>(x: T) -> T {
    x.cos()
}

/// The tangent of `x` radians, within 4 ULP.
///
/// ```
/// assert!((skel::math::tan(1.0_f64) - 1.557408).abs() < 1e-6);
/// ```
#[kernel_fn]
pub fn tan<T: Float>(x: T) -> T {
    x.tan()
}

/// The arcsine, in radians, within 2 ULP.
///
/// ```
/// assert!((skel::math::asin(0.25_f64) - 0.252680).abs() < 1e-6);
/// ```
#[kernel_fn]
pub fn asin<T: Float>(x: T) -> T {
    x.asin()
}

/// The arccosine, in radians, within 2 ULP.
///
/// ```
/// assert!((skel::math::acos(0.25_f64) - 1.318116).abs() < 1e-6);
/// ```
#[kernel_fn]
pub fn acos<T: Float>(x: T) -> T {
    x.acos()
}

/// The arctangent, in radians, within 2 ULP.
///
/// ```
/// assert!((skel::math::atan(2.0_f64) - 1.107149).abs() < 1e-6);
/// ```
#[kernel_fn]
pub fn atan<T: Float>(x: T) -> T {
    x.atan()
}

/// The hyperbolic sine, within 2 ULP.
///
/// ```
/// assert!((skel::math::sinh(1.0_f64) - 1.175201).abs() < 1e-6);
/// ```
#[kernel_fn]
pub fn sinh<T: Float>(x: T) -> T {
    x.sinh()
}

/// The hyperbolic cosine, within 2 ULP.
///
/// ```
/// assert!((skel::math::cosh(1.0_f64) - 1.543081).abs() < 1e-6);
/// ```
#[kernel_fn]
pub fn cosh<T: Float>(x: T) -> T {
    x.cosh()
}

/// The hyperbolic tangent, within 2 ULP.
///
/// ```
/// assert!((skel::math::tanh(1.0_f64) - 0.761594).abs() < 1e-6);
/// ```
#[kernel_fn]
pub fn tanh<T: Float>(x: T) -> T {
    x.tanh()
}

/// The inverse hyperbolic sine, within 2 ULP.
///
/// ```
/// assert!((skel::math::asinh(1.0_f64) - 0.881374).abs() < 1e-6);
/// ```
#[kernel_fn]
pub fn asinh<T: Float>(x: T) -> T {
    x.asinh()
}

/// The inverse hyperbolic cosine, within 2 ULP.
///
/// ```
/// assert!((skel::math::acosh(2.0_f64) - 1.316958).abs() < 1e-6);
/// ```
#[kernel_fn]
pub fn acosh<T: Float>(x: T) -> T {
    x.acosh()
}

/// The inverse hyperbolic tangent, within 2 ULP.
///
/// ```
/// assert!((skel::math::atanh(0.5_f64) - 0.549306).abs() < 1e-6);
/// ```
#[kernel_fn]
pub fn atanh<T: Float>(x: T) -> T {
    x.atanh()
}

/// The cube root, within 1 ULP, and exact at perfect cubes.
///
/// ```
/// assert_eq!(skel::math::cbrt(-27.0_f32), -3.0);
/// ```
#[kernel_fn]
pub fn cbrt<T: Float>(x: T) -> T {
    x.cbrt()
}

/// `1 / sqrt(x)`, within 2 ULP. It takes fused multiply-adds in place of the root and the division,
/// which pays in lanes where a kernel waits for those. A `Float` other than `f32` and `f64` goes
/// through `f64`.
///
/// ```
/// assert_eq!(skel::math::rsqrt(4.0_f32), 0.5);
/// ```
#[kernel_fn]
pub fn rsqrt<T: Float>(x: T) -> T {
    x.skel_rsqrt()
}

/// The error function, within 2 ULP. A `Float` other than `f32` and `f64` goes through `f64`.
///
/// ```
/// assert!((skel::math::erf(1.0_f64) - 0.842701).abs() < 1e-6);
/// ```
#[kernel_fn]
pub fn erf<T: Float>(x: T) -> T {
    x.skel_erf()
}

/// `1 - erf(x)`, within 2 ULP even where it is tiny. A `Float` other than `f32` and `f64` goes
/// through `f64`.
///
/// ```
/// assert!((skel::math::erfc(1.0_f64) - 0.157299).abs() < 1e-6);
/// ```
#[kernel_fn]
pub fn erfc<T: Float>(x: T) -> T {
    x.skel_erfc()
}

/// The angle of the point `(x, y)`, in radians, within 2 ULP.
///
/// ```
/// assert!((skel::math::atan2(1.0_f64, -2.0) - 2.677945).abs() < 1e-6);
/// ```
#[kernel_fn]
pub fn atan2<T: Float>(y: T, x: T) -> T {
    y.atan2(x)
}

/// The length of `(x, y)`, within 2 ULP.
///
/// ```
/// assert!((skel::math::hypot(3.0_f64, 4.0) - 5.0).abs() < 1e-6);
/// ```
#[kernel_fn]
pub fn hypot<T: Float>(x: T, y: T) -> T {
    x.hypot(y)
}

/// `x` to the power `y`, within 4 ULP.
///
/// ```
/// assert!((skel::math::powf(16.0_f64, 0.75) - 8.0).abs() < 1e-6);
/// ```
#[kernel_fn]
pub fn powf<T: Float>(x: T, y: T) -> T {
    x.powf(y)
}

/// `x` to the power `n`, by repeated squaring.
///
/// ```
/// assert_eq!(skel::math::powi(2.0_f32, -2), 0.25);
/// ```
#[kernel_fn]
pub fn powi<T: Float>(x: T, n: i32) -> T {
    x.powi(n)
}
