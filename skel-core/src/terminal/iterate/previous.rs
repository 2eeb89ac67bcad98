//! The stand-in for the step before.

use std::cell::{Cell, UnsafeCell};
use std::fmt;

use skel_kernel::{Element, Shape};
use skel_runtime::Result;
use skel_runtime::storage::Storage;

use crate::chain::{Holder, Load, Setup};
use crate::container::Held;
use crate::sealed::Sealed;
use crate::skeleton::Table;
use crate::{Container, Skeleton};

/// The items of the step before, in the closure that `iterate` takes.
///
/// A reference to it is a skeleton. A kernel cannot capture it; to read
/// any of its items, pass it to [`map_array`](Skeleton::map_array).
#[repr(transparent)]
pub struct Previous<T, S>(UnsafeCell<Container<T, S>>);

impl<T: Element, S: Shape> Previous<T, S> {
    pub(super) fn new(container: &mut Container<T, S>) -> &Self {
        // SAFETY: the layouts are equal, and the exclusive borrow allows sharing it as a cell.
        unsafe { &*std::ptr::from_mut(container).cast() }
    }

    /// The container's shape.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut v = Vector::from([1, 2, 3]);
    /// v.iterate(1, |v| v.slice(1..v.shape()).chain(v.slice(..1)))?;
    /// assert_eq!(v.as_slice()?, [2, 3, 1]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn shape(&self) -> S {
        self.held().get().shape()
    }

    pub(super) fn held(&self) -> Held<'_, T, S> {
        // SAFETY: only `swap` changes the container, and no other thread can call it.
        unsafe { Held::changing(self.0.get()) }
    }

    /// # Safety
    /// No reference to the container is in use.
    pub(super) unsafe fn swap(&self, other: &mut Container<T, S>) {
        // SAFETY: by the caller's promise.
        unsafe { self.0.get().swap(other) };
    }
}

impl<T: Element, S: Shape> fmt::Debug for Previous<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Previous")
            .field("shape", &self.shape())
            .finish_non_exhaustive()
    }
}

impl<T, S> Sealed for Previous<T, S> {}

impl<T: Element, S: Shape> Table for Previous<T, S> {
    type Item = T;
    type Shape = S;

    fn lend(&self) -> Held<'_, T, S> {
        self.held()
    }
}

impl<'a, T: Element, S: Shape> Skeleton for &'a Previous<T, S> {
    type Item = T;
    type Shape = S;
    type Source = Load<T, Held<'a, T, S>, ()>;

    fn into_source(self, _: Setup<'_>) -> Result<Self::Source> {
        Ok(Load::new(self.held(), ()))
    }
}

thread_local! {
    /// A storage, and the memory that this thread binds in place of the storage's own.
    static REDIRECT: Cell<(*const Storage, *const u8)> = const { Cell::new((std::ptr::null(), std::ptr::null())) };
}

/// Calls `bind`. Meanwhile the `Previous` that has this `storage` is read from `items` instead.
/// Threads that are at different steps of a time tile share one chain in this way.
pub(super) fn with_redirect<T, R>(
    storage: &Storage,
    items: *const T,
    bind: impl FnOnce() -> R,
) -> R {
    struct End;
    impl Drop for End {
        fn drop(&mut self) {
            REDIRECT.set((std::ptr::null(), std::ptr::null()));
        }
    }
    let _end = End;
    REDIRECT.set((storage, items.cast()));
    bind()
}

impl<T: Element, S: Shape> Holder for Held<'_, T, S> {
    fn storage(&self) -> &Storage {
        self.get().storage()
    }

    fn address<U>(&self) -> *const U {
        match (self.storage(), REDIRECT.get()) {
            (own, (storage, items)) if std::ptr::eq(own, storage) => items.cast(),
            (own, _) => own.host(),
        }
    }
}
