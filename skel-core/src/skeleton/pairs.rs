//! Pairs.

use super::stored::Stored;
use super::{Skeleton, Source, Staging};
use crate::container::{Cursor, Extent};
use crate::lanes::{Group, LANES, Lanes};
use crate::plan::{Footprint, Mode, Node, Operand, Runner, Visit};
use crate::sealed::Sealed;
use crate::{Element, Result};

/// The skeleton that [`Skeleton::pairs`] builds.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy, Debug)]
pub struct Pairs<A, B> {
    rows: A,
    cols: B,
}

impl<A, B> Pairs<A, B> {
    pub(crate) fn new(rows: A, cols: B) -> Self {
        Self { rows, cols }
    }
}

impl<A, B> Sealed for Pairs<A, B> {}

impl<A: Skeleton<Shape = usize>, B: Skeleton<Shape = usize>> Skeleton for Pairs<A, B> {
    type Item = (A::Item, B::Item);
    type Shape = (usize, usize);
    type Source = Crossed<A::Source, B::Source>;

    fn stage(self, staging: Staging<'_>) -> Result<Self::Source> {
        let (rows, cols) = (self.rows.stage(staging)?, self.cols.stage(staging)?);
        Ok(Crossed {
            extent: Extent::of((rows.extent().items(), cols.extent().items()))?,
            rows: Stored::new(rows),
            cols: Stored::new(cols),
        })
    }
}

/// Each item of one stored vector with each item of another.
pub struct Crossed<A, B> {
    rows: Stored<A>,
    cols: Stored<B>,
    extent: Extent,
}

pub struct Bound<A, B> {
    rows: *const A,
    cols: *const B,
    cursor: Cursor,
    /// The items of the rows that were last chosen.
    chosen: Lanes<A>,
}

impl<A: Source<Item: Element>, B: Source<Item: Element>> Source for Crossed<A, B> {
    type Item = (A::Item, B::Item);
    type Bound = Bound<A::Item, B::Item>;
    const HAS_COLUMNS: bool = true;

    fn extent(&self) -> Extent {
        self.extent
    }

    fn earlier(&self, runner: Runner<'_>) -> Result<()> {
        self.rows.earlier(runner)?;
        self.cols.earlier(runner)
    }

    fn operands(&self, Footprint { items, .. }: Footprint, visit: Visit<'_>) {
        let width = self.extent.cols();
        let rows = items.start / width.max(1)..items.end.div_ceil(width.max(1));
        visit(Operand::value(&width));
        self.rows.operands(Footprint::among(rows), visit);
        self.cols.operands(Footprint::among(0..width), visit);
    }

    fn describe(&self) -> Node {
        let inputs = [self.rows.describe(), self.cols.describe()];
        Node::Pairs(Self::Item::TYPE, Box::new(inputs))
    }

    #[inline(always)]
    unsafe fn bind(&self, _: Mode) -> Self::Bound {
        Bound {
            rows: self.rows.address(),
            cols: self.cols.address(),
            cursor: Cursor::new(self.extent.cols()),
            chosen: Lanes::uninit(),
        }
    }

    #[inline(always)]
    unsafe fn one(&self, bound: &Self::Bound, item: usize) -> Self::Item {
        let (row, col) = bound.cursor.locate(item);
        // SAFETY: the item's row and all columns are current on the host.
        unsafe { (bound.rows.add(row).read(), bound.cols.add(col).read()) }
    }

    #[inline(always)]
    unsafe fn group(&self, bound: &Self::Bound, group: Group) -> Lanes<Self::Item> {
        let (mut row, mut col) = bound.cursor.locate(group.start);
        let width = bound.cursor.width();
        // SAFETY: the items' rows and all columns are current on the host.
        unsafe {
            if group.count == LANES && col + LANES <= width {
                let cols = Lanes::read_all(bound.cols.add(col));
                return Lanes::zip(Lanes::splat(bound.rows.add(row)), cols);
            }
            let (mut rows, mut cols) = ([bound.rows; LANES], [bound.cols; LANES]);
            for lane in 0..LANES {
                (rows[lane], cols[lane]) = (bound.rows.add(row), bound.cols.add(col));
                col += usize::from(lane + 1 < group.count);
                if col == width {
                    (row, col) = (row + 1, 0);
                }
            }
            Lanes::zip(Lanes::gather(|i| rows[i]), Lanes::gather(|i| cols[i]))
        }
    }

    #[inline(always)]
    unsafe fn choose_rows(&self, bound: &mut Self::Bound, rows: Group) {
        // SAFETY: the rows are current on the host.
        bound.chosen = unsafe { Lanes::read(bound.rows, rows) };
    }

    #[inline(always)]
    unsafe fn column(&self, bound: &Self::Bound, col: usize) -> Lanes<Self::Item> {
        // SAFETY: all columns are current on the host.
        unsafe { Lanes::zip(bound.chosen, Lanes::splat(bound.cols.add(col))) }
    }
}
