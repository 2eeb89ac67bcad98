//! Reshape.

use std::ops::Range;

use skel_kernel::lanes::{Gang, Lanes};
use skel_kernel::{Element, Shape};
use skel_runtime::Result;
use skel_runtime::op::{Footprint, NodeId, Operands};
use skel_runtime::plan::{Mode, Runner};
use skel_runtime::storage::{Extent, Storage};

use super::Skeleton;
use crate::chain::{Describe, Evaluate, Setup, Source, no_columns};
use crate::layout::Layout;
use crate::sealed::Sealed;

/// The skeleton that [`Skeleton::reshape`] builds.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy, Debug)]
pub struct Reshape<S, D> {
    input: S,
    shape: D,
}

impl<S, D> Reshape<S, D> {
    pub(crate) fn new(input: S, shape: D) -> Self {
        Self { input, shape }
    }
}

impl<S, D> Sealed for Reshape<S, D> {}

impl<S: Skeleton, D: Shape> Skeleton for Reshape<S, D> {
    type Item = S::Item;
    type Shape = D;
    type Source = Reshape<S::Source, Extent>;

    fn into_source(self, setup: Setup<'_>) -> Result<Self::Source> {
        let input = self.input.into_source(setup)?;
        let extent = Extent::holding(self.shape, input.extent().items())?;
        Ok(Reshape::new(input, extent))
    }
}

/// An item is found by its number, which a reshape keeps, so only the extent differs.
impl<S: Source<Item: Element>> Source for Reshape<S, Extent> {
    fn extent(&self) -> Extent {
        self.shape
    }

    fn earlier(&self, runner: Runner<'_>) -> Result<()> {
        self.input.earlier(runner)
    }

    fn grain(&self) -> usize {
        self.input.grain()
    }

    fn layout(&self) -> Option<Layout> {
        self.input.layout()?.reshaped(self.shape)
    }

    fn store(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        self.input.store(output, runner)
    }
}

impl<S: Source<Item: Element>> Describe for Reshape<S, Extent> {
    fn describe(&self, wanted: Footprint, operands: &mut Operands<'_>) -> NodeId {
        self.input.describe(wanted, operands)
    }
}

impl<S: Source<Item: Element>> Evaluate for Reshape<S, Extent> {
    type Item = S::Item;
    type Bound = S::Bound;
    const STORED: bool = S::STORED;
    const HAS_EDGES: bool = S::HAS_EDGES;
    const HAS_COLUMNS: bool = false;
    const NUMBER_AT: Option<usize> = S::NUMBER_AT;

    #[inline(always)]
    fn address(&self) -> Option<*const Self::Item> {
        self.input.address()
    }

    #[inline(always)]
    unsafe fn bind(&self, mode: Mode) -> Self::Bound {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.input.bind(mode) }
    }

    #[inline(always)]
    fn expect(&self, bound: &Self::Bound, items: Range<usize>) {
        self.input.expect(bound, items);
    }

    #[inline(always)]
    unsafe fn one<const INTERIOR: bool>(&self, bound: &Self::Bound, item: usize) -> Self::Item {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.input.one::<INTERIOR>(bound, item) }
    }

    #[inline(always)]
    fn interior_until(&self, bound: &Self::Bound, start: usize) -> usize {
        self.input.interior_until(bound, start)
    }

    #[inline(always)]
    unsafe fn lanes<const INTERIOR: bool>(
        &self,
        bound: &Self::Bound,
        gang: Gang,
    ) -> Lanes<Self::Item> {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.input.lanes::<INTERIOR>(bound, gang) }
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
