//! Which code an operator means.
//!
//! Generated code calls `(&&&probe(..)).__resolve()`. Method lookup sheds one
//! reference at a time, so the user's operator is tried first and the built-in one last.

use std::marker::PhantomData;

use super::{Value, never};
use crate::lanes::Builtin;

/// The operator `O` between `L` and `R`. A unary operator has `R = L`.
pub struct Probe<O, L, R>(PhantomData<fn(O, L, R)>);

pub fn probe<O, L, R>(_: &L, _: &R) -> Probe<O, L, R> {
    never()
}

/// Implemented by `#[kernel_fn]` on the `impl` of an operator trait.
pub trait Operator<O, R> {
    type Marker;
}

/// A struct, a tuple or an array: a type with no built-in operators.
pub trait Composite {}

impl<T: Composite> Composite for &T {}

/// An operator of `L` that lacks `#[kernel_fn]`.
pub struct UnmarkedOperator<L>(PhantomData<L>);

pub trait ResolveMarked<M> {
    fn __resolve(&self) -> M {
        never()
    }
}

impl<O, L: Operator<O, R>, R> ResolveMarked<L::Marker> for &&Probe<O, L, R> {}

pub trait ResolveUnmarked<M> {
    fn __resolve(&self) -> M {
        never()
    }
}

impl<O, L: Composite + Value, R> ResolveUnmarked<UnmarkedOperator<L::Target>> for &Probe<O, L, R> where
    L::Target: Sized
{
}

pub trait ResolveBuiltin {
    type Marker;

    fn __resolve(&self) -> Self::Marker {
        never()
    }
}

impl<O, L: Value<Target: Sized>, R: Value<Target: Sized>> ResolveBuiltin for Probe<O, L, R> {
    type Marker = Builtin<O, L::Target, R::Target>;
}
