//! The error for a capture that is neither an element nor a table.
//!
//! `(&path).__capturable()` looks through one pointer, and fails at anything else
//! that cannot be captured. Method lookup tries the four traits in turn, as it
//! adds `&` and then `&mut`.

use std::ops::Deref;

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

impl<'a, T: Deref> CapturablePointer<&'a T::Target> for &'a T {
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

/// `checked.__vouch(value)` is `value`, unless `checked` is an error. Then
/// rustc reports nothing more about `value`.
pub trait Vouch {
    #[inline(always)]
    fn __vouch<V>(&self, value: V) -> V {
        value
    }
}

impl<T: ?Sized> Vouch for T {}
