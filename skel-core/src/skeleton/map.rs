//! Map.

use std::fmt;
use std::ops::Range;

use skel_kernel::kernel::Made;
use skel_kernel::lanes::{Gang, Lanes};
use skel_kernel::{Element, Kernel};
use skel_runtime::Result;
use skel_runtime::op::{Footprint, NodeId, Operands};
use skel_runtime::plan::{Mode, Runner};
use skel_runtime::storage::{Extent, Storage};

use super::Skeleton;
use super::filter::Composed;
use crate::chain::{Describe, Evaluate, Setup, Source, TypedOperands, store};
use crate::layout::Layout;
use crate::sealed::Sealed;

/// The skeleton that [`Skeleton::map`] builds.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy)]
pub struct Map<S, K> {
    input: S,
    kernel: K,
}

impl<S, K> Map<S, K> {
    pub(crate) fn new(input: S, kernel: K) -> Self {
        Self { input, kernel }
    }

    pub(crate) fn kernel(&self) -> &K {
        &self.kernel
    }

    pub(crate) fn input(&self) -> &S {
        &self.input
    }
}

impl<S: fmt::Debug, K> fmt::Debug for Map<S, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Map")
            .field("input", &self.input)
            .finish_non_exhaustive()
    }
}

impl<S, K> Sealed for Map<S, K> {}

impl<S: Skeleton, K: Kernel<S::Item>> Skeleton for Map<S, K> {
    type Item = K::Output;
    type Shape = S::Shape;
    type Source = Map<S::Source, K>;

    fn into_source(self, setup: Setup<'_>) -> Result<Self::Source> {
        Ok(Map::new(self.input.into_source(setup)?, self.kernel))
    }

    const IS_FILTERED: bool = S::IS_FILTERED;

    fn map_or<F: Kernel<K::Output>>(
        self,
        default: F::Output,
        then: F,
    ) -> impl Skeleton<Item = F::Output> {
        let first = self.kernel;
        self.input.map_or(default, Made(Composed { first, then }))
    }
}

/// Generate and MapArray become a Map too, over indices and over items with a table.
impl<S: Source, K: Kernel<S::Item>> Source for Map<S, K> {
    fn extent(&self) -> Extent {
        self.input.extent()
    }

    fn earlier(&self, runner: Runner<'_>) -> Result<()> {
        self.input.earlier(runner)
    }

    fn grain(&self) -> usize {
        self.input.grain()
    }

    fn layout(&self) -> Option<Layout> {
        None
    }

    fn store(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        store(self, &output, runner)
    }
}

impl<S: Source, K: Kernel<S::Item>> Describe for Map<S, K> {
    #[inline(always)]
    fn describe(&self, wanted: Footprint, operands: &mut Operands<'_>) -> NodeId {
        let input = self.input.describe(wanted, operands);
        let kernel = operands.kernel(&self.kernel);
        operands.apply(input, kernel, <K::Output as Element>::TYPE)
    }
}

impl<S: Source, K: Kernel<S::Item>> Evaluate for Map<S, K> {
    type Item = K::Output;
    type Bound = (S::Bound, K::Env);
    const STORED: bool = false;
    const HAS_EDGES: bool = S::HAS_EDGES;
    const HAS_COLUMNS: bool = S::HAS_COLUMNS;
    const NUMBER_AT: Option<usize> = None;

    #[inline(always)]
    fn address(&self) -> Option<*const Self::Item> {
        None
    }

    #[inline(always)]
    unsafe fn bind(&self, mode: Mode) -> Self::Bound {
        // SAFETY: the caller's promise is passed on.
        unsafe { (self.input.bind(mode), self.kernel.bind()) }
    }

    #[inline(always)]
    fn expect(&self, (input, _): &Self::Bound, items: Range<usize>) {
        self.input.expect(input, items);
    }

    #[inline(always)]
    unsafe fn one<const INTERIOR: bool>(
        &self,
        (input, env): &Self::Bound,
        item: usize,
    ) -> Self::Item {
        // SAFETY: the caller's promise is passed on.
        self.kernel
            .one(env, unsafe { self.input.one::<INTERIOR>(input, item) })
    }

    #[inline(always)]
    fn interior_until(&self, (input, _): &Self::Bound, start: usize) -> usize {
        self.input.interior_until(input, start)
    }

    #[inline(always)]
    unsafe fn lanes<const INTERIOR: bool>(
        &self,
        (input, env): &Self::Bound,
        gang: Gang,
    ) -> Lanes<Self::Item> {
        // SAFETY: the caller's promise is passed on.
        unsafe {
            self.kernel
                .lanes(env, &mut self.input.lanes::<INTERIOR>(input, gang))
        }
    }

    #[inline(always)]
    unsafe fn columns(
        &self,
        (input, env): &Self::Bound,
        rows: Gang,
    ) -> Option<impl Fn(usize) -> Lanes<Self::Item>> {
        // SAFETY: the caller's promise is passed on.
        unsafe {
            let column = self.input.columns(input, rows)?;
            Some(
                #[inline(always)]
                move |col| self.kernel.lanes(env, &mut column(col)),
            )
        }
    }
}
