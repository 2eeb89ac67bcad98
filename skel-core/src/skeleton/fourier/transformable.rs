//! What Fourier transforms take.

use num_complex::Complex;
use num_traits::{AsPrimitive, Float};
use skel_kernel::Element;
use skel_kernel::lanes::Simd;

/// The items that [`Fft`](super::Fft) takes: `f32`, `f64`, and complex numbers of either.
#[diagnostic::on_unimplemented(
    message = "a Fourier transform takes floats or complex floats, but the items are `{Self}`",
    note = "`map` them to `f32`, `f64`, `Complex32` or `Complex64`"
)]
pub trait Transformable: Element + Sealed {
    /// The type of the item, or of its parts.
    type Real: Transformable<Real = Self::Real>;
}

pub trait Sealed {}

impl<T: Transformable<Real = T>> Sealed for Complex<T> {}

#[diagnostic::do_not_recommend]
impl<T: Transformable<Real = T>> Transformable for Complex<T> {
    type Real = T;
}

/// What the CPU code computes with.
pub(super) trait Real: Element + Simd + Float + AsPrimitive<f64> {
    fn nearest(value: f64) -> Self;
}

macro_rules! floats {
    ($($ty:ty),*) => {$(
        impl Sealed for $ty {}

        impl Transformable for $ty {
            type Real = Self;
        }

        impl Real for $ty {
            #[inline(always)]
            fn nearest(value: f64) -> Self {
                value.as_()
            }
        }
    )*};
}

floats!(f32, f64);
