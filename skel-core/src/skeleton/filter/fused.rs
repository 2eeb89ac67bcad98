//! The steps of a filtered chain, as one kernel. Each passes its item on to the kernel `then`.

use skel_kernel::kernel::{Nested, Part, Recipe};
use skel_kernel::{Element, Kernel, kernel};

/// The step of a `map`.
pub(in crate::skeleton) struct Composed<K, F> {
    pub(in crate::skeleton) first: K,
    pub(in crate::skeleton) then: F,
}

// SAFETY: the kernel captures only parts.
unsafe impl<T: Element, K: Kernel<T>, F: Kernel<K::Output>> Recipe<T> for Composed<K, F> {
    type Output = F::Output;
    type Env = (Nested<K, T>, Nested<F, K::Output>);

    #[inline(always)]
    fn kernel(&self) -> impl Kernel<T, Output = F::Output, Env = Self::Env> {
        let (first, then) = (Part(&self.first), Part(&self.then));
        kernel!(move |item: T| then(first(item)))
    }
}

/// The step of a `filter`.
pub(super) struct Guarded<K, F, U> {
    pub(super) keeps: K,
    pub(super) then: F,
    pub(super) default: U,
}

// SAFETY: the kernel captures only parts, and an element, whose view is a copy.
unsafe impl<T: Element, U: Element, K, F> Recipe<T> for Guarded<K, F, U>
where
    K: Kernel<T, Output = bool>,
    F: Kernel<T, Output = U>,
{
    type Output = U;
    type Env = (Nested<K, T>, Nested<F, T>, U);

    #[inline(always)]
    fn kernel(&self) -> impl Kernel<T, Output = U, Env = Self::Env> {
        let (keeps, then) = (Part(&self.keeps), Part(&self.then));
        kernel!(move |item: T| if keeps(item) {
            then(item)
        } else {
            self.default
        })
    }
}

/// The step of a `filter_map`, after that of its kernel.
pub(super) struct Unwrapping<F, U> {
    pub(super) then: F,
    pub(super) default: U,
}

// SAFETY: as for `Guarded`.
unsafe impl<T: Element, U: Element, F: Kernel<T, Output = U>> Recipe<Option<T>>
    for Unwrapping<F, U>
{
    type Output = U;
    type Env = (Nested<F, T>, U);

    #[inline(always)]
    fn kernel(&self) -> impl Kernel<Option<T>, Output = U, Env = Self::Env> {
        let then = Part(&self.then);
        kernel!(move |item: Option<T>| match item {
            Some(item) => then(item),
            None => self.default,
        })
    }
}
