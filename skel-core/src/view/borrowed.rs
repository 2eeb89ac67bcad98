//! A slice as a skeleton.

use std::marker::PhantomData;

use skel_kernel::{Element, storage};
use skel_runtime::Result;
use skel_runtime::storage::Storage;

use crate::Skeleton;
use crate::chain::{Holder, Load, Setup};
use crate::sealed::Sealed;

/// The skeleton that [`view`] builds.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy, Debug)]
pub struct Borrowed<'a, T>(&'a [T]);

/// Makes a slice a skeleton, with no copy on the host. A device gets the items
/// anew for each terminal call, where a container would keep them there.
///
/// ```
/// use skel::prelude::*;
///
/// let samples = [1, 2, 3, 4, 5, 6];
/// assert_eq!(skel::view(&samples[..2]).sum()?, 3);
/// assert_eq!(skel::view(&samples).reshape((2, 3)).col(0).sum()?, 5);
/// # Ok::<(), skel::Error>(())
/// ```
pub fn view<T: Element>(items: &[T]) -> Borrowed<'_, T> {
    Borrowed(items)
}

impl<T> Sealed for Borrowed<'_, T> {}

impl<'a, T: Element> Skeleton for Borrowed<'a, T> {
    type Item = T;
    type Shape = usize;
    type Source = Load<T, Lent<'a>, ()>;

    fn into_source(self, _: Setup<'_>) -> Result<Self::Source> {
        // SAFETY: the storage is only read, and lives no longer than the borrow.
        let storage = unsafe { storage::borrow(self.0.as_ptr().cast_mut(), self.0.len()) };
        Ok(Load::new(Lent::new(storage), ()))
    }
}

/// Storage over a borrowed slice.
pub struct Lent<'a>(Storage, PhantomData<&'a ()>);

impl Lent<'_> {
    pub(crate) fn new(storage: Storage) -> Self {
        Self(storage, PhantomData)
    }
}

impl Holder for Lent<'_> {
    fn storage(&self) -> &Storage {
        &self.0
    }
}
