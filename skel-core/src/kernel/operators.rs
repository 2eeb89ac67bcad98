//! Which code an operator means.
//!
//! Generated code calls `(&&&&probe(..)).__resolve()`. Method lookup sheds one
//! reference at a time, so the user's operator is tried first and the built-in one last.

use std::marker::PhantomData;

use super::{MarkedOperator, Refused, Value, never};
use crate::lanes::{Assign, Builtin, op};

/// The operator `O` between `L` and `R`. A unary operator has `R = L`.
pub struct Probe<O, L, R>(PhantomData<fn(O, L, R)>);

pub fn probe<O, L, R>(_: &L, _: &R) -> Probe<O, L, R> {
    never()
}

/// Implemented by `#[kernel_fn]` on the `impl` of an operator trait.
pub trait Operator<O, R> {
    type Marker;
}

/// A type for which the operator `O` is not built in: a struct, a tuple or an
/// array, and an enum unless `O` compares.
pub trait Composite<O> {}

impl<O, T: Composite<O> + ?Sized> Composite<O> for &T {}
impl<O, T: Composite<O> + ?Sized> Composite<O> for &mut T {}
impl<O, T> Composite<O> for [T] {}

/// An operator that is no comparison.
pub trait Arithmetic {}

macro_rules! arithmetic {
    ($($name:ident)*) => {$(impl Arithmetic for op::$name {})*};
}

arithmetic!(Add Sub Mul Div Rem BitAnd BitOr BitXor Shl Shr Neg Not);

impl<O> Arithmetic for Assign<O> {}

pub trait ResolveMarked<M> {
    fn __resolve(&self) -> M {
        never()
    }
}

impl<O, L: Operator<O, R>, R> ResolveMarked<L::Marker> for &&&Probe<O, L, R> {}

pub trait ResolveUnmarked<T> {
    fn __resolve(&self) -> Refused
    where
        T: MarkedOperator<Self>,
    {
        never()
    }
}

impl<O, L: Composite<O>, R> ResolveUnmarked<L> for &&Probe<O, L, R> {}
impl<O, L, R: Composite<O>> ResolveUnmarked<R> for &Probe<O, L, R> {}

pub trait ResolveBuiltin {
    type Marker;

    fn __resolve(&self) -> Self::Marker {
        never()
    }
}

impl<O, L: Value<Target: Sized>, R: Value<Target: Sized>> ResolveBuiltin for Probe<O, L, R> {
    type Marker = Builtin<O, L::Target, R::Target>;
}

/// `a == b` in lane code.
#[inline(always)]
pub fn equal<A: PartialEq<B>, B>(a: A, b: B) -> bool {
    a == b
}

/// `(&&probe(..)).__equal()` is `==` in the typed copy. It gives both operands one type, if it can.
pub trait EqualAlike {
    fn __equal(&self) -> bool {
        never()
    }
}

impl<T> EqualAlike for &Probe<(), T, T> {}

pub trait EqualUnlike {
    fn __equal(&self) -> bool {
        never()
    }
}

impl<L, R> EqualUnlike for Probe<(), L, R> {}
