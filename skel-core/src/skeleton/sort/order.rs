//! The orders that a sort can have.

use std::cmp::Ordering;

use skel_kernel::{Element, Kernel, Sortable, kernel};
use skel_runtime::Result;
use skel_runtime::plan::{Mode, Runner};
use skel_runtime::storage::Storage;

use super::on_device::Progress;
use super::radix::Radix;
use super::{merge, on_device, partition};

/// A way to order `T`s.
pub trait Order<T: Element>: Sync {
    /// Whether it is certain to be a total order.
    const IS_TOTAL: bool;

    /// Whether the first item must come before the second.
    fn precedes(&self) -> impl Kernel<(T, T), Output = bool>;

    /// Sorts one storage into another, if the order and the backend have a way that is quicker than merging.
    fn sort_by_radix(&self, items: [&Storage; 2], runner: Runner<'_>) -> Result<Progress>;

    /// Sorts on this thread.
    ///
    /// # Safety
    /// The captures are current, the CPU supports the mode, and `spare` has space for the items.
    unsafe fn sort_here(&self, items: &mut [T], spare: *mut T, mode: Mode);
}

#[derive(Clone, Copy)]
pub struct ByComparison<K>(pub(crate) K);

impl<T: Element, K: Kernel<(T, T), Output = Ordering>> Order<T> for ByComparison<K> {
    const IS_TOTAL: bool = false;

    fn precedes(&self) -> impl Kernel<(T, T), Output = bool> {
        let compare = &self.0;
        kernel!(move |a: T, b: T| compare(a, b).is_lt())
    }

    fn sort_by_radix(&self, _: [&Storage; 2], _: Runner<'_>) -> Result<Progress> {
        Ok(Progress::Refused)
    }

    unsafe fn sort_here(&self, items: &mut [T], spare: *mut T, mode: Mode) {
        // SAFETY: the caller's promise is passed on.
        unsafe { merge::sort(&self.precedes(), items, spare, mode) }
    }
}

#[derive(Clone, Copy)]
pub struct ByKey<K> {
    key: K,
    /// All keys agree from this bit on.
    bits: usize,
}

impl<K> ByKey<K> {
    pub(crate) fn new(key: K) -> Self {
        Self::within(key, usize::MAX)
    }

    pub(crate) fn within(key: K, bits: usize) -> Self {
        Self { key, bits }
    }

    fn radix<T: Element>(
        &self,
    ) -> Radix<T, impl Kernel<(T, usize), Output = u64>, impl Kernel<(T, T), Output = bool>>
    where
        K: Kernel<T, Output: Sortable>,
    {
        let (key, bits) = (&self.key, K::Output::skel_bits());
        let bits = kernel!(move |item: T, from: usize| bits(key(item), from));
        Radix::new(bits, self.precedes(), self.bits.min(K::Output::SKEL_BITS))
    }
}

fn is_less<T: Sortable>() -> impl Kernel<(T, T), Output = bool> {
    let bits = T::skel_bits();
    kernel!(move |a: T, b: T| {
        let mut from = (T::SKEL_BITS - 1) / 64 * 64;
        while from > 0 && bits(a, from) == bits(b, from) {
            from -= 64;
        }
        bits(a, from) < bits(b, from)
    })
}

impl<T: Element, K: Kernel<T, Output: Sortable>> Order<T> for ByKey<K> {
    const IS_TOTAL: bool = true;

    fn precedes(&self) -> impl Kernel<(T, T), Output = bool> {
        let (key, is_less) = (&self.key, is_less::<K::Output>());
        kernel!(move |a: T, b: T| is_less(key(a), key(b)))
    }

    fn sort_by_radix(&self, items: [&Storage; 2], runner: Runner<'_>) -> Result<Progress> {
        match runner.own_threads() {
            Some(threads) => {
                partition::sort(&self.radix(), items, threads, runner).map(|()| Progress::Done)
            }
            None => on_device::sort(&self.radix(), items, runner),
        }
    }

    unsafe fn sort_here(&self, items: &mut [T], spare: *mut T, mode: Mode) {
        let radix = self.radix();
        // SAFETY: the caller's promise is passed on.
        unsafe { radix.sort(items, spare, radix.width, mode) }
    }
}

/// Each item is its own key.
#[derive(Clone, Copy)]
pub struct Itself;

fn by_itself<T: Sortable>() -> impl Order<T> {
    ByKey::new(kernel!(|item: T| item))
}

impl<T: Sortable> Order<T> for Itself {
    const IS_TOTAL: bool = true;

    fn precedes(&self) -> impl Kernel<(T, T), Output = bool> {
        is_less()
    }

    fn sort_by_radix(&self, items: [&Storage; 2], runner: Runner<'_>) -> Result<Progress> {
        by_itself::<T>().sort_by_radix(items, runner)
    }

    unsafe fn sort_here(&self, items: &mut [T], spare: *mut T, mode: Mode) {
        // SAFETY: the caller's promise is passed on.
        unsafe { by_itself().sort_here(items, spare, mode) }
    }
}
