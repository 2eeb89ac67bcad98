//! `f64::from(x)` and `T::from(x).unwrap()`, which are casts if both types are numbers.

use std::marker::PhantomData;

use num_traits::ToPrimitive;
pub use num_traits::{Float as NumFloat, NumCast};
use skel_runtime::fault::Site;
use skel_runtime::ir::Scalar;

use super::slot::number;
use super::{Composite, Evaluation, Operator, Slot, fail};
use crate::Element;
use crate::lanes::{Cast, Primitive, op};

const OUT_OF_RANGE: &str = "`from(..).unwrap()` of a number that the type cannot hold";

/// A number, a `char` or a `bool`.
pub trait Plain: Element {}

macro_rules! plain {
    ($($ty:ty)*) => {$(
        impl Plain for $ty {}
        #[diagnostic::do_not_recommend]
        impl IntoOther for $ty {}
    )*};
}

plain!(bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

/// Stands for `From`, among the operators.
pub struct Conversion;

impl<A: Plain, T: Plain> Operator<Conversion, A> for T {
    type Marker = Cast<A, T>;
}

/// A type that cannot have an `into` of its own.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot call `into` on a `{Self}`",
    note = "write `Type::from(value)`"
)]
pub trait IntoOther {}

/// `(&&source(..)).__convertible()` refuses a type that is known to be no number.
pub struct Source<A>(PhantomData<A>);

pub fn source<A>(_: Slot<A>) -> Source<A> {
    Source(PhantomData)
}

#[diagnostic::on_unimplemented(
    message = "a kernel cannot convert from `{Self}` in this way",
    label = "`from` is built in only between numbers",
    note = "write the conversion as a `#[kernel_fn]`; `as` gives an enum's discriminant"
)]
pub trait Convertible<R: ?Sized> {}

pub trait ConvertComposite<A> {
    fn __convertible(&self)
    where
        A: Convertible<Self>,
    {
    }
}

impl<A: Composite<op::Add>> ConvertComposite<A> for &Source<A> {}

pub trait ConvertOther {
    fn __convertible(&self) {}
}

impl<A> ConvertOther for Source<A> {}

/// `from(x).unwrap()` in scalar code.
#[inline(always)]
pub fn unwrap<T>(converted: Option<T>, message: &'static str, site: Site) -> T {
    match converted {
        Some(value) => value,
        None => fail(message, site),
    }
}

/// `from(x).unwrap()` of a constant. The host converts it, as a device may lack its type.
#[inline(always)]
pub fn convert_constant<T: NumCast>(value: impl ToPrimitive) -> Evaluation<T> {
    T::from(value).ok_or(OUT_OF_RANGE)
}

/// Whether some number does not fit a `T`.
#[inline(always)]
pub fn has_bounds<T: Element>(_: Slot<T>) -> bool {
    const { !matches!(T::Primitive::SCALAR, Some(Scalar::Float(_))) }
}

/// The least and the greatest `A` that fit a `T`. A float's fraction is cut off first.
#[inline]
pub fn bounds<A: Element, T: Element>(_: Slot<A>, _: Slot<T>) -> (A, A) {
    let limits = |scalar: Option<Scalar>| scalar.map_or((0, 0), Scalar::limits);
    let (least, greatest) = limits(T::Primitive::SCALAR);
    macro_rules! floats {
        ($float:ty, $from:ident) => {{
            let below = least.saturating_sub(1) as $float;
            let low = if below as i128 == least {
                below
            } else {
                below.next_up()
            };
            [low, (greatest.saturating_add(1) as $float).next_down()].map(A::Primitive::$from)
        }};
    }
    let [low, high] = match A::Primitive::SCALAR {
        Some(Scalar::Float(32)) => floats!(f32, from_f32),
        Some(Scalar::Float(_)) => floats!(f64, from_f64),
        integer => [
            A::Primitive::from_i128(least.max(limits(integer).0)),
            A::Primitive::from_u128(greatest.min(limits(integer).1)),
        ],
    };
    (number(low), number(high))
}
