//! MapArray.

use std::fmt;
use std::ops::Range;

use skel_kernel::kernel::Value;
use skel_kernel::lanes::{Gang, Lanes};
use skel_kernel::{Element, Kernel, Shape};
use skel_runtime::Result;
use skel_runtime::op::{Footprint, Node, NodeId, Operand, Operands};
use skel_runtime::plan::{Mode, Runner};
use skel_runtime::storage::{Extent, Storage};

use super::{Map, Skeleton};
use crate::Container;
use crate::chain::{Describe, Evaluate, Setup, Source, store};
use crate::container::Held;
use crate::layout::Layout;
use crate::sealed::Sealed;

/// What [`Skeleton::map_array`] can hand to a kernel as a whole: a container, or the
/// [`Previous`](crate::Previous) step of `iterate`.
pub trait Table: Sealed {
    /// The type of the items.
    type Item: Element;
    /// The type of the shape.
    type Shape: Shape;

    #[doc(hidden)]
    fn lend(&self) -> Held<'_, Self::Item, Self::Shape>;
}

impl<T: Element, S: Shape> Table for Container<T, S> {
    type Item = T;
    type Shape = S;

    fn lend(&self) -> Held<'_, T, S> {
        Held::new(self)
    }
}

impl<B: Table> Table for &B {
    type Item = B::Item;
    type Shape = B::Shape;

    fn lend(&self) -> Held<'_, B::Item, B::Shape> {
        B::lend(self)
    }
}

/// The skeleton that [`Skeleton::map_array`] builds.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy)]
pub struct MapArray<S, T, K> {
    input: S,
    table: T,
    kernel: K,
}

impl<S, T, K> MapArray<S, T, K> {
    pub(crate) fn new(input: S, table: T, kernel: K) -> Self {
        Self {
            input,
            table,
            kernel,
        }
    }
}

impl<S: fmt::Debug, T: fmt::Debug, K> fmt::Debug for MapArray<S, T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MapArray")
            .field("input", &self.input)
            .field("table", &self.table)
            .finish_non_exhaustive()
    }
}

impl<S, T, K> Sealed for MapArray<S, T, K> {}

impl<'a, S, B, T, D, K> Skeleton for MapArray<S, &'a B, K>
where
    S: Skeleton,
    B: Table<Item = T, Shape = D>,
    T: Element,
    D: Shape,
    K: Kernel<(S::Item, D::Table<T>)>,
{
    type Item = K::Output;
    type Shape = S::Shape;
    type Source = Map<WithTable<'a, S::Source, T, D>, K>;

    fn into_source(self, setup: Setup<'_>) -> Result<Self::Source> {
        Ok(Map::new(
            WithTable(self.input.into_source(setup)?, self.table.lend()),
            self.kernel,
        ))
    }
}

/// Each item, paired with the whole table.
pub struct WithTable<'a, S, T, D>(S, Held<'a, T, D>);

impl<S: Source<Item: Element>, T: Element, D: Shape> Source for WithTable<'_, S, T, D> {
    fn extent(&self) -> Extent {
        self.0.extent()
    }

    fn earlier(&self, runner: Runner<'_>) -> Result<()> {
        self.0.earlier(runner)
    }

    fn grain(&self) -> usize {
        self.0.grain()
    }

    fn layout(&self) -> Option<Layout> {
        None
    }

    fn store(&self, output: &Storage, runner: Runner<'_>) -> Result<()>
    where
        Self::Item: Element,
    {
        store(self, &output, runner)
    }
}

impl<S: Source<Item: Element>, T: Element, D: Shape> Describe for WithTable<'_, S, T, D> {
    fn describe(&self, wanted: Footprint, operands: &mut Operands<'_>) -> NodeId {
        let input = self.0.describe(wanted, operands);
        let table = operands.add(Operand::Table(self.1.get().storage()));
        let kind = <D::Table<T>>::KIND;
        operands.node(&|| Node::WithTable { input, table, kind })
    }
}

impl<S: Source<Item: Element>, T: Element, D: Shape> Evaluate for WithTable<'_, S, T, D> {
    type Item = (S::Item, D::Table<T>);
    type Bound = (S::Bound, D::Table<T>);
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
        // SAFETY: the caller has made the input and the table current.
        unsafe { (self.0.bind(mode), self.1.get().table()) }
    }

    #[inline(always)]
    fn expect(&self, (input, _): &Self::Bound, items: Range<usize>) {
        self.0.expect(input, items);
    }

    #[inline(always)]
    unsafe fn one<const INTERIOR: bool>(
        &self,
        (input, table): &Self::Bound,
        item: usize,
    ) -> Self::Item {
        // SAFETY: the caller's promise is passed on.
        (unsafe { self.0.one::<INTERIOR>(input, item) }, *table)
    }

    #[inline(always)]
    fn interior_until(&self, (input, _): &Self::Bound, start: usize) -> usize {
        self.0.interior_until(input, start)
    }

    #[inline(always)]
    unsafe fn lanes<const INTERIOR: bool>(
        &self,
        (input, table): &Self::Bound,
        gang: Gang,
    ) -> Lanes<Self::Item> {
        // SAFETY: the caller's promise is passed on.
        unsafe {
            Lanes::zip(
                self.0.lanes::<INTERIOR>(input, gang),
                Lanes::handle(table.skel_share()),
            )
        }
    }

    #[inline(always)]
    unsafe fn columns(
        &self,
        (input, table): &Self::Bound,
        rows: Gang,
    ) -> Option<impl Fn(usize) -> Lanes<Self::Item>> {
        // SAFETY: the caller's promise is passed on.
        unsafe {
            let column = self.0.columns(input, rows)?;
            Some(
                #[inline(always)]
                move |col| Lanes::zip(column(col), Lanes::handle(table.skel_share())),
            )
        }
    }
}
