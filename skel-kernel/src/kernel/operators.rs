//! Which code an operator means.
//!
//! Generated code calls `(&&&&probe(..)).__resolve()`. Method lookup sheds one
//! reference at a time, so the user's operator is tried first and the built-in one last.

use std::marker::PhantomData;

use super::{Depth, MarkedOperator, Plain, Refused, Slot, Value, never};
use crate::lanes::{Assign, Builtin, Comparison, op};

/// The operator `O` between `L` and `R`. A unary operator has `R = L`.
pub struct Probe<O, L, R>(PhantomData<fn(O, L, R)>);

pub fn probe<O, L, R>(_: &L, _: &R) -> Probe<O, L, R> {
    never()
}

/// Implemented by `#[kernel_fn]` on the `impl` of an operator trait, or of `From`.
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

/// An operator as it is written.
pub trait Symbol {
    /// The operator that a `#[kernel_fn]` would define for it.
    type Marked;
    /// The operator's marker, if no `#[kernel_fn]` defines it.
    type Builtin<L, R>;
}

impl<O: Arithmetic> Symbol for O {
    type Marked = O;
    type Builtin<L, R> = Builtin<O, L, R>;
}

macro_rules! comparisons {
    ($($name:ident $marked:ident),*) => {$(
        impl Symbol for op::$name {
            type Marked = op::$marked;
            type Builtin<L, R> = Comparison<Self, L, R>;
        }
    )*};
}

comparisons!(Eq Eq, NotNe Eq, Lt Lt, Le Le, Gt Gt, Ge Ge);

/// As [`Operator`], but it does not fix the type of a literal such as `2.0`, for which rustc may
/// pick an `impl` without `#[kernel_fn]`. Both implementations stay candidates until `Depths` is
/// known, that is, until the operands' types are known.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot convert a `{R}` to a `{Self}`",
    note = "put `#[kernel_fn]` on the `impl` of `From`, or build the value from its parts"
)]
pub trait Settled<O, R, Depths> {
    type Marker;
}

impl<O, L: Operator<O, R>, R, A: Depth, B: Depth> Settled<O, R, (A, B)> for L {
    type Marker = L::Marker;
}

impl<O, L: Operator<O, R>, R> Settled<O, R, (Refused, Refused)> for L {
    type Marker = Refused;
}

pub trait ResolveMarked {
    type Marker;

    fn __resolve(&self) -> Self::Marker {
        never()
    }
}

impl<O: Symbol, L: Value, R: Value> ResolveMarked for &&&Probe<O, L, R>
where
    L: Settled<O::Marked, R, (L::Depth, R::Depth)>,
{
    type Marker = L::Marker;
}

pub trait ResolveUnmarked<T> {
    fn __resolve<M>(&self) -> M
    where
        T: MarkedOperator<Self, M>,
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

impl<O: Symbol, L: Value<Target: Sized>, R: Value<Target: Sized>> ResolveBuiltin
    for Probe<O, L, R>
{
    type Marker = O::Builtin<L::Target, R::Target>;
}

/// `a == b` in lane code.
#[inline(always)]
pub fn equal<A: PartialEq<B>, B>(a: A, b: B) -> bool {
    a == b
}

/// `a != b` in lane code.
#[inline(always)]
pub fn unequal<A: PartialEq<B>, B>(a: A, b: B) -> bool {
    a != b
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

/// Demands that both operands of a comparison lie behind equally many references, as in std's
/// `impl`s. Any other `impl` is a user's, and need not agree with that of the types themselves.
pub fn equally_deep<L: Value, R: Value<Depth = L::Depth>>(_: &L, _: &R) {}

/// The order in which a compound assignment computes its sides. `(&&probe(..)).__order()` gives it:
/// the value comes first if rustc knows both sides to be primitive.
pub trait Order {
    const VALUE_FIRST: bool;
}

pub struct ValueFirst;
pub struct PlaceFirst;

impl Order for ValueFirst {
    const VALUE_FIRST: bool = true;
}

impl Order for PlaceFirst {
    const VALUE_FIRST: bool = false;
}

pub trait OrderPrimitive {
    fn __order(&self) -> ValueFirst {
        ValueFirst
    }
}

impl<L: Plain, R: Plain> OrderPrimitive for &Probe<(), L, R> {}

pub trait OrderOther {
    fn __order(&self) -> PlaceFirst {
        PlaceFirst
    }
}

impl<L, R> OrderOther for Probe<(), L, R> {}

#[inline(always)]
pub fn is_value_first<O: Order>(_: Slot<O>) -> bool {
    O::VALUE_FIRST
}

#[diagnostic::on_unimplemented(
    message = "a kernel cannot divide in place here, where one side may change what the other reads",
    note = "compute the index in a `let` of its own"
)]
pub trait DividesInOrder {}

#[diagnostic::do_not_recommend]
impl DividesInOrder for ValueFirst {}

/// Demands that the value come first, as the check for a zero divisor computes it first.
pub fn divides_in_order<O: DividesInOrder>(_: Slot<O>) {}
