//! What a kernel sees of the variables that it captures.
//!
//! Generated code calls `(&path).__capture(..)`, so method lookup picks the
//! trait and looks through references and smart pointers. The views claim to be
//! `'static`, which is why the methods are `unsafe`: a view must not outlive its
//! kernel. None can, as a kernel returns an element, and hands a reference only to
//! functions that take one of any lifetime: see `lookup` and `identity`.

use skel_runtime::op::{Operand, Visit};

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
}

pub trait CaptureElement: Element {
    /// # Safety
    /// See the module.
    #[inline(always)]
    unsafe fn __capture(&self, captures: &mut Captures<'_>) -> Self {
        captures.element(self);
        *self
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
}

impl<T: Element> CaptureTable for [T] {
    type View = &'static [T];

    #[inline(always)]
    unsafe fn __capture(&self, captures: &mut Captures<'_>) -> &'static [T] {
        if let Some(visit) = &mut captures.0 {
            // SAFETY: the storage is only read, and is dropped before the slice.
            let storage = unsafe { storage::borrow(self.as_ptr().cast_mut(), self.len()) };
            visit(Operand::Table(&storage));
        }
        // SAFETY: the view does not outlive the kernel that holds this slice.
        unsafe { &*std::ptr::from_ref(self) }
    }
}
