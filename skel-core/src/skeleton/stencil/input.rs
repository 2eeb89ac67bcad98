//! Where a stencil's input comes from: a container, a pass of its own, or a [`Ring`].
//!
//! A *slab* is one place along the first axis: an item of a vector, a row of a
//! matrix, or a layer of a tensor.

use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use skel_kernel::kernel::Value;
use skel_kernel::lanes::{Gang, LANES};
use skel_kernel::window::{Axis, Border, Crossing, InteriorRun, RawWindow};
use skel_kernel::{Element, Shape, storage};
use skel_runtime::Result;
use skel_runtime::ir::Kind;
use skel_runtime::op::{self, Footprint, Node, NodeId, Operand, Operands};
use skel_runtime::plan::{Mode, Runner};
use skel_runtime::storage::{Extent, Storage};

use super::ring::Ring;
use crate::chain::{Source, TypedOperands};

/// The most slabs of a fused input. No stored input has so many, and with more the edge rules would
/// overflow.
const MOST_SLABS: usize = Axis::MAX_RADIUS;

pub struct Input<S: Source<Item: Element>, D> {
    input: S,
    border: Border<S::Item>,
    /// The border as a ring has it. A ring itself holds the slabs that wrap round the first axis.
    in_ring: Border<S::Item>,
    /// Where the input goes if it is neither stored nor fused.
    scratch: Storage,
    /// The grain if the input is fused, or else zero.
    fused: AtomicUsize,
    shape: PhantomData<D>,
}

/// The input, for one call of a pass's CPU code.
pub struct Bound<S: Source> {
    items: *const S::Item,
    ring: Option<Box<UnsafeCell<Ring<S>>>>,
}

/// The pointers in a [`Bound`]. Code that is not inlined gets this copy, so that the `Bound` can
/// stay in registers.
pub(super) struct InputRef<S: Source>(*const S::Item, *mut Ring<S>);

impl<S: Source> Bound<S> {
    #[inline(always)]
    pub(super) fn input_ref(&self) -> InputRef<S> {
        match &self.ring {
            Some(ring) => InputRef(self.items, ring.get()),
            None => InputRef(self.items, std::ptr::null_mut()),
        }
    }
}

impl<T: Element, S: Source<Item = T>, D: Shape> Input<S, D> {
    /// The first axis, among a border's three.
    const FIRST: usize = 3 - D::RANK;

    #[inline(never)]
    pub(super) fn new(input: S, border: Border<T>) -> Self {
        let first = border.axes[Self::FIRST];
        Self {
            scratch: storage::vacant::<T>(input.extent()),
            input,
            border,
            in_ring: match first.wraps() && first.radius < first.len && first.len <= MOST_SLABS {
                true => border.padded(Self::FIRST),
                false => border,
            },
            fused: AtomicUsize::new(0),
            shape: PhantomData,
        }
    }

    /// The extent of the stencil's output.
    #[inline(never)]
    pub(super) fn outputs(&self) -> Result<Extent> {
        let mut outputs = self.border.axes.map(Axis::outputs);
        outputs.rotate_right(D::RANK);
        Extent::of(D::from_axes(outputs))
    }

    #[inline(always)]
    pub(super) fn border_on_host(&self) -> &Border<T> {
        match self.is_fused() {
            true => &self.in_ring,
            false => &self.border,
        }
    }

    fn first(&self) -> Axis {
        self.border.axes[Self::FIRST]
    }

    #[inline(always)]
    fn is_fused(&self) -> bool {
        !S::STORED && self.fused.load(Ordering::Relaxed) > 0
    }

    /// Fuses the input unless the threads' rings would be about as large as the whole input, or
    /// cannot be allocated. Storing the input reports a lack of memory, which a ring cannot.
    pub(super) fn earlier(&self, runner: Runner<'_>) -> Result<()> {
        if S::STORED {
            return self.input.earlier(runner);
        }
        let (Axis { len, radius, .. }, slab) = (self.first(), self.input.extent().cols());
        // What a device cannot hold runs on the host, so its choice too must suit a ring.
        let threads = match runner.fuses {
            true => Some(1),
            false => runner.host_threads.filter(|_| runner.in_order),
        };
        let (share, window) = (threads.map_or(0, |n| len / (2 * n)), 2 * radius + 1);
        let fits = |threads| len <= MOST_SLABS && Ring::<S>::fit(threads, radius, slab);
        if share < window || slab == 0 || !threads.is_some_and(fits) {
            self.fused.store(0, Ordering::Relaxed);
            return self.input.store(&self.scratch, runner);
        }
        self.input.earlier(runner)?;
        // Each call computes the slabs round its first window again.
        let grain = share.min(window.saturating_mul(32)) * slab;
        self.fused
            .store(grain.max(self.input.grain()), Ordering::Relaxed);
        Ok(())
    }

    pub(super) fn grain(&self) -> usize {
        self.fused.load(Ordering::Relaxed).max(1)
    }

    /// Adds the windows of the `wanted` items of an output of this extent.
    #[inline(never)]
    pub(super) fn describe_windows(
        &self,
        wanted: Footprint,
        extent: Extent,
        operands: &mut Operands<'_>,
    ) -> NodeId {
        let Kind::Window(ty) = <D::Window<T>>::KIND else {
            unreachable!("a shape's window is a window")
        };
        let (border, input) = (&self.border, self.describe(wanted, extent, operands));
        let geometry = op::Geometry {
            operand: operands.value(&border.axes),
            extent,
            rank: D::RANK,
        };
        let fills = operands.add(Operand::Value(<[T; 3]>::TYPE, border.fills.as_ptr().cast()));
        operands.node(&|| {
            Node::Window(op::Window {
                ty,
                input,
                geometry,
                fills,
                radius: border.radius(),
                margin: border.axes.map(Axis::margin),
                wraps: border.axes.map(Axis::wraps),
            })
        })
    }

    /// Adds what the `wanted` items of an output of this extent read.
    fn describe(&self, wanted: Footprint, output: Extent, operands: &mut Operands<'_>) -> NodeId {
        let (slab, width) = (self.input.extent().cols(), output.cols().max(1));
        let ahead = match self.is_fused() {
            true => Ring::<S>::batch(slab),
            false => 0,
        };
        let end = output.rows().min(wanted.items.end.div_ceil(width) + ahead);
        let slabs = match wanted.items.is_empty() {
            true => 0..0,
            false => self.first().reach(wanted.items.start / width..end),
        };
        let halo = wanted.halo.filter(|_| output == self.input.extent());
        let widen = |items: Range<isize>| {
            let (width, radius) = (width as isize, self.first().radius as isize);
            let first = items.start.div_euclid(width).checked_sub(radius)?;
            let end = (items.end - 1)
                .div_euclid(width)
                .checked_add(radius + 1 + ahead as isize)?;
            Some(first.checked_mul(width)?..end.checked_mul(width)?)
        };
        let needed = Footprint {
            unclipped: wanted
                .unclipped
                .filter(|it| halo.is_some() && !it.is_empty())
                .and_then(widen),
            items: slabs.start * slab..slabs.end * slab,
            halo: halo.map(|halo| halo.saturating_add(self.halo() + 2 * ahead * slab)),
        };
        if S::STORED || self.is_fused() {
            self.input.describe(needed, operands)
        } else {
            operands.load(&self.scratch, needed)
        }
    }

    /// How far a window's items can lie from its centre, counted round the ends of the input.
    fn halo(&self) -> usize {
        let along = |k: usize| {
            let axis = self.border.axes[k];
            let farthest = axis.len.saturating_sub(1);
            match axis.wraps() && k != Self::FIRST && axis.radius > 0 {
                true => farthest,
                false => farthest.min(axis.radius),
            }
        };
        let strides = self.border.strides();
        (0..3).map(|k| along(k).saturating_mul(strides[k])).sum()
    }

    /// # Safety
    /// The contract of `Evaluate` holds.
    #[inline(always)]
    pub(super) unsafe fn bind(&self, mode: Mode) -> Bound<S> {
        let ring = match self.is_fused() {
            // SAFETY: the caller's promise is passed on.
            true => Some(unsafe { Ring::boxed(&self.input, self.first(), mode) }),
            false => None,
        };
        let items = self.input.address().unwrap_or(self.scratch.host());
        Bound { items, ring }
    }

    /// Brings the windows of a gang into memory. Gives the first window, where the gang lies among
    /// the edges, and the interior run in which the next gang will likely lie.
    ///
    /// # Safety
    /// The contract of `Evaluate` holds, and no window from an earlier call is still in use.
    #[cold]
    #[inline(never)]
    pub(super) unsafe fn load_windows(
        &self,
        InputRef(mut items, ring): InputRef<S>,
        Gang { start, count }: Gang,
    ) -> (RawWindow<T>, Crossing, InteriorRun<T>) {
        let border = self.border_on_host();
        let (first, cols) = (border.centre(start), border.axes[2]);
        let last = match first[2] + count + cols.margin() <= cols.len {
            true => [first[0], first[1], first[2] + count - 1],
            false => border.centre(start + count - 1),
        };
        let (mut held, mut rows_held) = (0..cols.len, border.axes[1].len);
        if self.is_fused() {
            let Axis { len, radius, .. } = border.axes[Self::FIRST];
            let (from, to) = (first[Self::FIRST], last[Self::FIRST] + 1);
            let wanted = from.saturating_sub(radius)..len.min(to + radius);
            // SAFETY: a fused input has a ring, which only this call uses.
            let ring = unsafe { &mut *ring };
            // SAFETY: these slabs and a batch beyond them are in the footprint.
            items = unsafe { ring.hold(&self.input, wanted) };
            match D::RANK {
                1 => held = ring.held(),
                2 => rows_held = ring.held().end,
                _ => {}
            }
        }
        let crossing = match count {
            LANES => Crossing::between(border, first, last),
            _ => Crossing::ANY,
        };
        let last = RawWindow::new(items, border, last);
        let next = InteriorRun::around(start + count - 1, last, held, rows_held);
        (RawWindow::new(items, border, first), crossing, next)
    }
}
