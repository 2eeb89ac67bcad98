//! The standard traits of containers.

use std::fmt;
use std::ops::{Index, IndexMut};

use skel_kernel::{Element, Shape, storage};
use skel_runtime::storage::Extent;

use super::{Container, Vector, expect};

impl<T: Element> From<Vec<T>> for Vector<T> {
    fn from(items: Vec<T>) -> Self {
        let extent = Extent::column(items.len());
        Self::new(storage::from_vec(items, extent))
    }
}

impl<T: Element, const N: usize> From<[T; N]> for Vector<T> {
    fn from(items: [T; N]) -> Self {
        Vec::from(items).into()
    }
}

/// Copies the items. [`view`](crate::view::view) does not.
impl<T: Element> From<&[T]> for Vector<T> {
    fn from(items: &[T]) -> Self {
        items.to_vec().into()
    }
}

impl<T: Element> FromIterator<T> for Vector<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

/// A container with no items.
impl<T: Element> Vector<T> {
    /// The items, which are first brought to the host.
    ///
    /// # Panics
    /// If the items are lost. [`as_slice`](Self::as_slice) gives an error instead.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let v = Vector::from([1, 2, 3]);
    /// assert_eq!(v.iter().last(), Some(&3));
    /// ```
    #[track_caller]
    #[inline]
    pub fn iter(&self) -> std::slice::Iter<'_, T> {
        expect(self.as_slice()).iter()
    }
}

impl<'a, T: Element> IntoIterator for &'a Vector<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    #[track_caller]
    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: Element, S: Shape> Default for Container<T, S> {
    fn default() -> Self {
        Self::new(storage::vacant::<T>(expect(Extent::of(S::EMPTY))))
    }
}

/// Copies the items on the host. If that fails, reading the copy gives the error.
/// `collect` makes a copy that stays on the device.
impl<T: Element, S: Shape> Clone for Container<T, S> {
    #[track_caller]
    fn clone(&self) -> Self {
        let extent = self.storage.extent();
        Self::new(match self.to_vec() {
            Ok(items) => storage::from_vec(items, extent),
            Err(error) => storage::lost::<T>(extent, error),
        })
    }
}

/// Compares the shapes, and the items on the host. Panics where `as_slice` gives an error.
impl<T: Element + PartialEq, S: Shape> PartialEq for Container<T, S> {
    #[track_caller]
    fn eq(&self, other: &Self) -> bool {
        self.shape() == other.shape() && expect(self.as_slice()) == expect(other.as_slice())
    }
}

impl<T: Element + Eq, S: Shape> Eq for Container<T, S> {}

impl<T: Element, S: Shape> Container<T, S> {
    #[track_caller]
    #[inline]
    fn number(&self, index: S) -> usize {
        let ([a, b, c], lens) = (index.axes(), self.storage.extent().axes());
        assert!(
            a < lens[0] && (S::RANK < 2 || b < lens[1]) && (S::RANK < 3 || c < lens[2]),
            "index {index:?} is out of bounds for the shape {:?}",
            self.shape()
        );
        match S::RANK {
            1 => a,
            2 => a * lens[1] + b,
            _ => (a * lens[1] + b) * lens[2] + c,
        }
    }
}

/// Panics if the index is out of bounds, or where `as_slice` gives an error.
impl<T: Element, S: Shape> Index<S> for Container<T, S> {
    type Output = T;

    #[track_caller]
    fn index(&self, index: S) -> &T {
        &expect(self.as_slice())[self.number(index)]
    }
}

/// Panics if the index is out of bounds, or where `as_mut_slice` gives an error.
impl<T: Element, S: Shape> IndexMut<S> for Container<T, S> {
    #[track_caller]
    fn index_mut(&mut self, index: S) -> &mut T {
        let number = self.number(index);
        &mut expect(self.as_mut_slice())[number]
    }
}

/// Reads the items on the host.
impl<T: Element + fmt::Debug, S: Shape> fmt::Debug for Container<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct(["Vector", "Matrix", "Tensor"][S::RANK - 1]);
        fields.field("shape", &self.shape());
        match self.as_slice() {
            Ok(items) => fields.field("items", &items),
            Err(error) => fields.field("error", &error),
        }
        .finish()
    }
}
