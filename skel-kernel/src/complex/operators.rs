//! The operators of complex numbers: among themselves, and with reals on either side.

use num_complex::Complex;
use num_traits::Float;

use crate::kernel::Operator;
use crate::lanes::{Assign, op};
use crate::{Element, kernel_fn};

/// Defines a function and makes it the operator, for values and for references.
macro_rules! binary {
    ($($operator:ident $name:ident($a:ident: $left:ty, $b:ident: $right:ty) -> $result:ty $body:block)*) => {$(
        #[kernel_fn]
        pub fn $name<T: Float>($a: $left, $b: $right) -> $result $body

        implement!(op::$operator, $name: $left, $right; $left, &$right; &$left, $right; &$left, &$right);
    )*};
}

/// Makes a function the operator of each pair of types.
macro_rules! implement {
    ($operator:ty, $name:ident: $($left:ty, $right:ty);*) => {$(
        impl<T: Float + Element> Operator<$operator, $right> for $left {
            type Marker = $name<T>;
        }
    )*};
}

binary! {
    Add add(a: Complex<T>, b: Complex<T>) -> Complex<T> { Complex::new(a.re + b.re, a.im + b.im) }
    Sub sub(a: Complex<T>, b: Complex<T>) -> Complex<T> { Complex::new(a.re - b.re, a.im - b.im) }
    Mul mul(a: Complex<T>, b: Complex<T>) -> Complex<T> {
        Complex::new(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re)
    }
    Div div(a: Complex<T>, b: Complex<T>) -> Complex<T> { a * b.conj() / b.norm_sqr() }
    Eq eq(a: Complex<T>, b: Complex<T>) -> bool { a.re == b.re && a.im == b.im }

    Add add_real(a: Complex<T>, x: T) -> Complex<T> { Complex::new(a.re + x, a.im) }
    Sub sub_real(a: Complex<T>, x: T) -> Complex<T> { Complex::new(a.re - x, a.im) }
    Mul mul_real(a: Complex<T>, x: T) -> Complex<T> { Complex::new(a.re * x, a.im * x) }
    Div div_real(a: Complex<T>, x: T) -> Complex<T> { Complex::new(a.re / x, a.im / x) }

    Add real_add(x: T, b: Complex<T>) -> Complex<T> { b + x }
    Sub real_sub(x: T, b: Complex<T>) -> Complex<T> { Complex::new(x - b.re, T::zero() - b.im) }
    Mul real_mul(x: T, b: Complex<T>) -> Complex<T> { b * x }
    Div real_div(x: T, b: Complex<T>) -> Complex<T> {
        let mirrored = b * x / b.norm_sqr();
        Complex::new(mirrored.re, T::zero() - mirrored.im)
    }
}

macro_rules! compound {
    ($($operator:ident $symbol:tt $name:ident($right:ty);)*) => {$(
        #[kernel_fn]
        pub fn $name<T: Float>(a: &mut Complex<T>, b: $right) {
            *a = *a $symbol b;
        }

        implement!(Assign<op::$operator>, $name: Complex<T>, $right; Complex<T>, &$right);
    )*};
}

compound! {
    Add + add_assign(Complex<T>);
    Sub - sub_assign(Complex<T>);
    Mul * mul_assign(Complex<T>);
    Div / div_assign(Complex<T>);
    Add + add_assign_real(T);
    Sub - sub_assign_real(T);
    Mul * mul_assign_real(T);
    Div / div_assign_real(T);
}

#[kernel_fn]
pub fn neg<T: Float>(a: Complex<T>) -> Complex<T> {
    Complex::new(-a.re, -a.im)
}

implement!(op::Neg, neg: Complex<T>, Complex<T>; &Complex<T>, &Complex<T>);
