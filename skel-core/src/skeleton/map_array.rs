//! MapArray.

use std::fmt;

use super::{Map, Skeleton, Source, Staging, Tile};
use crate::container::{Extent, Held};
use crate::kernel::Value;
use crate::lanes::{Group, Lanes};
use crate::plan::{Footprint, Mode, Node, Operand, Runner, Visit};
use crate::sealed::Sealed;
use crate::{Container, Element, Kernel, Result, Shape};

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

    fn stage(self, staging: Staging<'_>) -> Result<Self::Source> {
        Ok(Map::new(
            WithTable(self.input.stage(staging)?, self.table.lend()),
            self.kernel,
        ))
    }
}

/// Each item, paired with the whole table.
pub struct WithTable<'a, S, T, D>(S, Held<'a, T, D>);

impl<S: Source, T: Element, D: Shape> Source for WithTable<'_, S, T, D> {
    type Item = (S::Item, D::Table<T>);
    type Bound = (S::Bound, D::Table<T>);

    fn extent(&self) -> Extent {
        self.0.extent()
    }

    fn earlier(&self, runner: Runner<'_>) -> Result<()> {
        self.0.earlier(runner)
    }

    fn grain(&self) -> usize {
        self.0.grain()
    }

    fn operands(&self, wanted: Footprint, visit: Visit<'_>) {
        self.0.operands(wanted, visit);
        visit(Operand::Table(self.1.get().storage()));
    }

    fn tile(&self) -> Option<Tile> {
        self.0.tile()
    }

    fn describe(&self) -> Node {
        Node::WithTable(Box::new(self.0.describe()), <D::Table<T>>::KIND)
    }

    #[inline(always)]
    unsafe fn bind(&self, mode: Mode) -> Self::Bound {
        // SAFETY: the caller has made the input and the table current.
        unsafe { (self.0.bind(mode), self.1.get().table()) }
    }

    #[inline(always)]
    unsafe fn one(&self, (input, table): &Self::Bound, item: usize) -> Self::Item {
        // SAFETY: the caller's promise is passed on.
        (unsafe { self.0.one(input, item) }, *table)
    }

    #[inline(always)]
    unsafe fn group(&self, (input, table): &Self::Bound, group: Group) -> Lanes<Self::Item> {
        // SAFETY: the caller's promise is passed on.
        unsafe {
            Lanes::zip(
                self.0.group(input, group),
                Lanes::handle(table.skel_share()),
            )
        }
    }
}
