//! A function's parameter that is a reference, and the fields of what it refers to.

use super::{Address, Field, Lanes, Local, Place, Ref, Shared, Slice, Wide, field, opaque, refers};
use crate::Element;
use crate::kernel::{Family, Value};

/// A struct with `#[derive(Capture)]`, which all lanes share.
pub struct Held<T>(pub *const T);

impl<T> Clone for Held<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Held<T> {}

impl<T> Wide for Held<T> {
    refers!();
}

impl<T> Place for Held<T> {
    opaque!();
}

/// A place that has a field of type `F`.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot read this field",
    note = "if `Deref` leads to it, name the field that holds it"
)]
pub trait Member<const KEY: u64, F> {
    type Place;

    unsafe fn member(self) -> Self::Place;
}

impl<const KEY: u64, T: Field<KEY, F>, F, A: Address> Member<KEY, F> for Ref<T, A> {
    type Place = Ref<F, A>;

    #[inline(always)]
    unsafe fn member(self) -> Ref<F, A> {
        field(self)
    }
}

impl<const KEY: u64, T: Field<KEY, F>, F: Value> Member<KEY, F> for Held<T> {
    type Place = F::Shared;

    #[inline(always)]
    unsafe fn member(self) -> F::Shared {
        (*self.0.byte_add(T::OFFSET).cast::<F>()).skel_share()
    }
}

#[inline(always)]
pub unsafe fn member<const KEY: u64, P: Member<KEY, F>, F>(place: P) -> P::Place {
    place.member()
}

/// The argument for a parameter of type `&T` or `&mut T`.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot pass this as a `&{T}`",
    note = "an argument must have the type of its parameter, with no `Deref` in between"
)]
pub trait Referent<T: Value>: Wide {
    type At: Address;

    unsafe fn refer(variable: *mut Self) -> <T::SkelFamily as Family>::Place<T, Self::At>;
}

impl<T: Element> Referent<T> for Lanes<T> {
    type At = Local;

    #[inline(always)]
    unsafe fn refer(variable: *mut Self) -> Ref<T, Local> {
        Ref::local(variable)
    }
}

impl<T: Element, A: Address> Referent<T> for Ref<T, A> {
    type At = A;

    #[inline(always)]
    unsafe fn refer(variable: *mut Self) -> Self {
        *variable
    }
}

/// Makes the lane form of tables the argument for a reference to them.
macro_rules! refers_to_table {
    ([$($generics:tt)*] $form:ty) => {
        impl<V, $($generics)*> $crate::lanes::Referent<V> for $form
        where
            V: $crate::kernel::Value<SkelFamily = $crate::kernel::Tables, Shared = Self>,
        {
            type At = $crate::lanes::Shared;

            #[inline(always)]
            unsafe fn refer(variable: *mut Self) -> Self {
                // SAFETY: the variable is live, by the contract of lane code.
                unsafe { *variable }
            }
        }
    };
}
pub(crate) use refers_to_table;

refers_to_table!([T] Held<T>);
refers_to_table!([T: Element] Slice<T, Shared>);
