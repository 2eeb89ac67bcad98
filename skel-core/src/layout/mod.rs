//! Where the items of a view lie among those of its base.

mod selection;
#[cfg(feature = "ndarray")]
mod strided;

use std::cell::Cell;
use std::ops::Range;

pub use selection::Region;
pub(crate) use selection::{Selection, check_axis};
use skel_kernel::Element;
use skel_runtime::op::{Geometry, OperandId, Placement, Strides};
use skel_runtime::storage::Extent;

/// The item with the coordinates `x` lies at `offset + Σ x[k] * strides[k]`, in wrapping arithmetic, as a
/// flipped axis has a negative stride. Items share a place only in a layout that is never
/// written, such as a broadcast. With no items, the offset and the strides mean nothing.
#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
pub struct Layout {
    offset: usize,
    /// The length along each axis, as in an [`Extent`].
    lens: [usize; 3],
    strides: [usize; 3],
}

impl Layout {
    pub(crate) fn whole(extent: Extent) -> Self {
        let lens = extent.axes();
        Self {
            offset: 0,
            lens,
            strides: [extent.cols(), lens[2], 1],
        }
    }

    /// The places are not checked against any base.
    pub(crate) fn new(offset: usize, lens: [usize; 3], strides: [usize; 3]) -> Self {
        Self {
            offset,
            lens,
            strides,
        }
    }

    #[inline(always)]
    pub(crate) fn lens(&self) -> [usize; 3] {
        self.lens
    }

    /// The distance between neighbours along an axis.
    #[inline(always)]
    pub(crate) fn stride(&self, axis: usize) -> usize {
        self.strides[axis]
    }

    pub(crate) fn extent(&self) -> Extent {
        Extent::of(<(_, _, _)>::from(self.lens)).expect("the shape has been checked")
    }

    fn coordinates(&self, item: usize) -> [usize; 3] {
        let mut coordinates = [item, 0, 0];
        for k in [2, 1] {
            if self.lens[k] > 1 {
                coordinates[k] = coordinates[0] % self.lens[k];
                coordinates[0] /= self.lens[k];
            }
        }
        coordinates
    }

    #[inline(always)]
    pub(crate) fn place_at(&self, coordinates: [usize; 3]) -> usize {
        let distance = |k: usize| coordinates[k].wrapping_mul(self.strides[k]);
        (0..3).map(distance).fold(self.offset, usize::wrapping_add)
    }

    fn place(&self, item: usize) -> usize {
        self.place_at(self.coordinates(item))
    }

    /// The first two axes, swapped.
    pub(crate) fn transposed(mut self) -> Self {
        self.lens.swap(0, 1);
        self.strides.swap(0, 1);
        self
    }

    /// The lengths and strides of the axes that are longer than 1, the last first.
    fn axes(&self) -> impl Iterator<Item = (usize, usize)> {
        let axes = self.lens.into_iter().zip(self.strides);
        axes.rev().filter(|axis| axis.0 > 1)
    }

    /// How many consecutive items lie evenly spaced, and the distance between them.
    fn run(&self) -> (usize, usize) {
        let mut axes = self.axes();
        let (mut len, step) = axes.next().unwrap_or((1, 1));
        for axis in axes {
            if axis.1 != len.wrapping_mul(step) {
                break;
            }
            len = len.wrapping_mul(axis.0);
        }
        (len, step)
    }

    /// The axis along which places lie closest, if that is not the one along which items follow
    /// each other. That is so in a transpose.
    pub(crate) fn closer_axis(&self) -> Option<Axis> {
        let distance = |k: &usize| self.strides[*k].cast_signed().unsigned_abs();
        let mut axes = (0..3)
            .rev()
            .filter(|k| self.lens[*k] > 1 && distance(k) > 0);
        let last = axes.next()?;
        let k = axes.min_by_key(distance)?;
        (distance(&k) < distance(&last)).then(|| Axis {
            len: self.lens[k],
            slab: self.lens[k + 1..].iter().product(),
            stride: self.strides[k],
        })
    }

    /// Whether the items lie side by side, in order.
    pub(crate) fn is_contiguous(&self) -> bool {
        let items = self.extent().items();
        items == 0 || self.run() == (items, 1)
    }

    /// For a view of this rank, whose layout is this operand.
    pub(crate) fn placement(&self, operand: OperandId, rank: usize) -> Placement {
        let extent = self.extent();
        Placement {
            geometry: Geometry {
                operand,
                extent,
                rank,
            },
            start: self.offset,
            is_contiguous: self.is_contiguous(),
            is_transposed: rank == 2 && self.strides[0] == 1 && self.strides[1].cast_signed() > 1,
        }
    }

    /// The same places for an extent of as many items, if they lie side by side.
    pub(crate) fn reshaped(&self, extent: Extent) -> Option<Self> {
        self.is_contiguous().then(|| Self {
            offset: self.offset,
            ..Self::whole(extent)
        })
    }

    /// The places of a selection from the items of `base`.
    pub(crate) fn within(&self, base: &Self) -> Self {
        if self.extent().items() == 0 {
            return *self;
        }
        let offset = base.place(self.offset);
        let stride = |k: usize| match self.lens[k] {
            1 => 0,
            _ => (base.place(self.offset.wrapping_add(self.strides[k]))).wrapping_sub(offset),
        };
        Self {
            offset,
            lens: self.lens,
            strides: [0, 1, 2].map(stride),
        }
    }

    /// The lines of a matrix or a vector that run along `axis`.
    pub(crate) fn lines(&self, axis: usize) -> Strides {
        let has_items = self.extent().items() > 0;
        let stride = |k: usize| match has_items && self.lens[k] > 1 {
            true => self.strides[k].cast_signed(),
            false => 0,
        };
        Strides {
            first: if has_items { self.offset } else { 0 },
            across: stride(1 - axis),
            along: stride(axis),
        }
    }

    /// The place of a matrix's first row and the distance between rows, if each is contiguous.
    pub(crate) fn rows(&self) -> Option<(usize, usize)> {
        if self.extent().items() == 0 {
            return Some((0, 0));
        }
        (self.lens[1] == 1 || self.strides[1] == 1).then_some((self.offset, self.strides[0]))
    }

    /// Whether the places ascend as the items' numbers do.
    pub(crate) fn is_ascending(&self) -> bool {
        let step_over = |reach: usize, (len, stride): (usize, usize)| {
            let is_beyond = stride.cast_signed() > reach.cast_signed();
            is_beyond.then(|| reach.wrapping_add((len - 1).wrapping_mul(stride)))
        };
        self.axes().try_fold(0, step_over).is_some()
    }

    /// A range that holds the places of these items.
    pub(crate) fn hull(&self, items: Range<usize>) -> Range<usize> {
        if items.is_empty() {
            return 0..0;
        }
        let [mut low, mut high] = [items.start, items.end - 1].map(|item| self.coordinates(item));
        if !self.is_ascending() {
            // After the first axis along which the items differ, any coordinate may occur.
            let differs = (0..3).position(|k| low[k] != high[k]).unwrap_or(3);
            for k in 0..3 {
                if k > differs {
                    (low[k], high[k]) = (0, self.lens[k] - 1);
                }
                if self.strides[k].cast_signed() < 0 {
                    (low[k], high[k]) = (high[k], low[k]);
                }
            }
        }
        self.place_at(low)..self.place_at(high) + 1
    }
}

/// One axis of a layout.
#[derive(Clone, Copy)]
pub(crate) struct Axis {
    pub(crate) len: usize,
    /// How far apart the numbers of neighbours along it are.
    pub(crate) slab: usize,
    /// How far apart their places are.
    pub(crate) stride: usize,
}

/// The step of a run that goes backwards through neighbouring places.
pub(crate) const BACKWARDS: usize = usize::MAX;

/// Finds the places of a layout's items. It remembers the last run of evenly spaced items, as items
/// come in order and a division costs more than most kernels.
pub struct Walk {
    layout: *const Layout,
    len: usize,
    step: usize,
    /// The place of item 0, if the layout is contiguous.
    origin: Option<usize>,
    /// The run's first item, and its place.
    run: Cell<(usize, usize)>,
}

impl Walk {
    /// # Safety
    /// The layout outlives the walk.
    #[inline(always)]
    pub(crate) unsafe fn new(layout: &Layout) -> Self {
        let (len, step) = layout.run();
        Self {
            layout,
            len,
            step,
            origin: layout.is_contiguous().then_some(layout.offset),
            run: Cell::new((0, layout.offset)),
        }
    }

    #[inline(always)]
    pub(crate) fn is_contiguous(&self) -> bool {
        self.origin.is_some()
    }

    /// The distance between the items of a run.
    #[inline(always)]
    pub(crate) fn step(&self) -> usize {
        self.step
    }

    /// The place of an item. The optimiser gives a contiguous layout a loop of its own.
    #[inline(always)]
    pub(crate) fn place(&self, item: usize) -> usize {
        match self.origin {
            Some(origin) => origin + item,
            None => self.find(item).0,
        }
    }

    /// The place of an item, and how many items its run has from there on.
    #[inline(always)]
    pub(crate) fn find(&self, item: usize) -> (usize, usize) {
        if item.wrapping_sub(self.run.get().0) >= self.len {
            let first = item - item % self.len;
            // SAFETY: the layout outlives the walk.
            let place = unsafe { &*self.layout }.place(first);
            self.run.set((first, place));
        }
        let (first, place) = self.run.get();
        let distance = (item - first).wrapping_mul(self.step);
        (place.wrapping_add(distance), first + self.len - item)
    }
}
