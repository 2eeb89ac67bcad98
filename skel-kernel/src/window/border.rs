//! A stencil's input with its edges. It always has three axes: a matrix is one
//! layer, and a vector one row.

use std::mem::MaybeUninit;
use std::ops::Range;

use skel_runtime::storage::{Axes, Extent};
use skel_runtime::{Error, ErrorKind, Result};

use super::{Axis, locate};
use crate::lanes::LANES;
use crate::{Edge, Element};

/// A layer, a row and a column.
pub type Point = [usize; 3];

/// An offset along each axis of a [`Point`].
pub type Shift = [isize; 3];

#[derive(Clone, Copy)]
pub struct Border<T: Copy> {
    pub axes: [Axis; 3],
    /// What lies beyond each axis whose edge is constant. Zeros for the others.
    pub fills: [MaybeUninit<T>; 3],
    /// How many items at each end of an axis are copies of others. Kernels do not see them.
    padding: Point,
    /// What lies before a row, unless that is a constant or the radius is as long as a row. What lies
    /// after it is the mirror image.
    side: Option<Side>,
}

/// Within a row's length of its start, each rule steps evenly through the row's items.
#[derive(Clone, Copy)]
struct Side {
    /// The column that stands in for column -1.
    first: isize,
    step: isize,
}

impl<T: Element> Border<T> {
    #[inline(never)]
    pub fn new<S: Axes>(input: Extent, radius: S, edges: &[Edge<T>; 3]) -> Result<Self> {
        let mut border = Self {
            axes: [Axis::new(1, 0, &Edge::<T>::Clamp); 3],
            fills: [MaybeUninit::zeroed(); 3],
            padding: [0; 3],
            side: None,
        };
        for (own, axis) in (3 - S::RANK..3).enumerate() {
            if radius.axes()[own] > Axis::MAX_RADIUS {
                let limit = Axis::MAX_RADIUS;
                let message =
                    format!("the stencil radius {radius:?} is beyond the limit of {limit}");
                return Err(Error::new(ErrorKind::Shape, message));
            }
            border.axes[axis] = Axis::new(input.axes()[own], radius.axes()[own], &edges[own]);
            if let Edge::Constant(fill) = edges[own] {
                border.fills[axis].write(fill);
            }
        }
        let cols = border.axes[2];
        // Longer rows cannot be in memory, and the rules would overflow.
        if (cols.radius + 1..=Axis::MAX_RADIUS).contains(&cols.len) {
            let (first, second) = (locate(cols, -1), locate(cols, -2));
            let step = second - first;
            border.side = (first >= 0).then_some(Side { first, step });
        }
        Ok(border)
    }

    /// The address of what lies `1 + beyond` items before the row that starts at `seam`.
    #[inline(always)]
    pub(super) fn before_row(&self, seam: *const T, beyond: isize) -> *const T {
        match self.side {
            Some(Side { first, step }) => seam.wrapping_offset(first + beyond * step),
            None => self.fills[2].as_ptr(),
        }
    }

    /// The same for what lies after the row that ends at `seam`.
    #[inline(always)]
    pub(super) fn after_row(&self, seam: *const T, beyond: isize) -> *const T {
        match self.side {
            Some(Side { first, step }) => seam.wrapping_offset(-1 - first - beyond * step),
            None => self.fills[2].as_ptr(),
        }
    }

    /// The same windows, over an input in which each end of `axis` is padded with the other end.
    pub fn padded(mut self, axis: usize) -> Self {
        let Axis { len, radius, .. } = self.axes[axis];
        self.axes[axis] = Axis::new(len + 2 * radius, radius, &Edge::<T>::Valid);
        self.padding[axis] = radius;
        self
    }

    #[inline(always)]
    pub fn radius(&self) -> Point {
        let [layers, rows, cols] = &self.axes;
        [layers.radius, rows.radius, cols.radius]
    }

    /// The distance in items between neighbours along each axis.
    #[inline(always)]
    pub fn strides(&self) -> Point {
        let [_, rows, cols] = &self.axes;
        [rows.len * cols.len, cols.len, 1]
    }

    /// A centre's index as a kernel sees it, without the padding.
    #[inline(always)]
    pub(super) fn position(&self, [layer, row, col]: Point) -> Point {
        let [layers, rows, cols] = self.padding;
        [layer - layers, row - rows, col - cols]
    }

    /// The input's shape as a kernel sees it, without the padding.
    #[inline(always)]
    pub(super) fn shape(&self) -> Point {
        let [layers, rows, cols] = &self.axes;
        self.position(self.position([layers.len, rows.len, cols.len]))
    }

    /// The centre of an output's window.
    #[inline(always)]
    pub fn centre(&self, item: usize) -> Point {
        let split = |n: usize, len: usize| if n < len { (0, n) } else { (n / len, n % len) };
        let [layers, rows, cols] = &self.axes;
        let (row, col) = split(item, cols.outputs());
        let (layer, row) = split(row, rows.outputs());
        [
            layer + layers.margin(),
            row + rows.margin(),
            col + cols.margin(),
        ]
    }

    /// Cuts `count` outputs from the centre `first` on into parts that each lie in one row. Visits
    /// each part's first centre, and its range among the outputs.
    #[inline(always)]
    pub(super) fn row_parts(
        &self,
        first: Point,
        count: usize,
        mut visit: impl FnMut(Point, Range<usize>),
    ) {
        let ([_, rows, cols], [mut layer, mut row, mut col]) = (&self.axes, first);
        let mut start = 0;
        while start < count {
            let end = count.min(start + cols.len - cols.margin() - col);
            visit([layer, row, col], start..end);
            (start, row, col) = (end, row + 1, cols.margin());
            if row + rows.margin() == rows.len {
                (layer, row) = (layer + 1, rows.margin());
            }
        }
    }

    /// The centres of `count` outputs from `first` on. Further lanes repeat the last centre.
    pub(super) fn centres(&self, first: Point, count: usize) -> [Point; LANES] {
        let mut centres = [first; LANES];
        self.row_parts(first, count, |[layer, row, col], lanes| {
            for (step, centre) in centres[lanes].iter_mut().enumerate() {
                *centre = [layer, row, col + step];
            }
        });
        let last = centres[count - 1];
        centres[count..].fill(last);
        centres
    }

    /// The start of the row at an offset from `centre`, or `Err` with the edge's constant.
    #[inline(always)]
    pub(super) fn row(
        &self,
        items: *const T,
        centre: Point,
        offset: Shift,
    ) -> Result<*const T, *const T> {
        let (mut row, strides) = (items, self.strides());
        for axis in 0..2 {
            match locate(self.axes[axis], centre[axis] as isize + offset[axis]) {
                ..0 => return Err(self.fills[axis].as_ptr()),
                index => row = row.wrapping_add(index as usize * strides[axis]),
            }
        }
        Ok(row)
    }

    /// The address of column `col` of a row, after applying the edge's rule.
    #[inline(always)]
    pub(super) fn in_row(&self, row: *const T, col: isize) -> *const T {
        match locate(self.axes[2], col) {
            ..0 => self.fills[2].as_ptr(),
            col => row.wrapping_offset(col),
        }
    }

    /// The address of what lies at an offset from `centre` in `items`.
    #[cold]
    pub(super) fn address(&self, items: *const T, centre: Point, offset: Shift) -> *const T {
        match self.row(items, centre, offset) {
            Ok(row) => self.in_row(row, centre[2] as isize + offset[2]),
            Err(fill) => fill,
        }
    }
}
