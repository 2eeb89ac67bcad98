//! The proof that a method's twin belongs to the method that rustc picks.
//!
//! Method lookup tries the receiver's type `R`, then `&R` and `&mut R`, and then the same for what
//! `R` refers to. The twin's method is picked only if no other matches at an earlier step. So the
//! typed copy declares a *decoy*: a trait with a method of that name, for every [`Guard`]. A guard
//! is the type of the step just before the twin's method would match. If the decoy answers the
//! call, nothing came before it. Where the method matches at the first step, the guard is the
//! [`Start`].

use std::cmp::Ordering;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use num_traits::Float;

use super::methods::integer::Integer;
use super::{Inherent, OfDerived, OfMarkedTrait, OfTrait, Ownable, Typed, Value, never};

/// How a method takes its receiver.
pub mod takes {
    /// `self`
    pub struct Value;
    /// `&self`
    pub struct Ref;
    /// `&mut self`
    pub struct Mut;
    /// The method is refused anyway, or has a proof of its own.
    pub struct Any;
}

/// A name as a const argument: its FNV-1a hash, as in the macros.
pub const fn key(name: &str) -> u64 {
    let (mut hash, mut at) = (0xcbf2_9ce4_8422_2325_u64, 0);
    while at < name.len() {
        hash = (hash ^ name.as_bytes()[at] as u64).wrapping_mul(0x100_0000_01b3);
        at += 1;
    }
    hash
}

/// `Self` has a twin for the method with this [`key`], which takes its receiver as `Takes` says.
pub trait Method<const NAME: u64, Takes> {}

impl<const NAME: u64, T> Method<NAME, takes::Ref> for [T] {}
impl<const NAME: u64, T> Method<NAME, takes::Value> for Option<T> {}
impl<const NAME: u64, T, E> Method<NAME, takes::Value> for Result<T, E> {}
impl<const NAME: u64, T, const N: usize> Method<NAME, takes::Value> for [T; N] {}
impl<const NAME: u64> Method<NAME, takes::Value> for Ordering {}
impl<const NAME: u64> Method<NAME, takes::Value> for bool {}
impl<const NAME: u64> Method<NAME, takes::Value> for char {}
impl<T> Method<{ key("len") }, takes::Ref> for Vec<T> {}
impl<T> Method<{ key("is_empty") }, takes::Ref> for Vec<T> {}

/// A type at which the decoy ends a lookup. `C` only keeps the implementations apart.
pub trait Guard<const NAME: u64, C>: Sized {}

pub struct Case<const NUMBER: u8>;

/// The type at which a lookup starts. It dereferences to the receiver.
pub struct Start<Takes, R: ?Sized>(PhantomData<Takes>, PhantomData<R>);

impl<Takes, R: ?Sized> Deref for Start<Takes, R> {
    type Target = R;

    fn deref(&self) -> &R {
        never()
    }
}

impl<Takes, R: ?Sized> DerefMut for Start<Takes, R> {
    fn deref_mut(&mut self) -> &mut R {
        never()
    }
}

macro_rules! guards {
    ($($case:literal [$($bound:tt)*] $($ty:ty),*;)*) => {$(
        guards!(@each $case [$($bound)*] $($ty),*);
    )*};
    (@each $case:literal $bound:tt $($ty:ty),*) => {$(guards!(@one $case $bound $ty);)*};
    (@one $case:literal [$($bound:tt)*] $ty:ty) => {
        impl<const NAME: u64, $($bound)*> Guard<NAME, Case<$case>> for $ty {}
    };
}

guards! {
    0 [S: Value<Target = S>] Start<takes::Value, S>;
    0 [S: ?Sized] Start<takes::Any, S>;
    1 [S: Method<NAME, takes::Ref> + ?Sized] Start<takes::Ref, &S>;
    2 [S] Start<takes::Ref, [S]>, Start<takes::Mut, [S]>, Start<takes::Mut, &mut [S]>;
    3 [S: Method<NAME, takes::Mut>] Start<takes::Mut, &mut S>, &S, &mut &mut &mut S;
    4 [S: Method<NAME, takes::Value>] &mut &mut S;
    5 [S: Float] &mut &mut S;
    6 [S: Integer] &mut &mut S;
    7 [S: Method<NAME, takes::Ref>] S;
    8 [S: Method<NAME, takes::Ref> + ?Sized] &mut &&S, &mut &mut &S;
    9 [S] &mut &mut [S];
    10 [S, const N: usize] &mut [S; N];
    11 [S] &mut Vec<S>;
    12 [S: Ownable<Target = S>] &mut &S;
}

/// The receiver of a lookup that need not be made.
pub type Skipped = Start<takes::Value, ()>;

/// What the decoy returns.
pub struct Decoyed;

#[diagnostic::on_unimplemented(
    message = "rustc picks another method here than the one that a kernel can run",
    label = "a trait in scope has a method of this name for the receiver, or for a reference to it",
    note = "write `*` or `&` before the receiver, take that trait out of scope, or write a `#[kernel_fn]` in its place"
)]
pub trait IsDecoyed {}

#[diagnostic::do_not_recommend]
impl IsDecoyed for Decoyed {}

pub fn decoyed(_: impl IsDecoyed) {}

#[diagnostic::on_unimplemented(
    message = "a kernel cannot call this method of a trait",
    label = "it has generic parameters of its own, or rustc may pick a method without `#[kernel_fn]`",
    note = "the type's own method hides a trait's, and a literal prefers `From<i32>` or `From<f64>`",
    note = "put `#[kernel_fn]` on the type's own `impl`, and not on that of the trait"
)]
pub trait Unhidden {}

/// See [`OfTrait`].
#[diagnostic::do_not_recommend]
impl<T: Send> Unhidden for T {}

/// The origin of a slice's methods. Lookup on an array reaches them last, so an array behind a
/// reference needs a lookup of its own.
pub struct OfSlice;

/// The twin of any method that takes `self`, and that the macros expand.
pub fn expanded() -> Typed<(), ()> {
    never()
}

impl<R, M, Takes, O> Typed<R, M, Takes, O> {
    pub fn start<T: ?Sized>(&self, _receiver: &T) -> Start<Takes, T> {
        never()
    }

    pub fn witness<T: ?Sized>(&self, _receiver: &T) -> O::Start
    where
        O: Witness<Takes, T, Hiding: Unhidden>,
    {
        never()
    }
}

/// An origin, and where the second lookup of a proof starts for a receiver of type `T`.
pub trait Witness<Takes, T: ?Sized> {
    type Start;
    type Hiding;
}

macro_rules! need_no_witness {
    ($($origin:ty),*) => {$(
        impl<Takes, T: ?Sized> Witness<Takes, T> for $origin {
            type Start = Skipped;
            type Hiding = ();
        }
    )*};
}

need_no_witness!(Inherent, OfDerived, OfMarkedTrait);

impl<Takes, T: Value + ?Sized> Witness<Takes, T> for OfSlice {
    type Start = Start<Takes, T::Target>;
    type Hiding = ();
}

/// A call of the method on a `W` compiles only if the trait is in scope.
impl<Takes, T: ?Sized, W, H> Witness<Takes, T> for OfTrait<W, H> {
    type Start = W;
    type Hiding = H;
}

#[diagnostic::on_unimplemented(
    message = "a kernel cannot tell which traits are in scope here",
    label = "this method belongs to a trait, and an inner block has a `use`",
    note = "move the `use` to the top of the kernel"
)]
pub trait NeedsNoScope {}

#[diagnostic::do_not_recommend]
impl NeedsNoScope for Inherent {}
#[diagnostic::do_not_recommend]
impl NeedsNoScope for OfSlice {}
#[diagnostic::do_not_recommend]
impl NeedsNoScope for OfDerived {}

/// Generated code has all of a body's `use` items in one scope, so there a witness proves nothing.
pub fn needs_no_scope<R, M, Takes, O: NeedsNoScope>(_: &Typed<R, M, Takes, O>) {}
