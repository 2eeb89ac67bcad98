//! Generate.

use std::fmt;

use super::{Map, Skeleton, Source, Staging};
use crate::container::{Cursor, Extent};
use crate::lanes::{Group, Lanes};
use crate::plan::{Footprint, Mode, Node, Operand, Visit};
use crate::sealed::Sealed;
use crate::{Kernel, Result, Shape};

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

    fn stage(self, _: Staging<'_>) -> Result<Self::Source> {
        Ok(Map::new(Indices::of(Extent::of(self.shape)?), self.kernel))
    }
}

/// The indices of a shape.
pub struct Indices<S>(S, Extent);

impl<S: Shape> Indices<S> {
    pub(super) fn of(extent: Extent) -> Self {
        Self(extent.shape(), extent)
    }
}

impl<S: Shape> Source for Indices<S> {
    type Item = S;
    type Bound = [Cursor; 2];

    fn extent(&self) -> Extent {
        self.1
    }

    fn operands(&self, _: Footprint, visit: Visit<'_>) {
        visit(Operand::value(&self.0));
    }

    fn describe(&self) -> Node {
        Node::Index
    }

    #[inline(always)]
    unsafe fn bind(&self, _: Mode) -> Self::Bound {
        self.0.cursors()
    }

    #[inline(always)]
    unsafe fn one(&self, cursors: &Self::Bound, item: usize) -> S {
        S::index(cursors, item)
    }

    #[inline(always)]
    unsafe fn group(&self, cursors: &Self::Bound, group: Group) -> Lanes<S> {
        // SAFETY: the contract of lane code is passed on.
        unsafe { S::indices(cursors, group) }
    }
}
