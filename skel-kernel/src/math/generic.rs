//! The public functions, for either width. As in any kernel code, the methods here are skel's own.

use num_traits::Float;

use crate::kernel_fn;

/// e to the power `x`, within 2 ULP.
#[kernel_fn]
pub fn exp<T: Float>(x: T) -> T {
    x.exp()
}

/// 2 to the power `x`, within 2 ULP.
#[kernel_fn]
pub fn exp2<T: Float>(x: T) -> T {
    x.exp2()
}

/// The natural logarithm, within 2 ULP.
#[kernel_fn]
pub fn ln<T: Float>(x: T) -> T {
    x.ln()
}

/// The logarithm to base 2, within 2 ULP.
#[kernel_fn]
pub fn log2<T: Float>(x: T) -> T {
    x.log2()
}

/// The logarithm to base 10, within 2 ULP.
#[kernel_fn]
pub fn log10<T: Float>(x: T) -> T {
    x.log10()
}

/// The sine of `x` radians, within 2 ULP.
#[kernel_fn]
pub fn sin<T: Float>(x: T) -> T {
    x.sin()
}

/// The cosine of `x` radians, within 2 ULP.
#[kernel_fn]
pub fn cos<T: Float>(x: T) -> T {
    x.cos()
}

/// The tangent of `x` radians, within 4 ULP.
#[kernel_fn]
pub fn tan<T: Float>(x: T) -> T {
    x.tan()
}

/// The arcsine, in radians, within 2 ULP.
#[kernel_fn]
pub fn asin<T: Float>(x: T) -> T {
    x.asin()
}

/// The arccosine, in radians, within 2 ULP.
#[kernel_fn]
pub fn acos<T: Float>(x: T) -> T {
    x.acos()
}

/// The arctangent, in radians, within 2 ULP.
#[kernel_fn]
pub fn atan<T: Float>(x: T) -> T {
    x.atan()
}

/// The hyperbolic tangent, within 2 ULP.
#[kernel_fn]
pub fn tanh<T: Float>(x: T) -> T {
    x.tanh()
}

/// The angle of the point `(x, y)`, in radians, within 2 ULP.
#[kernel_fn]
pub fn atan2<T: Float>(y: T, x: T) -> T {
    y.atan2(x)
}

/// The length of `(x, y)`, within 2 ULP.
#[kernel_fn]
pub fn hypot<T: Float>(x: T, y: T) -> T {
    x.hypot(y)
}

/// `x` to the power `y`, within 4 ULP.
#[kernel_fn]
pub fn powf<T: Float>(x: T, y: T) -> T {
    x.powf(y)
}

/// `x` to the power `n`, by repeated squaring.
#[kernel_fn]
pub fn powi<T: Float>(x: T, n: i32) -> T {
    x.powi(n)
}
