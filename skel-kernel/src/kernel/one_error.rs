//! What keeps rustc from reporting a refusal again for each form of a kernel.

use super::{At, CheckIndexed, Indexed, Refused, Slot, never};
use crate::Element;
use crate::lanes::{Address, Lanes, Local, Ref, Sequence, Slice};

#[diagnostic::on_unimplemented(
    message = "a kernel returns an element, and this is none",
    label = "it is a reference, holds one, or lacks `#[derive(Element)]`",
    note = "copy what a reference points to, as with `*item` or `.copied()`"
)]
pub trait ElementSlot {}

#[diagnostic::do_not_recommend]
impl<T: Element> ElementSlot for Slot<T> {}

/// Checks a kernel's result. Once the lookup of this method has failed, rustc says nothing more about the kernel.
pub trait Returned: Sized {
    #[inline(always)]
    fn __returned_by<K>(self, kernel: K) -> K {
        kernel
    }
}

impl<S: ElementSlot> Returned for S {}

/// What lane code stores or stores to, unchanged. A slice, which the typed copy refuses, passes for anything.
pub trait Storable<To> {
    fn storable(self) -> To;
}

impl<T> Storable<Self> for Lanes<T> {
    #[inline(always)]
    fn storable(self) -> Self {
        self
    }
}

impl<T, A> Storable<Self> for Ref<T, A> {
    #[inline(always)]
    fn storable(self) -> Self {
        self
    }
}

impl<T, A, To> Storable<To> for Slice<T, A> {
    fn storable(self) -> To {
        const { panic!("a kernel cannot store a slice") }
    }
}

// The typed copy refuses a loop over an `Option`. With the rest of this file, the loop's other forms do not.
impl<T> CheckIndexed<usize> for Option<T> {}

impl<T> std::ops::Index<At<usize>> for Option<T> {
    type Output = T;

    fn index(&self, _: At<usize>) -> &T {
        never()
    }
}

impl<T: Element> Indexed for Option<T> {
    type Index = usize;
    type Item = T;
    type Marker = Refused;
}

impl<T: Element, A: Address> Sequence<T> for Ref<Option<T>, A> {
    type At = A;

    unsafe fn items(_: *mut Self) -> Slice<T, A> {
        never()
    }
}

impl<T: Element> Sequence<T> for Lanes<Option<T>> {
    type At = Local;

    unsafe fn items(_: *mut Self) -> Slice<T, Local> {
        never()
    }
}
