//! A borrow of a container that `iterate` may replace between passes.

use std::marker::PhantomData;

use skel_kernel::{Element, Shape};

use super::Container;

/// Unlike a reference, it lets the container change while nothing that `get` gave is in use.
pub struct Held<'a, T, S>(*const Container<T, S>, PhantomData<&'a ()>);

// SAFETY: a `Held` is used as a shared reference is, and containers are `Sync`.
unsafe impl<T: Element, S: Shape> Sync for Held<'_, T, S> {}

impl<'a, T: Element, S: Shape> Held<'a, T, S> {
    pub(crate) fn new(container: &'a Container<T, S>) -> Self {
        Self(container, PhantomData)
    }

    /// # Safety
    /// The container lives for `'a`, and changes only between the passes that use this.
    pub(crate) unsafe fn changing(container: *const Container<T, S>) -> Self {
        Self(container, PhantomData)
    }

    #[inline(always)]
    pub(crate) fn get(&self) -> &Container<T, S> {
        // SAFETY: the container is alive, and does not change while the result is in use.
        unsafe { &*self.0 }
    }
}
