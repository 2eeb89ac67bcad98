//! Generate.

use std::fmt;
use std::ops::Range;

use skel_kernel::lanes::{Gang, Lanes};
use skel_kernel::{Cursor, Element, Kernel, Shape, kernel};
use skel_runtime::Result;
use skel_runtime::op::{Footprint, NodeId, Operands};
use skel_runtime::plan::{Mode, Runner};
use skel_runtime::storage::{Extent, Storage};

use super::{Map, Skeleton};
use crate::chain::{Describe, Evaluate, Setup, Source, TypedOperands, no_columns, store};
use crate::layout::Layout;
use crate::sealed::Sealed;

/// The skeleton that [`generate`] builds.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy)]
pub struct Generate<S, K> {
    shape: S,
    kernel: K,
}

/// Computes each item of `shape` from its index: a `usize` for a length, a row
/// and a column for `(rows, columns)`, and a layer before those for a tensor.
///
/// ```
/// use skel::prelude::*;
///
/// let identity = generate((2, 2), kernel!(|row: usize, col: usize| (row == col) as u8));
/// assert_eq!(identity.collect()?.as_slice()?, [1, 0, 0, 1]);
/// # Ok::<(), skel::Error>(())
/// ```
pub fn generate<S: Shape, K: Kernel<S>>(shape: S, kernel: K) -> Generate<S, K> {
    Generate { shape, kernel }
}

impl<S: fmt::Debug, K> fmt::Debug for Generate<S, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Generate")
            .field("shape", &self.shape)
            .finish_non_exhaustive()
    }
}

impl<S, K> Sealed for Generate<S, K> {}

impl<S: Shape, K: Kernel<S>> Skeleton for Generate<S, K> {
    type Item = K::Output;
    type Shape = S;
    type Source = Map<Indices<S>, K>;

    fn into_source(self, _: Setup<'_>) -> Result<Self::Source> {
        Ok(Map::new(Indices::of(Extent::of(self.shape)?), self.kernel))
    }
}

/// A chain of `len` items that all are `value`.
pub(crate) fn repeat<T: Element>(len: usize, value: T) -> impl Source<Item = T> {
    Map::new(
        Indices::<usize>::of(Extent::column(len)),
        kernel!(move |_item: usize| value),
    )
}

/// Overwrites a storage of `T`s.
pub(crate) fn fill<T: Element>(output: &Storage, value: T, runner: Runner<'_>) -> Result<()> {
    repeat(output.all().len(), value).store(output, runner)
}

/// The indices of a shape.
pub struct Indices<S>(S, Extent);

impl<S: Shape> Indices<S> {
    pub(super) fn of(extent: Extent) -> Self {
        Self(extent.shape(), extent)
    }
}

impl<S: Shape> Source for Indices<S> {
    fn extent(&self) -> Extent {
        self.1
    }

    fn earlier(&self, _: Runner<'_>) -> Result<()> {
        Ok(())
    }

    fn grain(&self) -> usize {
        1
    }

    fn layout(&self) -> Option<Layout> {
        None
    }

    fn store(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        store(self, &output, runner)
    }
}

impl<S: Shape> Describe for Indices<S> {
    fn describe(&self, _: Footprint, operands: &mut Operands<'_>) -> NodeId {
        operands.indices(&self.0)
    }
}

impl<S: Shape> Evaluate for Indices<S> {
    type Item = S;
    type Bound = [Cursor; 2];
    const STORED: bool = false;
    const HAS_EDGES: bool = false;
    const HAS_COLUMNS: bool = false;
    const NUMBER_AT: Option<usize> = if S::RANK == 1 { Some(0) } else { None };

    #[inline(always)]
    fn address(&self) -> Option<*const Self::Item> {
        None
    }

    #[inline(always)]
    unsafe fn bind(&self, _: Mode) -> Self::Bound {
        self.0.cursors()
    }

    #[inline(always)]
    fn expect(&self, _: &Self::Bound, _: Range<usize>) {}

    #[inline(always)]
    unsafe fn one<const INTERIOR: bool>(&self, cursors: &Self::Bound, item: usize) -> Self::Item {
        S::index(cursors, item)
    }

    #[inline(always)]
    fn interior_until(&self, _: &Self::Bound, _: usize) -> usize {
        usize::MAX
    }

    #[inline(always)]
    unsafe fn lanes<const INTERIOR: bool>(
        &self,
        cursors: &Self::Bound,
        gang: Gang,
    ) -> Lanes<Self::Item> {
        // SAFETY: the contract of lane code is passed on.
        unsafe { S::indices(cursors, gang) }
    }

    #[inline(always)]
    unsafe fn columns(
        &self,
        _: &Self::Bound,
        _: Gang,
    ) -> Option<impl Fn(usize) -> Lanes<Self::Item>> {
        no_columns()
    }
}
