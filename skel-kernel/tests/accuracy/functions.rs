//! The table of functions under test.

use skel_kernel::math::{double, single};

use crate::reference::{self, Exact};
use crate::sampler::{Format, Sampler};
use crate::{c_library, ulps};

/// A function in all its forms. One of a single argument ignores the second.
pub struct Function {
    pub name: &'static str,
    pub unary: bool,
    /// The promised error, in ULP.
    pub bound: f64,
    pub single: fn(f32, f32) -> f32,
    /// A loop of `single` over first arguments, in place, which the compiler can vectorise.
    pub single_each: fn(&mut [f32]),
    pub double: fn(f64, f64) -> f64,
    /// std's function, or the C library's.
    pub std: fn(f64, f64) -> f64,
    pub exact: fn(f64, f64) -> Exact,
    pub sample: fn(&mut Sampler) -> (f64, f64),
}

/// What neither std nor C has.
mod formulas {
    pub fn rsqrt(x: f64) -> f64 {
        1.0 / x.sqrt()
    }
}

macro_rules! unary {
    ($name:ident, $bound:literal, $sample:ident) => {
        unary!($name, $bound, $sample, f64)
    };
    ($name:ident, $bound:literal, $sample:ident, $library:ident) => {
        Function {
            name: stringify!($name),
            unary: true,
            bound: $bound,
            single: |x, _| single::$name(x),
            single_each: |xs| xs.iter_mut().for_each(|x| *x = single::$name(*x)),
            double: |x, _| double::$name(x),
            std: |x, _| $library::$name(x),
            exact: |x, _| reference::$name(x),
            sample: |sampler| (sampler.$sample(), 1.0),
        }
    };
}

macro_rules! binary {
    ($name:ident, $bound:literal, $sample:ident) => {
        Function {
            name: stringify!($name),
            unary: false,
            bound: $bound,
            single: single::$name,
            single_each: |xs| xs.iter_mut().for_each(|x| *x = single::$name(*x, 1.0)),
            double: double::$name,
            std: f64::$name,
            exact: reference::$name,
            sample: Sampler::$sample,
        }
    };
}

pub static FUNCTIONS: [Function; 26] = [
    unary!(exp, 2.0, exp),
    unary!(exp2, 2.0, exp2),
    unary!(exp_m1, 2.0, growth),
    unary!(ln, 2.0, logarithm),
    unary!(log2, 2.0, logarithm),
    unary!(log10, 2.0, logarithm),
    unary!(ln_1p, 2.0, excess),
    unary!(sin, 2.0, angle),
    unary!(cos, 2.0, angle),
    unary!(tan, 4.0, angle),
    unary!(asin, 2.0, sine),
    unary!(acos, 2.0, sine),
    unary!(atan, 2.0, slope),
    unary!(sinh, 2.0, growth),
    unary!(cosh, 2.0, growth),
    unary!(tanh, 2.0, slope),
    unary!(asinh, 2.0, hyperbolic_sine, c_library),
    unary!(acosh, 2.0, hyperbolic_cosine, c_library),
    unary!(atanh, 2.0, sine, c_library),
    unary!(cbrt, 1.0, cube),
    unary!(rsqrt, 2.0, logarithm, formulas),
    unary!(erf, 2.0, deviation, c_library),
    unary!(erfc, 2.0, deviation, c_library),
    binary!(atan2, 2.0, point),
    binary!(hypot, 2.0, point),
    binary!(powf, 4.0, power),
];

impl Function {
    /// The error in ULP, after rounding the arguments to the format. A result beyond the
    /// peak counts as infinitely wrong.
    pub fn error(&self, format: Format, x: f64, y: f64) -> f64 {
        let (result, error) = match format {
            Format::F32 => {
                let (x, y) = (x as f32, y as f32);
                let result = (self.single)(x, y);
                (
                    result.into(),
                    ulps::single(result, (self.std)(x.into(), y.into())),
                )
            }
            Format::F64 => {
                let (result, expected) = ((self.double)(x, y), (self.std)(x, y));
                if is_special(x) || is_special(y) || expected.is_nan() {
                    return ulps::mismatch(result, expected);
                }
                (result, ulps::double(result, (self.exact)(x, y)))
            }
        };
        if result.abs() > self.peak() {
            f64::INFINITY
        } else {
            error
        }
    }

    /// The magnitude that no result may exceed, however small its error.
    pub fn peak(&self) -> f64 {
        match self.name {
            "sin" | "cos" | "tanh" | "erf" => 1.0,
            "erfc" => 2.0,
            _ => f64::INFINITY,
        }
    }

    /// `f(-x) / f(x)`, if the function is odd or even.
    pub fn parity(&self) -> Option<f64> {
        match self.name {
            "sin" | "tan" | "asin" | "atan" | "cbrt" | "erf" => Some(-1.0),
            "sinh" | "tanh" | "asinh" | "atanh" => Some(-1.0),
            "cos" | "cosh" => Some(1.0),
            _ => None,
        }
    }
}

/// Whether `x` is a zero, an infinity or NaN.
pub fn is_special(x: f64) -> bool {
    x == 0.0 || !x.is_finite()
}
