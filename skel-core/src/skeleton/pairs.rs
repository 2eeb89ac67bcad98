//! Pairs.

use std::sync::atomic::{AtomicBool, Ordering};

use super::stored::Stored;
use super::{Skeleton, Source, Staging};
use crate::container::{Cursor, Extent, Storage};
use crate::lanes::{Group, LANES, Lanes, Planes, Primitive, is_light};
use crate::plan::{Action, Footprint, Mode, Node, Operand, Pass, Runner, Visit};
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
            planes: Storage::vacant::<B::Item>(cols.extent()),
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
    /// The items of the rows that were last chosen. Large ones would crowd the stack.
    chosen: Option<Box<Lanes<A>>>,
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
            extent: self.cols.extent(),
            grain: 4096,
            calls_per_item: 1,
            operands: &|cols, visit| {
                visit(Operand::scattered(&self.planes, &cols));
                self.cols.operands(Footprint::point(cols), visit);
            },
            // SAFETY: the executor has made the operands ready, and these columns ours.
            action: Action::Each(&|cols, _| unsafe {
                let (planes, items) = (self.planes(), self.cols.address());
                cols.for_each(|col| planes.set(col, items.add(col)));
            }),
            device: None,
        })
    }
}

impl<A: Source<Item: Element>, B: Source<Item: Element>> Source for Crossed<A, B> {
    type Item = (A::Item, B::Item);
    type Bound = Bound<A::Item, B::Item>;
    const HAS_COLUMNS: bool = is_light::<A::Item>() && is_light::<B::Item>();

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

    fn operands(&self, Footprint { items, .. }: Footprint, visit: Visit<'_>) {
        let width = self.extent.cols();
        let rows = items.start / width.max(1)..items.end.div_ceil(width.max(1));
        visit(Operand::value(&width));
        self.rows.operands(Footprint::among(rows), visit);
        self.cols.operands(Footprint::among(0..width), visit);
        if self.has_planes.load(Ordering::Relaxed) {
            visit(Operand::Reads(&self.planes, Footprint::among(0..width)));
        }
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
            planes: self
                .has_planes
                .load(Ordering::Relaxed)
                .then(|| self.planes()),
            cursor: Cursor::new(self.extent.cols()),
            chosen: None,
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
                let cols = match bound.planes {
                    Some(planes) if Self::HAS_STRUCTS => planes.read(col),
                    _ => Lanes::read_all(bound.cols.add(col)),
                };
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
        let chosen = bound
            .chosen
            .get_or_insert_with(|| Box::new(Lanes::uninit()));
        // SAFETY: the rows are current on the host.
        **chosen = unsafe { Lanes::read(bound.rows, rows) };
    }

    #[inline(always)]
    unsafe fn column(&self, bound: &Self::Bound, col: usize) -> Lanes<Self::Item> {
        // SAFETY: the caller has chosen rows, and all columns are current on the host.
        unsafe {
            let chosen = bound.chosen.as_deref().unwrap_unchecked();
            Lanes::zip(*chosen, Lanes::splat(bound.cols.add(col)))
        }
    }
}
