//! Pairs.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use skel_kernel::lanes::{Gang, LANES, Lanes, Planes, Primitive, is_light};
use skel_kernel::{Cursor, Element, storage};
use skel_runtime::Result;
use skel_runtime::op::{Footprint, Geometry, Node, NodeId, Op, Operand, Operands};
use skel_runtime::plan::{Action, Mode, Pass, Runner};
use skel_runtime::storage::{Extent, Storage};

use super::Skeleton;
use crate::chain::{Describe, Evaluate, Setup, Source, Stored, TypedOperands, store, stored_at};
use crate::layout::Layout;
use crate::sealed::Sealed;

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

    fn into_source(self, setup: Setup<'_>) -> Result<Self::Source> {
        let (rows, cols) = (self.rows.into_source(setup)?, self.cols.into_source(setup)?);
        Ok(Crossed {
            extent: Extent::of((rows.extent().items(), cols.extent().items()))?,
            planes: storage::vacant::<B::Item>(cols.extent()),
            has_planes: AtomicBool::new(false),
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
    /// A copy of the columns' items as [`Planes`], which lane code reads faster than structs.
    planes: Storage,
    has_planes: AtomicBool,
}

pub struct Bound<A, B> {
    rows: *const A,
    cols: *const B,
    planes: Option<Planes<B>>,
    cursor: Cursor,
}

impl<A: Source<Item: Element>, B: Source<Item: Element>> Crossed<A, B> {
    const HAS_STRUCTS: bool = <B::Item as Element>::Primitive::SCALAR.is_none();

    #[inline(always)]
    fn planes(&self) -> Planes<B::Item> {
        Planes {
            memory: self.planes.host(),
            len: self.extent.cols(),
        }
    }

    /// A pass for the CPU only. Its items are the columns.
    fn copy_to_planes(&self, runner: Runner<'_>) -> Result<()> {
        runner.run(&Pass {
            op: Op::on_host(self.cols.extent(), &|cols, operands| {
                operands.add(Operand::scattered(&self.planes, &cols));
                self.cols.describe(Footprint::point(cols), operands);
            }),
            grain: 4096,
            calls_per_item: 1,
            // SAFETY: the executor has made the operands ready, and these columns ours.
            action: Action::Each(&|cols, _| unsafe {
                let (planes, items) = (self.planes(), stored_at(&self.cols));
                cols.for_each(|col| planes.set(col, items.add(col)));
            }),
        })
    }
}

impl<A: Source<Item: Element>, B: Source<Item: Element>> Source for Crossed<A, B> {
    fn extent(&self) -> Extent {
        self.extent
    }

    fn earlier(&self, runner: Runner<'_>) -> Result<()> {
        self.rows.earlier(runner)?;
        self.cols.earlier(runner)?;
        let is_large = self.extent.rows().min(self.extent.cols()) >= 2 * LANES;
        let copies = Self::HAS_STRUCTS && is_large && runner.host_threads.is_some();
        self.has_planes.store(copies, Ordering::Relaxed);
        match copies {
            true => self.copy_to_planes(runner),
            false => Ok(()),
        }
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

impl<A: Source<Item: Element>, B: Source<Item: Element>> Describe for Crossed<A, B> {
    fn describe(&self, wanted: Footprint, operands: &mut Operands<'_>) -> NodeId {
        let (Range { start, end }, len) = (wanted.items, self.extent.cols());
        let rows = Footprint::among(start / len.max(1)..end.div_ceil(len.max(1)));
        let (tuple, width) = (<(A::Item, B::Item)>::TYPE, operands.value(&len));
        let rows = self.rows.describe(rows, operands);
        let cols = self.cols.describe(Footprint::among(0..len), operands);
        if self.has_planes.load(Ordering::Relaxed) {
            operands.add(Operand::Reads(&self.planes, Footprint::among(0..len)));
        }
        operands.node(&|| Node::Pairs {
            tuple,
            rows,
            cols,
            geometry: Geometry {
                operand: width,
                extent: self.extent,
                rank: 2,
            },
        })
    }
}

impl<A: Source<Item: Element>, B: Source<Item: Element>> Evaluate for Crossed<A, B> {
    type Item = (A::Item, B::Item);
    type Bound = Bound<A::Item, B::Item>;
    const STORED: bool = false;
    const HAS_EDGES: bool = false;
    const HAS_COLUMNS: bool = is_light::<A::Item>() && is_light::<B::Item>();
    const NUMBER_AT: Option<usize> = None;

    #[inline(always)]
    fn address(&self) -> Option<*const Self::Item> {
        None
    }

    #[inline(always)]
    unsafe fn bind(&self, _: Mode) -> Self::Bound {
        Bound {
            rows: stored_at(&self.rows),
            cols: stored_at(&self.cols),
            planes: self
                .has_planes
                .load(Ordering::Relaxed)
                .then(|| self.planes()),
            cursor: Cursor::new(self.extent.cols()),
        }
    }

    #[inline(always)]
    fn expect(&self, _: &Self::Bound, _: Range<usize>) {}

    #[inline(always)]
    unsafe fn one<const INTERIOR: bool>(&self, bound: &Self::Bound, item: usize) -> Self::Item {
        let (row, col) = bound.cursor.locate(item);
        // SAFETY: the item's row and all columns are current on the host.
        unsafe { (bound.rows.add(row).read(), bound.cols.add(col).read()) }
    }

    #[inline(always)]
    fn interior_until(&self, _: &Self::Bound, _: usize) -> usize {
        usize::MAX
    }

    #[inline(always)]
    unsafe fn lanes<const INTERIOR: bool>(
        &self,
        bound: &Self::Bound,
        gang: Gang,
    ) -> Lanes<Self::Item> {
        let (mut row, mut col) = bound.cursor.locate(gang.start);
        let width = bound.cursor.width();
        // SAFETY: the items' rows and all columns are current on the host.
        unsafe {
            if gang.count == LANES && col + LANES <= width {
                let cols = match bound.planes {
                    Some(planes) if Self::HAS_STRUCTS => planes.read(col),
                    _ => Lanes::read_all(bound.cols.add(col)),
                };
                return Lanes::zip(Lanes::splat(bound.rows.add(row)), cols);
            }
            let (mut rows, mut cols) = ([bound.rows; LANES], [bound.cols; LANES]);
            for lane in 0..LANES {
                (rows[lane], cols[lane]) = (bound.rows.add(row), bound.cols.add(col));
                col += usize::from(lane + 1 < gang.count);
                if col == width {
                    (row, col) = (row + 1, 0);
                }
            }
            Lanes::zip(Lanes::gather(|i| rows[i]), Lanes::gather(|i| cols[i]))
        }
    }

    #[inline(always)]
    unsafe fn columns(
        &self,
        bound: &Self::Bound,
        rows: Gang,
    ) -> Option<impl Fn(usize) -> Lanes<Self::Item>> {
        // SAFETY: the rows and all columns are current on the host.
        unsafe {
            let (rows, cols) = (Lanes::read(bound.rows, rows), bound.cols);
            Some(
                #[inline(always)]
                move |col| Lanes::zip(rows, Lanes::splat(cols.add(col))),
            )
        }
    }
}
