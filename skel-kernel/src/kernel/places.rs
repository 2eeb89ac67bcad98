//! The proof that `*`, `[]`, `.field` and a coercion are the built-in ones, and never a user's
//! `Deref` or `Index`. The typed copy passes each base through one of these functions.

use std::marker::PhantomData;

use super::{Indexer, Marker, Slot, Value, never};
use crate::lanes::{Call, Field, Place, Receiver};

/// The same place, for the typed copy to use more than once.
pub fn again<'a, T: ?Sized>(_: &T) -> &'a mut T {
    never()
}

#[diagnostic::on_unimplemented(
    message = "a kernel cannot use `*` on `{Self}`",
    label = "it is no reference",
    note = "a kernel does not run `Deref`; name the field"
)]
pub trait Reference {}

#[diagnostic::do_not_recommend]
impl<T: ?Sized> Reference for &T {}
#[diagnostic::do_not_recommend]
impl<T: ?Sized> Reference for &mut T {}

pub fn reference<'a, R: Reference>(_: &R) -> &'a mut R {
    never()
}

#[diagnostic::on_unimplemented(
    message = "a kernel cannot index `{Self}`, or loop over it",
    label = "it is no array, slice, container or window",
    note = "put `#[kernel_fn]` on its `Index`, or name the field; a kernel does not run `Deref` or `IntoIterator`",
    note = "take an `Option` apart with `filter_map` or `if let`"
)]
pub trait Indexable {
    /// What the typed copy indexes in its place.
    type View: ?Sized;
    type Indexer: Indexer;
}

macro_rules! indexable {
    ($([$($generics:tt)*] $ty:ty => $view:ty, $indexer:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Indexable for $ty {
            type View = $view;
            type Indexer = $indexer;
        }
    )*};
}

indexable! {
    [T] [T] => [T], ();
    [T] Vec<T> => [T], ();
    [T, const N: usize] [T; N] => [T], ();
    [T: Indexable + ?Sized] &T => T::View, T::Indexer;
    [T: Indexable + ?Sized] &mut T => T::View, T::Indexer;
}

pub fn indexable<'a, T: Indexable + ?Sized>(_: &T) -> &'a mut T::View {
    never()
}

impl<I> Slot<I> {
    /// The same, and notes how the type is indexed.
    pub fn indexable<'a, T: Indexable<Indexer = I> + ?Sized>(self, _: &T) -> &'a mut T::View {
        never()
    }
}

/// `fields_of(&x).__fields()` is the same place as `x`. Where another crate's `Deref` is known to
/// lead to the type's own bytes, an inherent method hides the trait's, and gives a struct that has
/// those fields itself.
pub struct FieldsOf<T: ?Sized>(PhantomData<T>);

pub fn fields_of<T: ?Sized>(_: &T) -> FieldsOf<T> {
    never()
}

pub trait OwnFields<T: ?Sized>: Sized {
    fn __fields<'a>(self) -> &'a mut T {
        never()
    }
}

impl<T: ?Sized> OwnFields<T> for FieldsOf<T> {}

/// The field that rustc found, which must be one of `whole`'s own.
pub fn own_field<'a, const KEY: u64, W: Value + ?Sized, F>(_whole: &W, _field: &F) -> &'a mut F
where
    W::Target: Field<KEY, F>,
{
    never()
}

#[diagnostic::on_unimplemented(
    message = "a kernel cannot turn a reference to `{Self}` into one to `{T}`",
    note = "a kernel does not run `Deref`; name the field"
)]
pub trait Unsizes<T: ?Sized, Depth> {}

/// rustc coerces nothing to an element.
#[diagnostic::do_not_recommend]
impl<T: ?Sized, U> Unsizes<U, ()> for T {}
#[diagnostic::do_not_recommend]
impl<T: ?Sized, D> Unsizes<T, (D,)> for T {}
#[diagnostic::do_not_recommend]
impl<T, D, const N: usize> Unsizes<[T], (D,)> for [T; N] {}

/// Demands that a `let` with a type bind its value, or what that refers to, with no `Deref`.
pub fn uncoerced<A: Value, B: Value>(_value: &A, _variable: &B)
where
    A::Target: Unsizes<B::Target, B::Depth>,
{
}

/// An argument that all lanes share, as lane code would pass it.
pub fn shared<V: Value + ?Sized>(_: &V) -> V::Shared {
    never()
}

/// A receiver that all lanes share, as lane code would pass it.
pub fn received<M: Marker, P: Place>(_: Slot<M>, _: P) -> <M::Receiver as Receiver>::Passed<P> {
    never()
}

/// Demands that lane code, which never coerces, could make a call that it leaves to scalar code.
pub fn callable<M: Call<A, R>, A, R>(_: Slot<M>, _arguments: A) {}
