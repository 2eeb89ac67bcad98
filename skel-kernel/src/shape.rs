//! The shapes of containers and skeletons.

use std::fmt::Debug;

use crate::index::Index;
use crate::kernel::Value;
use crate::lanes::Handle;
use crate::sealed::Sealed;
use crate::window::Window;
use crate::{Edge, Edges, Element, MatrixRef, TensorRef, Window1, Window2, Window3};

/// `usize` for a vector, `(rows, columns)` for a matrix, and `(layers, rows, columns)`
/// for a tensor. An index has the same type.
pub trait Shape: Sealed + Index + Element + Eq + Debug {
    /// What a stencil's kernel takes: [`Window1`], [`Window2`] or [`Window3`].
    type Window<T: Element>: Window<T>;

    /// What a kernel sees of a whole container: a slice, a [`MatrixRef`] or a [`TensorRef`].
    type Table<T: Element>: Copy + Value<Shared = <Self::Table<T> as Handle>::Wide> + Handle;

    /// What messages call an index along each axis.
    #[doc(hidden)]
    const NAMES: &[&str];

    #[doc(hidden)]
    const EMPTY: Self;

    #[doc(hidden)]
    fn table<T: Element>(self, items: &'static [T]) -> Self::Table<T>;
}

impl Sealed for usize {}

impl Shape for usize {
    type Window<T: Element> = Window1<T>;
    type Table<T: Element> = &'static [T];
    const NAMES: &[&str] = &["item"];
    const EMPTY: Self = 0;

    #[inline(always)]
    fn table<T: Element>(self, items: &'static [T]) -> &'static [T] {
        items
    }
}

impl Sealed for (usize, usize) {}

impl Shape for (usize, usize) {
    type Window<T: Element> = Window2<T>;
    type Table<T: Element> = MatrixRef<'static, T>;
    const NAMES: &[&str] = &["row", "column"];
    const EMPTY: Self = (0, 0);

    #[inline(always)]
    fn table<T: Element>(self, items: &'static [T]) -> MatrixRef<'static, T> {
        MatrixRef::__new(items, self)
    }
}

impl Sealed for (usize, usize, usize) {}

impl Shape for (usize, usize, usize) {
    type Window<T: Element> = Window3<T>;
    type Table<T: Element> = TensorRef<'static, T>;
    const NAMES: &[&str] = &["layer", "row", "column"];
    const EMPTY: Self = (0, 0, 0);

    #[inline(always)]
    fn table<T: Element>(self, items: &'static [T]) -> TensorRef<'static, T> {
        TensorRef::__new(items, self)
    }
}

impl<T: Element, S: Shape> Edges<T, S> for Edge<T> {
    fn each(self) -> [Self; 3] {
        [self; 3]
    }
}
