//! The float methods that mean skel's own functions, in the width of their receiver.

use std::marker::PhantomData;

use num_traits::Float;
use skel_macros::built_in_methods;
use skel_runtime::fault::Site;
use skel_runtime::ir::Callee;

use crate::kernel::checks::as_type;
use crate::kernel::{Marker, NUMBERS_ONLY, is_number};
use crate::lanes::{Argument, ByValue, Call, Lanes, Mask};
use crate::math::{double, single};
use crate::{Element, kernel_fn};

/// The function `Single` if `T` is `f32`, else `Double`. Its second argument, if any, is a `U`.
pub struct ByWidth<T, U, Single, Double>(PhantomData<(T, U, Single, Double)>);

impl<T: Element, U, Single: Marker, Double: Marker> Marker for ByWidth<T, U, Single, Double> {
    type Receiver = ByValue;
    const REFUSAL: Option<&'static str> = match is_number::<T>() {
        true => None,
        false => Some(NUMBERS_ONLY),
    };

    fn callee() -> Callee {
        if size_of::<T>() == 4 {
            Single::callee()
        } else {
            Double::callee()
        }
    }
}

macro_rules! lane_code {
    ($second:ty; $($operand:ident: $form:ident $ty:ty => $single:ty, $double:ty);*) => {
        impl<T: Element, $($form: Argument<$ty>,)* Single, Double> Call<($($form,)*), Lanes<T>>
            for ByWidth<T, $second, Single, Double>
        where
            Single: Call<($(Lanes<$single>,)*), Lanes<f32>>,
            Double: Call<($(Lanes<$double>,)*), Lanes<f64>>,
        {
            #[inline(always)]
            unsafe fn call(($($operand,)*): ($($form,)*), mask: Mask, site: Site) -> Lanes<T> {
                // SAFETY: `T` is the float of its size, and the contract of lane code is passed on.
                unsafe {
                    if const { size_of::<T>() == 4 } {
                        Single::call(($($operand.value().primitive().cast(),)*), mask, site).cast()
                    } else {
                        Double::call(($($operand.value().primitive().cast(),)*), mask, site).cast()
                    }
                }
            }
        }
    };
}

lane_code!((); a: A T => f32, f64);
lane_code!([T; 1]; a: A T => f32, f64; b: B T => f32, f64);
lane_code!(i32; a: A T => f32, f64; b: B i32 => i32, i32);

/// `value`, which is known to have the type `B`.
#[inline(always)]
fn same<A, B: Copy>(value: A) -> B {
    as_type(&value).expect("the types are the same")
}

/// A function that `Float` lacks, for any `Float`: all but `f32` go through `f64`.
#[inline(always)]
fn in_nearest_width<T: Float>(x: T, single: impl Fn(f32) -> f32, double: impl Fn(f64) -> f64) -> T {
    match as_type(&x) {
        Some(x) => same(single(x)),
        None => x
            .to_f64()
            .map(double)
            .and_then(T::from)
            .unwrap_or_else(T::nan),
    }
}

macro_rules! functions {
    ($($name:ident($($operand:ident: $ty:ty)?) $second:ty;)*) => {
        built_in_methods! {
            /// A `Float` other than `f32` and `f64` keeps its own functions.
            pub trait RunTranscendental: Float;

            pub trait TranscendentalMethods: Float + Element {
                $(fn $name(self $(, $operand: $ty)?) -> Self = ByWidth<Self, $second, single::$name, double::$name> {
                    if let Some(x) = as_type(&self) {
                        same(single::$name(x $(, same($operand))?))
                    } else if let Some(x) = as_type(&self) {
                        same(double::$name(x $(, same($operand))?))
                    } else {
                        Float::$name(self $(, $operand)?)
                    }
                })*
                fn sin_cos(self) -> (Self, Self) = sin_cos<Self>;
                fn log(self, base: Self) -> Self = log<Self>;
                fn skel_rsqrt(self) -> Self = ByWidth<Self, (), single::rsqrt, double::rsqrt> {
                    in_nearest_width(self, single::rsqrt, double::rsqrt)
                }
                fn skel_erf(self) -> Self = ByWidth<Self, (), single::erf, double::erf> {
                    in_nearest_width(self, single::erf, double::erf)
                }
                fn skel_erfc(self) -> Self = ByWidth<Self, (), single::erfc, double::erfc> {
                    in_nearest_width(self, single::erfc, double::erfc)
                }
            }
        }
    };
}

functions! {
    exp() ();
    exp2() ();
    exp_m1() ();
    ln() ();
    log2() ();
    log10() ();
    ln_1p() ();
    sin() ();
    cos() ();
    tan() ();
    asin() ();
    acos() ();
    atan() ();
    sinh() ();
    cosh() ();
    tanh() ();
    asinh() ();
    acosh() ();
    atanh() ();
    cbrt() ();
    atan2(other: Self) [Self; 1];
    hypot(other: Self) [Self; 1];
    powf(exponent: Self) [Self; 1];
    powi(exponent: i32) i32;
}

impl<T: Float + Element> TranscendentalMethods for T {}
impl<T: Float> RunTranscendental for T {}

#[kernel_fn]
pub fn sin_cos<T: Float>(x: T) -> (T, T) {
    (x.sin(), x.cos())
}

#[kernel_fn]
pub fn log<T: Float>(x: T, base: T) -> T {
    x.ln() / base.ln()
}
