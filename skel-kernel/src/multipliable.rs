//! What matrix products take: numbers, with the step that adds a product to a total.

use std::marker::PhantomData;

use skel_macros::built_in_methods;
use skel_runtime::fault::Site;
use skel_runtime::ir::{Callee, Scalar};

use crate::kernel::{Marker, number, primitive};
use crate::lanes::{Argument, ByValue, Call, Lanes, Mask, Operation, Primitive, Simd, op};
use crate::{Element, Kernel, Number, Summable, kernel, kernel_fn};

/// The items that `matmul` takes: integers, floats, and complex numbers of floats.
///
/// rustc infers `Parts`, as for [`Summable`].
#[diagnostic::on_unimplemented(
    message = "`matmul` takes integers, floats or complex numbers, but the items are `{Self}`",
    note = "`map` them to numbers, or give `matmul_with` a kernel"
)]
pub trait Multipliable<Parts>: Summable<Parts> {
    /// The kernel that takes `(total, a, b)` to `total + a * b`.
    #[doc(hidden)]
    fn skel_multiply_add() -> impl Kernel<(Self, Self, Self), Output = Self>;
}

#[diagnostic::do_not_recommend]
impl<T: Number> Multipliable<()> for T {
    fn skel_multiply_add() -> impl Kernel<(T, T, T), Output = T> {
        kernel!(|total: T, a: T, b: T| a.skel_times_plus(b, total))
    }
}

#[cfg(feature = "num-complex")]
mod complex {
    use num_complex::Complex;
    use num_traits::Float;

    use crate::{Element, Kernel, Multipliable, kernel};

    #[diagnostic::do_not_recommend]
    impl<T: Float + Element> Multipliable<Complex<()>> for Complex<T> {
        fn skel_multiply_add() -> impl Kernel<(Self, Self, Self), Output = Self> {
            kernel!(|total: Complex<T>, a: Complex<T>, b: Complex<T>| Complex {
                re: (-a.im).mul_add(b.im, a.re.mul_add(b.re, total.re)),
                im: a.im.mul_add(b.re, a.re.mul_add(b.im, total.im))
            })
        }
    }
}

built_in_methods! {
    pub trait TimesPlusMethod: Element {
        fn skel_times_plus(self, factor: Self, term: Self) -> Self = TimesPlus<Self> {
            let (a, b, c) = (primitive(self), primitive(factor), primitive(term));
            number(match TimesPlus::<Self>::IS_FUSED {
                true => Primitive::fused(a, b, c),
                false => Primitive::add(Primitive::mul(a, b), c),
            })
        }
    }
}

impl<T: Element> TimesPlusMethod for T {}

/// The marker of `a * b + c`, which rounds once for floats and wraps for integers.
pub struct TimesPlus<T>(PhantomData<T>);

impl<T: Element> TimesPlus<T> {
    const IS_FUSED: bool = matches!(T::Primitive::SCALAR, Some(Scalar::Float(_)));
}

#[kernel_fn]
fn wrapping_mul_add<T: Element>(a: T, b: T, c: T) -> T {
    a.skel_times(b).skel_plus(c)
}

impl<T: Element> Marker for TimesPlus<T> {
    type Receiver = ByValue;

    fn callee() -> Callee {
        match Self::IS_FUSED {
            true => op::MulAdd::CALLEE,
            false => <wrapping_mul_add<T> as Marker>::callee(),
        }
    }
}

impl<T: Element, A: Argument<T>, B: Argument<T>, C: Argument<T>> Call<(A, B, C), Lanes<T>>
    for TimesPlus<T>
{
    #[inline(always)]
    unsafe fn call((a, b, c): (A, B, C), _: Mask, _: Site) -> Lanes<T> {
        // SAFETY: the contract of lane code is passed on, and a number has its primitive's size.
        unsafe {
            let (a, b) = (a.value().primitive(), b.value().primitive());
            if const { Self::IS_FUSED } {
                Simd::mul_add_lanes(a, b, c.value().primitive()).cast()
            } else {
                Simd::add_lanes(Simd::mul_lanes(a, b), c.value().primitive()).cast()
            }
        }
    }
}
