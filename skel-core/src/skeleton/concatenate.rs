//! One vector's items after another's.

use std::ops::Range;

use skel_kernel::Element;
use skel_kernel::lanes::{Gang, Lanes};
use skel_runtime::op::{Footprint, Geometry, Node, NodeId, Operands};
use skel_runtime::plan::{Mode, Runner};
use skel_runtime::storage::{Extent, Storage};
use skel_runtime::{Error, ErrorKind, Result};

use super::Skeleton;
use crate::chain::{
    Describe, Evaluate, Setup, Source, TypedOperands, any_gang, no_columns, one_by_one, store,
};
use crate::layout::Layout;
use crate::sealed::Sealed;

/// The skeleton that [`Skeleton::chain`] builds.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy, Debug)]
pub struct Chain<A, B> {
    pub(super) first: A,
    pub(super) second: B,
}

impl<A, B> Sealed for Chain<A, B> {}

impl<A, B> Skeleton for Chain<A, B>
where
    A: Skeleton<Shape = usize>,
    B: Skeleton<Item = A::Item, Shape = usize>,
{
    type Item = A::Item;
    type Shape = usize;
    type Source = Concatenation<A::Source, B::Source>;

    fn into_source(self, setup: Setup<'_>) -> Result<Self::Source> {
        let (first, second) = (
            self.first.into_source(setup)?,
            self.second.into_source(setup)?,
        );
        let (middle, more) = (first.extent().items(), second.extent().items());
        let len = middle.checked_add(more).ok_or_else(|| {
            Error::new(
                ErrorKind::Shape,
                format!("a `usize` cannot count a chain of {middle} and {more} items"),
            )
        })?;
        Ok(Concatenation {
            first,
            second,
            middle,
            extent: Extent::of(len)?,
        })
    }
}

pub struct Concatenation<A, B> {
    first: A,
    second: B,
    /// The length of `first`.
    middle: usize,
    extent: Extent,
}

impl<T: Element, A: Source<Item = T>, B: Source<Item = T>> Source for Concatenation<A, B> {
    fn extent(&self) -> Extent {
        self.extent
    }

    fn earlier(&self, runner: Runner<'_>) -> Result<()> {
        self.first.earlier(runner.fusing(false))?;
        self.second.earlier(runner.fusing(false))
    }

    fn grain(&self) -> usize {
        self.first.grain().max(self.second.grain())
    }

    fn layout(&self) -> Option<Layout> {
        None
    }

    fn store(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        store(self, &output, runner)
    }
}

impl<A: Describe, B: Describe> Describe for Concatenation<A, B> {
    fn describe(&self, wanted: Footprint, operands: &mut Operands<'_>) -> NodeId {
        let (Range { start, end }, middle) = (wanted.items, self.middle);
        let among =
            |items: Range<usize>| Footprint::among(if items.is_empty() { 0..0 } else { items });
        let first = self.first.describe(among(start..end.min(middle)), operands);
        let second = self.second.describe(
            among(start.saturating_sub(middle)..end.saturating_sub(middle)),
            operands,
        );
        let geometry = Geometry {
            operand: operands.value(&self.middle),
            extent: self.extent,
            rank: 1,
        };
        operands.node(&|| Node::Concatenation {
            first,
            second,
            geometry,
        })
    }
}

impl<T: Element, A: Source<Item = T>, B: Source<Item = T>> Evaluate for Concatenation<A, B> {
    type Item = T;
    type Bound = (A::Bound, B::Bound, usize);
    const STORED: bool = false;
    const HAS_EDGES: bool = false;
    const HAS_COLUMNS: bool = false;
    const NUMBER_AT: Option<usize> = None;

    #[inline(always)]
    fn address(&self) -> Option<*const T> {
        None
    }

    #[inline(always)]
    unsafe fn bind(&self, mode: Mode) -> Self::Bound {
        // SAFETY: the caller's promise is passed on.
        unsafe { (self.first.bind(mode), self.second.bind(mode), self.middle) }
    }

    #[inline(always)]
    fn expect(&self, _: &Self::Bound, _: Range<usize>) {}

    #[inline(always)]
    unsafe fn one<const INTERIOR: bool>(
        &self,
        (first, second, middle): &Self::Bound,
        item: usize,
    ) -> T {
        // SAFETY: the item is in that input's footprint.
        unsafe {
            match item.checked_sub(*middle) {
                None => self.first.one::<false>(first, item),
                Some(item) => self.second.one::<false>(second, item),
            }
        }
    }

    #[inline(always)]
    fn interior_until(&self, _: &Self::Bound, _: usize) -> usize {
        usize::MAX
    }

    #[inline(always)]
    unsafe fn lanes<const INTERIOR: bool>(
        &self,
        bound @ (first, second, middle): &Self::Bound,
        gang: Gang,
    ) -> Lanes<T> {
        // SAFETY: the items are in those inputs' footprints.
        unsafe {
            match gang.start.checked_sub(*middle) {
                Some(start) => any_gang(&self.second, second, Gang { start, ..gang }),
                None if gang.start + gang.count <= *middle => any_gang(&self.first, first, gang),
                None => one_by_one(self, bound, gang),
            }
        }
    }

    #[inline(always)]
    unsafe fn columns(&self, _: &Self::Bound, _: Gang) -> Option<impl Fn(usize) -> Lanes<T>> {
        no_columns()
    }
}
