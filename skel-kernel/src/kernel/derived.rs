//! Which comparisons are derived, and so go through a value's parts in order.

use super::methods::slice::equal;
use super::{
    Inherent, MarkedOperator, OfMarkedTrait, OfTrait, Ownable, Probe, Typed, Unhidden, Value, never,
};
use crate::Element;
use crate::lanes::{LaneTest, Structural, op};

/// Stands for `Ord`, as `op::Eq` does for `PartialEq` and `op::Lt` for `PartialOrd`.
pub struct Total;

/// The comparison `K` of this type, and of all its parts, is built in or derived.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot compare values of type `{Self}` in this way",
    label = "the comparison is neither built in nor derived",
    note = "derive it, in the list that has `Element` or in an attribute after that; or compare the parts"
)]
pub trait Derives<K> {}

/// The comparisons among these three that a type derives.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot compare these values in this way",
    label = "the comparison is neither built in nor derived",
    note = "derive it, in the list that has `Element` or in an attribute after that; or compare the parts"
)]
pub trait Among<const PARTIAL_EQ: bool, const PARTIAL_ORD: bool, const ORD: bool> {}

#[diagnostic::do_not_recommend]
impl<const B: bool, const C: bool> Among<true, B, C> for op::Eq {}
#[diagnostic::do_not_recommend]
impl<const A: bool, const C: bool> Among<A, true, C> for op::Lt {}
#[diagnostic::do_not_recommend]
impl<const A: bool, const B: bool> Among<A, B, true> for Total {}

impl<K, T: Derives<K> + ?Sized> Derives<K> for &T {}

/// The marker of the comparison `O` with an `R`, where no `#[kernel_fn]` defines it.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot use this operator on `{Self}`",
    label = "it is not built in, and has no `#[kernel_fn]`"
)]
pub trait Compared<O, R: ?Sized> {
    type Marker;
}

#[diagnostic::do_not_recommend]
impl<O: LaneTest, T: Ownable + Derives<O::Derived>> Compared<O, T> for T {
    type Marker = Structural<O, T::SkelOwned>;
}

macro_rules! slices {
    ($([$($generics:tt)*] $left:ty, $right:ty;)*) => {$(
        impl<O: LaneTest<Derived = op::Eq>, T: Element + Derives<op::Eq>, $($generics)*> Compared<O, $right> for $left {
            type Marker = equal<T>;
        }
    )*};
}

slices! {
    [] [T], [T];
    [const N: usize] [T], [T; N];
    [const N: usize] [T; N], [T];
}

// One `impl` for every operator would give `+` a comparison's marker, and its refusal a second error.
macro_rules! comparisons {
    ($($name:ident)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<L: Value<Target: Compared<op::$name, R::Target, Marker = M>>, R: Value, M>
            MarkedOperator<&&Probe<op::$name, L, R>, M> for L
        {
        }
    )*};
}

comparisons!(Eq NotNe Lt Le Gt Ge);

/// The origin of `cmp` and `partial_cmp`, which a type's own method may hide.
pub struct OfDerived;

/// `#[derive(Element)]` gives a type methods of these names, whose results are `Send` unless the type
/// has a `cmp` or a `partial_cmp` of its own.
pub trait StdOrders {
    fn __skel_cmp(&self) {}
    fn __skel_partial_cmp(&self) {}
}

impl<T: ?Sized> StdOrders for T {}

/// The origin of a twin of `cmp` or `partial_cmp`, and the result of one of the [`StdOrders`].
pub trait Allows<H> {
    /// What must have no method of that name that takes `self`.
    type Receiver<T>;
}

impl<H: Unhidden> Allows<H> for OfDerived {
    type Receiver<T> = T;
}

macro_rules! have_their_own_proof {
    ($([$($generics:ident),*] $origin:ty),*) => {$(
        impl<H, $($generics),*> Allows<H> for $origin {
            type Receiver<T> = ();
        }
    )*};
}

have_their_own_proof!([] Inherent, [] OfMarkedTrait, [W, I] OfTrait<W, I>);

impl<R, M, Takes, O> Typed<R, M, Takes, O> {
    pub fn unhidden<H, T>(&self, _: H, _receiver: &T) -> O::Receiver<T>
    where
        O: Allows<H>,
    {
        never()
    }
}
