//! The methods of complex numbers.

use num_complex::Complex;
use num_traits::Float;

use super::operators::{div_real, mul_real};
use crate::kernel::{Method, Typed, key, never, takes};
use crate::{Element, kernel_fn};

/// Declares hidden twins: `twin(parameters) -> result = function`, after the method's name and how
/// it takes its receiver, if it has one.
macro_rules! twins {
    ($($($name:literal $takes:ident)? : $twin:ident $parameters:tt -> $result:ty = $function:ident;)*) => {
        pub trait ComplexMethods<T>: Sized {$(
            fn $twin $parameters -> Typed<$result, $function<T> $(, takes::$takes)?> {
                never()
            }
        )*}

        $($(impl<T> Method<{ key($name) }, takes::$takes> for Complex<T> {})?)*
    };
}

twins! {
    : __kernel_fn_new(_: T, _: T) -> Self = new;
    : __kernel_fn_from(_: T) -> Self = from;
    : __kernel_fn_i() -> Self = i;
    : __kernel_fn_cis(_: T) -> Self = cis;
    : __kernel_fn_from_polar(_: T, _: T) -> Self = from_polar;
    "to_polar" Value: __kernel_fn_to_polar(self) -> (T, T) = to_polar;
    "norm" Value: __kernel_fn_norm(self) -> T = norm;
    "arg" Value: __kernel_fn_arg(self) -> T = arg;
    "norm_sqr" Ref: __kernel_fn_norm_sqr(&self) -> T = norm_sqr;
    "l1_norm" Ref: __kernel_fn_l1_norm(&self) -> T = l1_norm;
    "conj" Ref: __kernel_fn_conj(&self) -> Self = conj;
    "inv" Ref: __kernel_fn_inv(&self) -> Self = inv;
    "scale" Ref: __kernel_fn_scale(&self, _: T) -> Self = mul_real;
    "unscale" Ref: __kernel_fn_unscale(&self, _: T) -> Self = div_real;
    "powu" Ref: __kernel_fn_powu(&self, _: u32) -> Self = powu;
    "powi" Ref: __kernel_fn_powi(&self, _: i32) -> Self = powi;
    "powf" Value: __kernel_fn_powf(self, _: T) -> Self = powf;
    "exp" Value: __kernel_fn_exp(self) -> Self = exp;
    "ln" Value: __kernel_fn_ln(self) -> Self = ln;
    "is_nan" Value: __kernel_fn_is_nan(self) -> bool = is_nan;
    "is_finite" Value: __kernel_fn_is_finite(self) -> bool = is_finite;
}

impl<T: Float + Element> ComplexMethods<T> for Complex<T> {}

/// Declares what scalar code calls in place of a method that uses std's float functions.
macro_rules! replacements {
    ($($name:ident $parameters:tt -> $result:ty = $value:expr;)*) => {
        pub trait RunComplex<T>: Sized {
            $(fn $name $parameters -> $result;)*
        }

        impl<T: Float> RunComplex<T> for Complex<T> {$(
            #[inline]
            fn $name $parameters -> $result {
                $value
            }
        )*}
    };
}

replacements! {
    __run_cis(angle: T) -> Self = cis(angle);
    __run_from_polar(radius: T, angle: T) -> Self = from_polar(radius, angle);
    __run_to_polar(self) -> (T, T) = to_polar(self);
    __run_norm(self) -> T = norm(self);
    __run_arg(self) -> T = arg(self);
    __run_powi(&self, n: i32) -> Self = powi(*self, n);
    __run_powf(self, y: T) -> Self = powf(self, y);
    __run_exp(self) -> Self = exp(self);
    __run_ln(self) -> Self = ln(self);
}

#[kernel_fn]
pub fn new<T>(re: T, im: T) -> Complex<T> {
    Complex { re, im }
}

#[kernel_fn]
pub fn from<T: Float>(re: T) -> Complex<T> {
    Complex::new(re, T::zero())
}

#[kernel_fn]
pub fn i<T: Float>() -> Complex<T> {
    Complex::new(T::zero(), T::one())
}

#[kernel_fn]
pub fn cis<T: Float>(angle: T) -> Complex<T> {
    Complex::new(angle.cos(), angle.sin())
}

#[kernel_fn]
pub fn from_polar<T: Float>(radius: T, angle: T) -> Complex<T> {
    cis(angle) * radius
}

#[kernel_fn]
pub fn to_polar<T: Float>(z: Complex<T>) -> (T, T) {
    (norm(z), arg(z))
}

#[kernel_fn]
pub fn norm<T: Float>(z: Complex<T>) -> T {
    z.re.hypot(z.im)
}

#[kernel_fn]
pub fn arg<T: Float>(z: Complex<T>) -> T {
    z.im.atan2(z.re)
}

#[kernel_fn]
pub fn norm_sqr<T: Float>(z: Complex<T>) -> T {
    z.re * z.re + z.im * z.im
}

#[kernel_fn]
pub fn l1_norm<T: Float>(z: Complex<T>) -> T {
    z.re.abs() + z.im.abs()
}

#[kernel_fn]
pub fn conj<T: Float>(z: Complex<T>) -> Complex<T> {
    Complex::new(z.re, -z.im)
}

#[kernel_fn]
pub fn inv<T: Float>(z: Complex<T>) -> Complex<T> {
    conj(z) / norm_sqr(z)
}

/// The product starts from its first factor, as multiplying by one can change a zero's sign.
#[kernel_fn]
pub fn powu<T: Float>(z: Complex<T>, n: u32) -> Complex<T> {
    let (mut product, mut square, mut rest) = (from(T::one()), z, n);
    let mut started = false;
    while rest != 0 {
        if rest & 1 == 1 {
            product = if started { product * square } else { square };
            started = true;
        }
        square = square * square;
        rest >>= 1;
    }
    product
}

#[kernel_fn]
pub fn powi<T: Float>(z: Complex<T>, n: i32) -> Complex<T> {
    powu(if n < 0 { inv(z) } else { z }, n.unsigned_abs())
}

#[kernel_fn]
pub fn powf<T: Float>(z: Complex<T>, y: T) -> Complex<T> {
    if y == T::zero() {
        return from(T::one());
    }
    from_polar(norm(z).powf(y), arg(z) * y)
}

#[kernel_fn]
pub fn exp<T: Float>(z: Complex<T>) -> Complex<T> {
    if z.re.is_infinite() && !z.im.is_finite() {
        // The radius is known, though the angle is not.
        let im = if z.re < T::zero() {
            T::zero()
        } else {
            T::nan()
        };
        Complex::new(z.re.max(T::zero()), im)
    } else if z.im == T::zero() && (z.re == T::infinity() || z.re.is_nan()) {
        z
    } else {
        from_polar(z.re.exp(), z.im)
    }
}

#[kernel_fn]
pub fn ln<T: Float>(z: Complex<T>) -> Complex<T> {
    Complex::new(norm(z).ln(), arg(z))
}

#[kernel_fn]
pub fn is_nan<T: Float>(z: Complex<T>) -> bool {
    z.re.is_nan() || z.im.is_nan()
}

#[kernel_fn]
pub fn is_finite<T: Float>(z: Complex<T>) -> bool {
    z.re.is_finite() && z.im.is_finite()
}
