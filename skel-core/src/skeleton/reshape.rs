//! Reshape.

use super::{Skeleton, Source, Staging};
use crate::container::{Extent, Storage};
use crate::lanes::{Group, Lanes};
use crate::plan::{Footprint, Mode, Node, Runner, Visit};
use crate::sealed::Sealed;
use crate::{Element, Result, Shape};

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

    fn stage(self, staging: Staging<'_>) -> Result<Self::Source> {
        let input = self.input.stage(staging)?;
        let extent = Extent::holding(self.shape, input.extent().items())?;
        Ok(Reshape::new(input, extent))
    }
}

/// Items go by their number, so only the extent differs.
impl<S: Source<Item: Element>> Source for Reshape<S, Extent> {
    type Item = S::Item;
    type Bound = S::Bound;
    const STORED: bool = S::STORED;

    fn extent(&self) -> Extent {
        self.shape
    }

    #[inline(always)]
    fn address(&self) -> *const S::Item {
        self.input.address()
    }

    fn earlier(&self, runner: Runner<'_>) -> Result<()> {
        self.input.earlier(runner)
    }

    fn grain(&self) -> usize {
        self.input.grain()
    }

    fn operands(&self, wanted: Footprint, visit: Visit<'_>) {
        self.input.operands(wanted, visit);
    }

    fn describe(&self) -> Node {
        self.input.describe()
    }

    #[inline(always)]
    unsafe fn bind(&self, mode: Mode) -> S::Bound {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.input.bind(mode) }
    }

    #[inline(always)]
    unsafe fn one(&self, bound: &S::Bound, item: usize) -> S::Item {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.input.one(bound, item) }
    }

    #[inline(always)]
    unsafe fn group(&self, bound: &S::Bound, group: Group) -> Lanes<S::Item> {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.input.group(bound, group) }
    }

    fn store(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        self.input.store(output, runner)
    }
}
