//! The float methods that mean skel's own functions, in the width of their receiver.

use std::marker::PhantomData;

use num_traits::Float;

use super::twins;
use crate::fault::Site;
use crate::ir::Callee;
use crate::kernel::checks::as_type;
use crate::kernel::{Marker, NUMBERS_ONLY, Typed, is_number, never};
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

macro_rules! functions {
    ($($name:ident $twin:ident $run:ident($($operand:ident: $ty:ty)?) $second:ty;)*) => {
        pub trait TranscendentalMethods: Float + Element {
            twins! {
                $($twin($($ty)?) -> Self = ByWidth<Self, $second, single::$name, double::$name>;)*
                __kernel_fn_sin_cos() -> (Self, Self) = sin_cos<Self>;
            }
        }

        /// A `Float` other than `f32` and `f64` keeps its own functions.
        pub trait RunTranscendental: Float {
            $(#[inline(always)]
            fn $run(self $(, $operand: $ty)?) -> Self {
                if let Some(x) = as_type(&self) {
                    same(single::$name(x $(, same($operand))?))
                } else if let Some(x) = as_type(&self) {
                    same(double::$name(x $(, same($operand))?))
                } else {
                    Float::$name(self $(, $operand)?)
                }
            })*

            #[inline]
            fn __run_sin_cos(self) -> (Self, Self) {
                sin_cos(self)
            }
        }
    };
}

functions! {
    exp __kernel_fn_exp __run_exp() ();
    exp2 __kernel_fn_exp2 __run_exp2() ();
    ln __kernel_fn_ln __run_ln() ();
    log2 __kernel_fn_log2 __run_log2() ();
    log10 __kernel_fn_log10 __run_log10() ();
    sin __kernel_fn_sin __run_sin() ();
    cos __kernel_fn_cos __run_cos() ();
    tan __kernel_fn_tan __run_tan() ();
    asin __kernel_fn_asin __run_asin() ();
    acos __kernel_fn_acos __run_acos() ();
    atan __kernel_fn_atan __run_atan() ();
    tanh __kernel_fn_tanh __run_tanh() ();
    atan2 __kernel_fn_atan2 __run_atan2(other: Self) [Self; 1];
    hypot __kernel_fn_hypot __run_hypot(other: Self) [Self; 1];
    powf __kernel_fn_powf __run_powf(exponent: Self) [Self; 1];
    powi __kernel_fn_powi __run_powi(exponent: i32) i32;
}

impl<T: Float + Element> TranscendentalMethods for T {}
impl<T: Float> RunTranscendental for T {}

#[kernel_fn]
pub fn sin_cos<T: Float>(x: T) -> (T, T) {
    (x.sin(), x.cos())
}
