//! Stencil.

use std::fmt;
use std::marker::PhantomData;

use super::{Map, Skeleton, Source, Staging};
use crate::container::{Extent, Storage};
use crate::lanes::{Group, Lanes};
use crate::plan::{Footprint, Mode, Node, Operand, Runner, Visit};
use crate::sealed::Sealed;
use crate::window::{Axis, Border, Frame, Grid, Window};
use crate::{Edge, Element, Error, ErrorKind, Kernel, Result, Shape};

/// The skeleton that [`Skeleton::stencil`] builds.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy)]
pub struct Stencil<S: Skeleton, K> {
    input: S,
    radius: S::Shape,
    edges: [Edge<S::Item>; 2],
    kernel: K,
}

impl<S: Skeleton, K> Stencil<S, K> {
    pub(crate) fn new(input: S, radius: S::Shape, edges: [Edge<S::Item>; 2], kernel: K) -> Self {
        Self {
            input,
            radius,
            edges,
            kernel,
        }
    }
}

impl<S: Skeleton + fmt::Debug, K> fmt::Debug for Stencil<S, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stencil")
            .field("input", &self.input)
            .field("radius", &self.radius)
            .finish_non_exhaustive()
    }
}

impl<S: Skeleton, K> Sealed for Stencil<S, K> {}

impl<S: Skeleton, K: Kernel<<S::Shape as Shape>::Window<S::Item>>> Skeleton for Stencil<S, K> {
    type Item = K::Output;
    type Shape = S::Shape;
    type Source = Map<Windows<S::Source, S::Shape>, K>;

    fn stage(self, staging: Staging<'_>) -> Result<Self::Source> {
        let input = self.input.stage(staging)?;
        let (grid, extent) = lay_out(input.extent(), self.radius, &self.edges)?;
        let constant = |edge: &Edge<_>| {
            if let Edge::Constant(value) = edge {
                Some(*value)
            } else {
                None
            }
        };
        let [down, across] = self.edges.each_ref().map(constant);
        let fills = down
            .or(across)
            .map(|first| [first, across.unwrap_or(first)]);
        let scratch = Storage::vacant::<S::Item>(input.extent());
        let windows = Windows {
            input,
            scratch,
            border: Border { grid, fills },
            extent,
            shape: PhantomData,
        };
        Ok(Map::new(windows, self.kernel))
    }
}

/// The input's axes, and the extent of the output.
fn lay_out<T, S: Shape>(input: Extent, radius: S, edges: &[Edge<T>; 2]) -> Result<(Grid, Extent)> {
    let (first, second) = radius.dimensions();
    if first.max(second) > Axis::MAX_RADIUS {
        let message = format!(
            "the stencil radius {radius:?} is beyond the limit of {}",
            Axis::MAX_RADIUS
        );
        return Err(Error::new(ErrorKind::Shape, message));
    }
    let leading = Axis::new(input.rows(), first, &edges[0]);
    Ok(if S::RANK == 1 {
        let grid = Grid {
            rows: Axis::new(1, 0, &edges[0]),
            cols: leading,
        };
        (grid, Extent::column(leading.outputs()))
    } else {
        let cols = Axis::new(input.cols(), second, &edges[1]);
        (
            Grid {
                rows: leading,
                cols,
            },
            Extent::of((leading.outputs(), cols.outputs()))?,
        )
    })
}

/// The window around each item of a stored input.
pub struct Windows<S: Source, D> {
    input: S,
    /// Where the input goes if it is not stored already.
    scratch: Storage,
    border: Border<S::Item>,
    extent: Extent,
    shape: PhantomData<D>,
}

impl<S: Source<Item: Element>, D: Shape> Source for Windows<S, D> {
    type Item = D::Window<S::Item>;
    type Bound = Frame<S::Item>;

    fn extent(&self) -> Extent {
        self.extent
    }

    fn earlier(&self, runner: Runner<'_>) -> Result<()> {
        if S::STORED {
            self.input.earlier(runner)
        } else {
            self.input.store(&self.scratch, runner)
        }
    }

    fn operands(&self, wanted: Footprint, visit: Visit<'_>) {
        let leading = if D::RANK == 1 {
            self.border.grid.cols
        } else {
            self.border.grid.rows
        };
        let (width, input_width) = (self.extent.cols().max(1), self.input.extent().cols());
        let rows = leading.reach(wanted.items.start / width..wanted.items.end.div_ceil(width));
        let needed = Footprint::among(rows.start * input_width..rows.end * input_width);
        if S::STORED {
            self.input.operands(needed, visit);
        } else {
            visit(Operand::Reads(&self.scratch, needed));
        }
        visit(Operand::value(&self.border.grid));
        // A device takes the fills even where it will not read them.
        let unused = std::mem::MaybeUninit::<[S::Item; 2]>::zeroed();
        let fills = self
            .border
            .fills
            .as_ref()
            .map_or(unused.as_ptr(), std::ptr::from_ref);
        visit(Operand::Value(<[S::Item; 2]>::TYPE, fills.cast()));
    }

    fn describe(&self) -> Node {
        Node::Window(D::RANK)
    }

    #[inline(always)]
    unsafe fn bind(&self, _: Mode) -> Self::Bound {
        Frame::new(
            if S::STORED {
                self.input.address()
            } else {
                self.scratch.host()
            },
            &self.border,
        )
    }

    #[inline(always)]
    unsafe fn one(&self, frame: &Self::Bound, item: usize) -> Self::Item {
        // SAFETY: the item's footprint is current, and a constant edge has its fill.
        unsafe { Window::one(frame, item) }
    }

    #[inline(always)]
    unsafe fn group(&self, frame: &Self::Bound, group: Group) -> Lanes<Self::Item> {
        // SAFETY: the items' footprints are current, and a constant edge has its fill.
        unsafe { Lanes::handle(<Self::Item as Window<S::Item>>::group(frame, group)) }
    }
}
