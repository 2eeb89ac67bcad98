//! What a kernel sees of the variables that it captures.
//!
//! Generated code calls `(&path).__capture(..)`, so method lookup picks the
//! trait and looks through references and smart pointers. The views claim to be
//! `'static`, which is why the methods are `unsafe`: a view must not outlive its
//! kernel. None can, as a kernel returns an element, and hands a reference only to
//! functions that take one of any lifetime: see `lookup` and `identity`.

use skel_runtime::ir::Kind;
use skel_runtime::op::{Operand, Visit};

use super::{NoOwner, Value};
use crate::{Element, storage};

/// Either collects the captures as operands, or binds them for CPU code.
pub struct Captures<'a>(pub Option<Visit<'a>>);

impl Captures<'_> {
    #[inline(always)]
    fn element<T: Element>(&mut self, value: &T) {
        if let Some(visit) = &mut self.0 {
            visit(storage::operand(value));
        }
    }

    #[inline(always)]
    fn items<T: Element>(&mut self, items: &[T]) {
        if let Some(visit) = &mut self.0 {
            // SAFETY: the storage is only read, and is dropped before the slice.
            let storage = unsafe { storage::borrow(items.as_ptr().cast_mut(), items.len()) };
            visit(Operand::Table(&storage));
        }
    }
}

pub trait CaptureElement: Element {
    /// # Safety
    /// See the module.
    #[inline(always)]
    unsafe fn __capture(&self, captures: &mut Captures<'_>) -> Self {
        captures.element(self);
        *self
    }

    /// # Safety
    /// See the module.
    #[inline(always)]
    unsafe fn __owner(&self) -> NoOwner {
        NoOwner
    }
}

impl<T: Element> CaptureElement for T {}

pub trait CaptureReference<T: 'static> {
    /// # Safety
    /// See the module.
    unsafe fn __capture(&self, captures: &mut Captures<'_>) -> &'static T;
}

impl<T: Element> CaptureReference<T> for &T {
    #[inline(always)]
    unsafe fn __capture(&self, captures: &mut Captures<'_>) -> &'static T {
        captures.element::<T>(self);
        // SAFETY: the view does not outlive the kernel that holds this reference.
        unsafe { &*std::ptr::from_ref(*self) }
    }
}

pub trait CaptureTable {
    type View;

    /// # Safety
    /// See the module.
    unsafe fn __capture(&self, captures: &mut Captures<'_>) -> Self::View;

    /// # Safety
    /// See the module.
    #[inline(always)]
    unsafe fn __owner(&self) -> NoOwner {
        NoOwner
    }
}

impl<T: Element> CaptureTable for [T] {
    type View = &'static [T];

    #[inline(always)]
    unsafe fn __capture(&self, captures: &mut Captures<'_>) -> &'static [T] {
        captures.items(self);
        // SAFETY: the view does not outlive the kernel that holds this slice.
        unsafe { &*std::ptr::from_ref(self) }
    }
}

/// A field of a struct with `#[derive(Capture)]`.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot capture a field of type `{Self}`",
    note = "a field is an element, a container, a `Vec`, a slice or a struct with `#[derive(Capture)]`",
    note = "put `#[capture(skip)]` on a field that kernels do not read"
)]
pub trait CapturedField: Value {
    /// Visits the field's operands, if they are being collected.
    fn skel_visit(&self, captures: &mut Captures<'_>);
}

pub fn kind_of_field<T: CapturedField + ?Sized>() -> Kind {
    T::KIND
}

macro_rules! fields {
    ($([$($generics:tt)*] $ty:ty, |$field:ident, $captures:ident| $visit:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> CapturedField for $ty {
            #[inline(always)]
            fn skel_visit(&self, $captures: &mut Captures<'_>) {
                let $field = self;
                $visit;
            }
        }
    )*};
}

fields! {
    [T: Element] T, |value, captures| captures.element(value);
    [T: Element] [T], |items, captures| captures.items(items);
    [T: Element] Vec<T>, |items, captures| captures.items(items);
}
