//! The proof that a path names the function that the macros take it for.
//!
//! Each function has a type of its own. Where one expression can name both functions, rustc
//! compares their types. A `#[kernel_fn]` is found through its twin, far from its definition, so
//! there the types' identities are compared when the kernel runs; the optimiser settles that.

use std::any::TypeId;
use std::marker::PhantomData;

use skel_runtime::fault::Site;

use super::{CapturedKernel, OfSlice, Slot, Typed, Unhidden, Unnamed, fail, never};

/// A twin's origin: a type's own method or function, which a path always finds first.
pub struct Inherent;

/// A twin's origin: a free function.
pub struct Free;

/// A twin's origin: the `impl` of a trait. `W` is an opaque type that implements the trait. `H` is
/// opaque too, and is `Send` only if no method of the type's own hides the trait's.
pub struct OfTrait<W, H>(PhantomData<(W, H)>);

/// A twin's origin: a trait with `#[kernel_fn]`, whose `impl`s prove that nothing hides its methods.
pub struct OfMarkedTrait;

/// The body of a twin whose origin is `OfTrait`.
pub fn of_trait<R, M, Takes, W, H>(_: W, _: H) -> Typed<R, M, Takes, OfTrait<W, H>> {
    never()
}

/// No type meets this bound, but rustc cannot rule out that one does.
pub trait NoOwnMethodMayHideAMarkedTraits {}

pub struct Absent<'a>(PhantomData<&'a ()>);

/// `(&&Rival::<T, A>::NEW).__rival()` is [`Different`] if `T` has a `From<A>`.
pub struct Rival<T, A>(PhantomData<(T, A)>);

impl<T, A> Rival<T, A> {
    pub const NEW: Self = Self(PhantomData);
}

pub trait RivalPresent {
    fn __rival(&self) -> Different {
        Different(PhantomData)
    }
}

impl<T: From<A>, A> RivalPresent for &Rival<T, A> {}

pub trait RivalAbsent {
    fn __rival(&self) {}
}

impl<T, A> RivalAbsent for Rival<T, A> {}

/// `(&&Pair(a, b)).__alike()` is [`Same`] if `a` and `b` have one type, and else [`Different`].
pub struct Pair<A, B>(pub A, pub B);

pub struct Same;

/// The two types differ. Unlike `Same`, this is not `Send`.
pub struct Different(pub PhantomData<*const ()>);

pub trait AlikeSame {
    fn __alike(&self) -> Same {
        Same
    }
}

impl<F> AlikeSame for &Pair<F, F> {}

pub trait AlikeDifferent {
    fn __alike(&self) -> Different {
        Different(PhantomData)
    }
}

impl<A, B> AlikeDifferent for Pair<A, B> {}

#[diagnostic::on_unimplemented(
    message = "this is not the built-in function of that name",
    label = "the path leads to another trait, type or module",
    note = "a kernel knows those of numbers, of std and of num-traits; write a `#[kernel_fn]` in place of this one"
)]
pub trait IsBuiltin {}

macro_rules! one_is_the_same {
    ($($outcomes:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl IsBuiltin for $outcomes {}
    )*};
}

one_is_the_same!(
    (Same,),
    (Same, Different, Different),
    (Different, Same, Different),
    (Different, Different, Same)
);

/// Demands that a function be one of the built-in ones that it was compared with.
pub fn builtin(_: impl IsBuiltin) {}

pub fn function_id<F>(_: F) -> TypeId {
    typeid::of::<F>()
}

/// A marker whose function has the signature of `F`. The references in that signature may have any
/// lifetime, so no function that matches it can keep a capture, which only claims to be `'static`.
pub trait Signature<F> {
    fn function_id() -> TypeId;
}

/// Whether a path names a `#[kernel_fn]`, and not another function that hides it.
pub trait Naming {
    const MESSAGE: &'static str = "this function has no `#[kernel_fn]`, and hides one that has";

    fn is_marked() -> bool;
}

impl Naming for Inherent {
    #[inline(always)]
    fn is_marked() -> bool {
        true
    }
}

/// The path names `F`, and the marker is `M`.
pub struct Named<M, F>(PhantomData<(M, F)>);

impl<M: Signature<F>, F> Naming for Named<M, F> {
    #[inline(always)]
    fn is_marked() -> bool {
        M::function_id() == typeid::of::<F>()
    }
}

/// What a call of `F` has to check, by the origin of the twin with the marker `M`.
pub trait Origin<M, F> {
    type Naming;
}

impl<M, F> Origin<M, F> for Inherent {
    type Naming = Inherent;
}

impl<M, F> Origin<M, F> for OfSlice {
    type Naming = Inherent;
}

impl<M, F> Origin<M, F> for OfMarkedTrait {
    type Naming = Inherent;
}

impl<M, F: CapturedKernel<A, R, M>, A, R> Origin<M, F> for Unnamed<A, R> {
    type Naming = Inherent;
}

impl<M: Signature<F>, F> Origin<M, F> for Free {
    type Naming = Named<M, F>;
}

impl<M: Signature<F>, F, W, H: Unhidden> Origin<M, F> for OfTrait<W, H> {
    type Naming = Named<M, F>;
}

impl<R, M, Takes, O> Typed<R, M, Takes, O> {
    /// Notes the function that the call's path names.
    pub fn named<F>(&self, _: Slot<O::Naming>, _function: F)
    where
        O: Origin<M, F>,
    {
    }

    /// Makes another call of the twin take the same generic arguments as this call.
    pub fn like(&self, _: Self) {}

    /// Makes a call of the function have the same result type as this call of its twin.
    pub fn returns(&self, _: R) {}
}

/// Precedes a call in lane code, and faults unless its path names a `#[kernel_fn]`.
#[inline(always)]
pub fn check_naming<N: Naming>(_: Slot<N>, site: Site) {
    if !N::is_marked() {
        fail(N::MESSAGE, site);
    }
}

/// Generated code binds each name in a pattern to this, which fails if the name is a constant's.
pub struct NewVariable;

/// A stand-in for a capture or a parameter has this type.
pub struct Outer;

#[diagnostic::on_unimplemented(
    message = "a `const` or a `use` inside the kernel hides this name",
    note = "rename one of the two"
)]
pub trait IsOuter {}

#[diagnostic::do_not_recommend]
impl IsOuter for Outer {}

pub fn outer(_: impl IsOuter) {}

/// Stands in for the macro that a trait with `#[kernel_fn]` has under its own name.
#[doc(hidden)]
#[macro_export]
macro_rules! unmarked_trait {
    (items $hidden:tt) => {};
    (beside { $($twins:tt)* } $($implementor:tt)*) => { $($twins)* };
}
