//! Map.

use std::fmt;

use super::{Skeleton, Source, Staging, Tile};
use crate::container::Extent;
use crate::lanes::{Group, Lanes};
use crate::plan::{Footprint, Mode, Node, Runner, Visit};
use crate::sealed::Sealed;
use crate::{Kernel, Result};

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

    fn stage(self, staging: Staging<'_>) -> Result<Self::Source> {
        Ok(Map::new(self.input.stage(staging)?, self.kernel))
    }
}

/// Generate and MapArray are staged as a Map too, over indices and over items with a table.
impl<S: Source, K: Kernel<S::Item>> Source for Map<S, K> {
    type Item = K::Output;
    type Bound = (S::Bound, K::Env);
    const HAS_COLUMNS: bool = S::HAS_COLUMNS;
    const HAS_EDGES: bool = S::HAS_EDGES;

    fn extent(&self) -> Extent {
        self.input.extent()
    }

    fn earlier(&self, runner: Runner<'_>) -> Result<()> {
        self.input.earlier(runner)
    }

    fn grain(&self) -> usize {
        self.input.grain()
    }

    fn operands(&self, wanted: Footprint, visit: Visit<'_>) {
        self.input.operands(wanted, visit);
        self.kernel.operands(visit);
    }

    fn tile(&self) -> Option<Tile> {
        self.input.tile()
    }

    fn describe(&self) -> Node {
        Node::Apply(Box::new(self.input.describe()), self.kernel.function())
    }

    #[inline(always)]
    unsafe fn bind(&self, mode: Mode) -> Self::Bound {
        // SAFETY: the caller's promise is passed on.
        unsafe { (self.input.bind(mode), self.kernel.bind()) }
    }

    #[inline(always)]
    unsafe fn one(&self, (input, env): &Self::Bound, item: usize) -> K::Output {
        // SAFETY: the caller's promise is passed on.
        self.kernel.one(env, unsafe { self.input.one(input, item) })
    }

    #[inline(always)]
    unsafe fn group(&self, (input, env): &Self::Bound, group: Group) -> Lanes<K::Output> {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.kernel.group(env, &mut self.input.group(input, group)) }
    }

    #[inline(always)]
    fn clear_until(&self, (input, _): &Self::Bound, start: usize) -> usize {
        self.input.clear_until(input, start)
    }

    #[inline(always)]
    unsafe fn group_if<const CLEAR: bool>(
        &self,
        (input, env): &Self::Bound,
        group: Group,
    ) -> Lanes<K::Output> {
        // SAFETY: the caller's promise is passed on.
        unsafe {
            self.kernel
                .group(env, &mut self.input.group_if::<CLEAR>(input, group))
        }
    }

    #[inline(always)]
    unsafe fn choose_rows(&self, (input, _): &mut Self::Bound, rows: Group) {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.input.choose_rows(input, rows) }
    }

    #[inline(always)]
    unsafe fn column(&self, (input, env): &Self::Bound, col: usize) -> Lanes<K::Output> {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.kernel.group(env, &mut self.input.column(input, col)) }
    }
}
