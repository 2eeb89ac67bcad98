//! The error for a capture that is neither an element nor a table.
//!
//! `(&path).__capturable()` looks through one of std's pointers, and fails at anything else
//! that cannot be captured. Method lookup tries the four traits in turn, as it
//! adds `&` and then `&mut`.

use std::borrow::Cow;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::{Arc, LazyLock, MutexGuard, RwLockReadGuard, RwLockWriteGuard};

use super::{Capturable, CaptureTable, never};
use crate::Element;

pub trait CapturableElement {
    #[inline(always)]
    fn __capturable(&self) -> &Self {
        self
    }
}

impl<T: Element> CapturableElement for T {}

pub trait CapturableTable {
    #[inline(always)]
    fn __capturable(&self) -> &Self {
        self
    }
}

impl<T: CaptureTable + ?Sized> CapturableTable for T {}

pub trait CapturablePointer<R> {
    fn __capturable(&self) -> R;
}

/// A pointer type of std, which behaves as its target does. A user's `Deref` type can have an
/// `Index`, operators or methods of its own, which a view of its target would bypass.
pub trait Pointer: Deref {}

macro_rules! pointers {
    ($($ty:ty),*) => {$(impl<T: ?Sized> Pointer for $ty {})*};
}

pointers!(
    &T,
    &mut T,
    Box<T>,
    Rc<T>,
    Arc<T>,
    MutexGuard<'_, T>,
    RwLockReadGuard<'_, T>,
    RwLockWriteGuard<'_, T>
);

impl<T> Pointer for Vec<T> {}
impl<T: ToOwned + ?Sized> Pointer for Cow<'_, T> {}
impl<T, F: FnOnce() -> T> Pointer for LazyLock<T, F> {}

impl<'a, T: Pointer> CapturablePointer<&'a T::Target> for &'a T {
    #[inline(always)]
    fn __capturable(&self) -> &'a T::Target {
        T::deref(self)
    }
}

pub trait CapturableOther<T: ?Sized> {
    fn __capturable<R>(&mut self) -> R
    where
        T: Capturable<R>,
    {
        never()
    }
}

impl<T: ?Sized> CapturableOther<T> for &T {}

/// `checked.__if_capturable(value)` is `value`, if `checked` has no pointer left to look through.
/// If `checked` does not compile, rustc reports nothing more about `value`.
pub trait IfCapturable {
    #[inline(always)]
    fn __if_capturable<V>(&self, value: V) -> V
    where
        Self: Captured,
    {
        value
    }
}

impl<T: ?Sized> IfCapturable for T {}

#[diagnostic::on_unimplemented(
    message = "a kernel cannot capture a value behind so many pointers",
    note = "write `*` before it, or capture a slice of it"
)]
pub trait Captured {}

#[diagnostic::do_not_recommend]
impl<T: Element> Captured for T {}
#[diagnostic::do_not_recommend]
impl<T> Captured for [T] {}
