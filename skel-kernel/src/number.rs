//! The operators and identities of the built-in reductions.

use num_traits::{Num, NumCast, cast};
use skel_runtime::ir::Scalar;

use crate::lanes::Primitive;
use crate::{Element, Kernel, kernel};

/// The integers and floats, which `product`, `min` and `max` take.
///
/// It is written in the traits of num-traits 0.2, so that `T: Float + Element` implies it.
#[diagnostic::on_unimplemented(
    message = "this call takes integers or floats, but the items are `{Self}`",
    note = "`map` them to numbers, or use `reduce`; `filter(..).count()` counts"
)]
pub trait Number: Element + Num + NumCast + PartialOrd {}

#[diagnostic::do_not_recommend]
impl<T: Element + Num + NumCast + PartialOrd> Number for T {}

/// The addition wraps, as a partial sum of the tree can overflow where the total does not.
pub fn add<T: Element>() -> impl Kernel<(T, T), Output = T> {
    kernel!(|a: T, b: T| a.skel_plus(b))
}

pub fn multiply<T: Element>() -> impl Kernel<(T, T), Output = T> {
    kernel!(|a: T, b: T| a.skel_times(b))
}

/// The kernel ignores a NaN operand, and gives the first of two zeros.
pub fn lesser<T: Element>() -> impl Kernel<(T, T), Output = T> {
    kernel!(|a: T, b: T| b.skel_min(a))
}

pub fn greater<T: Element>() -> impl Kernel<(T, T), Output = T> {
    kernel!(|a: T, b: T| b.skel_max(a))
}

/// The identity of [`lesser`] or [`greater`]: NaN, or the integer that is nearest to `infinity`.
pub fn beyond<T: Number>(infinity: f64) -> T {
    let Some(scalar) = (const { T::Primitive::SCALAR }) else {
        unreachable!("the operators compile for scalars only")
    };
    let value = match scalar {
        Scalar::Float(_) => cast(f64::NAN),
        _ if infinity > 0.0 => cast(scalar.limits().1),
        _ => cast(scalar.limits().0),
    };
    value.expect("`min` and `max` take integers and floats")
}
