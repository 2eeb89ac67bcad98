//! Reading a transposed view tile by tile.
//!
//! Consecutive items of such a view lie in different cache lines, and the rest of each line belongs
//! to the next few *slabs*, which are rows in a matrix. So a thread computes several slabs at once
//! into a buffer, a square tile at a time, and uses each line as a whole.

use std::cell::{Cell, UnsafeCell};
use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr::null;

use skel_kernel::Element;
use skel_kernel::lanes::{self, LANES, QUAD, Strands};
use skel_runtime::plan::Mode;

use crate::chain::{Put, Source, in_scalars, stored_at, with_scratch};
use crate::layout::{Axis, Layout, Walk};

/// A view of fewer bytes stays in the cache, in whatever order it is read.
const SMALLEST: usize = 32 << 10;

/// A larger item fills most of a line by itself.
const LARGEST_ITEM: usize = 32;

/// The bytes of the buffer, unless a tile's slabs take more.
const USUAL_BUFFER: usize = 16 << 10;
const LARGEST_BUFFER: usize = 4 << 20;

/// The tiles of one view, for one call of a pass's CPU code.
pub struct Tiles<S: Source> {
    held: Cell<Held<S::Item>>,
    buffer: Option<Box<UnsafeCell<Buffer<S>>>>,
}

/// Consecutive items. They lie from `first` on, or else that is null and they are not worth tiles.
#[derive(Clone, Copy)]
struct Held<T> {
    start: usize,
    len: usize,
    first: *const T,
}

impl<T> Held<T> {
    #[inline(always)]
    fn nowhere(start: usize, len: usize) -> Self {
        let first = null();
        Self { start, len, first }
    }
}

struct Buffer<S: Source> {
    input: S::Bound,
    walk: Walk,
    mode: Mode,
    axis: Axis,
    /// The most slabs that it holds.
    slabs: usize,
    expected: Range<usize>,
    items: Vec<MaybeUninit<S::Item>>,
}

impl<T: Element, S: Source<Item = T>> Tiles<S> {
    /// The axis along which a tile is read, and the most slabs that are computed at once.
    fn plan(layout: &Layout) -> Option<(Axis, usize)> {
        let size = size_of::<T>();
        let suits =
            (1..=LARGEST_ITEM).contains(&size) && layout.extent().items() >= SMALLEST / size;
        let axis = suits.then(|| layout.closer_axis())??;
        let fit = |bytes: usize| bytes / size / axis.slab;
        let slabs = (fit(USUAL_BUFFER).max(1)).next_multiple_of(2 * Buffer::<S>::SIDE);
        let slabs = slabs.min(fit(LARGEST_BUFFER)).min(axis.len);
        (slabs > 1).then_some((axis, slabs))
    }

    /// The fewest items that are worth a call, if that leaves work for several threads.
    pub(super) fn grain(layout: &Layout) -> usize {
        let whole = Self::plan(layout).map_or(1, |(axis, slabs)| 2 * slabs * axis.slab);
        whole.min(layout.extent().items() / 8)
    }

    #[inline(always)]
    pub(super) fn none() -> Self {
        Self {
            held: Cell::new(Held::nowhere(0, usize::MAX)),
            buffer: None,
        }
    }

    /// # Safety
    /// The contract of `Evaluate` holds, and the layout outlives the result.
    #[inline(never)]
    pub(super) unsafe fn new(input: &S, layout: &Layout, mode: Mode) -> Self {
        // SAFETY: the caller's promises are passed on.
        let buffer = Self::plan(layout).map(|(axis, slabs)| unsafe {
            Box::new(UnsafeCell::new(Buffer {
                input: input.bind(mode),
                walk: Walk::new(layout),
                mode,
                axis,
                slabs,
                expected: 0..0,
                items: Vec::new(),
            }))
        });
        Self {
            buffer,
            ..Self::none()
        }
    }

    #[inline(always)]
    pub(super) fn expect(&self, items: Range<usize>) {
        if let Some(buffer) = &self.buffer {
            // SAFETY: no other reference to the buffer is in use.
            unsafe { (*buffer.get()).expected = items };
            self.held.set(Held::nowhere(0, 0));
        }
    }

    /// Where `count` items from `start` on lie, if they are among the tiles.
    ///
    /// # Safety
    /// The contract of `Evaluate` holds, and `input` is the one that was given to [`Self::new`].
    #[inline(always)]
    pub(super) unsafe fn find(&self, input: &S, start: usize, count: usize) -> Option<*const T> {
        let mut held = self.held.get();
        if start.wrapping_sub(held.start) >= held.len {
            // SAFETY: the caller's promise is passed on, and no other reference is in use.
            held = unsafe { (*self.buffer.as_ref()?.get()).advance(input, start) };
            self.held.set(held);
        }
        let is_held = !held.first.is_null() && start + count <= held.start + held.len;
        is_held.then(|| held.first.wrapping_add(start - held.start))
    }
}

impl<T: Element, S: Source<Item = T>> Buffer<S> {
    /// The items along each side of a tile. They fill at least one cache line.
    const SIDE: usize = match size_of::<T>() {
        1 => 4 * LANES,
        2 | 3 => 2 * LANES,
        _ => LANES,
    };

    /// Computes the expected items from `start` on, as far as they make whole slabs.
    ///
    /// # Safety
    /// As for [`Tiles::find`].
    #[inline(never)]
    unsafe fn advance(&mut self, input: &S, start: usize) -> Held<T> {
        let Axis { len, slab, .. } = self.axis;
        let in_axis =
            (len * slab - start % (len * slab)).min(self.expected.end.saturating_sub(start));
        let (mut slabs, capacity) = (self.slabs.min(in_axis / slab), self.slabs * slab + LANES);
        if S::STORED && self.axis.stride == 1 && (slabs + 1) * slab <= in_axis {
            // The next tiles then start on cache lines, if the input's rows do.
            let end = stored_at(input).wrapping_add(self.walk.find(start).0 + slabs);
            slabs -= (end.addr() % 64 / size_of::<T>()).min(slabs / 2);
        }
        if slabs < 2 || self.items.try_reserve_exact(capacity).is_err() {
            return Held::nowhere(start, in_axis.max(1));
        }
        let first = self.items.as_mut_ptr().cast::<T>();
        let first = first.wrapping_add(first.unaligned(0));
        // SAFETY: the items are expected, and the buffer has space for them.
        unsafe {
            if const { S::STORED && Strands::<T>::HAS_QUADS }
                && (self.mode, self.axis.stride) == (Mode::Lanes, 1)
                && slabs >= QUAD
                && slab >= LANES
            {
                transpose(stored_at(input), &self.walk, start, (slabs, slab), first);
            } else {
                self.compute(input, start, slabs, first);
            }
        }
        let len = slabs * slab;
        Held { start, len, first }
    }

    /// The slabs of a tile may crowd into one set of the cache, so it is put together elsewhere.
    ///
    /// # Safety
    /// The contract of `Evaluate` holds for so many slabs from item `start` on, which lie along the
    /// axis. `to` has space for them.
    #[inline(always)]
    unsafe fn compute(&self, input: &S, start: usize, slabs: usize, to: *mut T) {
        let (Axis { slab, stride, .. }, side) = (self.axis, Self::SIDE);
        // SAFETY: by the caller's promise. Only the part of a tile that is written is copied.
        with_scratch(side * side, |tile: *mut T| unsafe {
            in_scalars(
                self.mode,
                #[inline(always)]
                || {
                    let down = slabs.div_ceil(side);
                    for number in 0..down * slab.div_ceil(side) {
                        let (top, left) = (number % down * side, number / down * side);
                        let (rows, cols) = (side.min(slabs - top), side.min(slab - left));
                        for col in 0..cols {
                            let first = self.walk.find(start + left + col).0;
                            if const { S::STORED } && top == 0 {
                                read_ahead(stored_at(input).add(first), &self.walk, slabs);
                            }
                            for row in 0..rows {
                                let place = first.wrapping_add((top + row).wrapping_mul(stride));
                                let item = input.one::<false>(&self.input, place);
                                tile.add(row * side + col).write(item);
                            }
                        }
                        for row in 0..rows {
                            let (from, to) =
                                (tile.add(row * side), to.add((top + row) * slab + left));
                            if cols == side {
                                to.copy_from_nonoverlapping(from, Self::SIDE);
                            } else {
                                to.copy_from_nonoverlapping(from, cols);
                            }
                        }
                    }
                },
            );
        });
    }
}

/// As [`Buffer::compute`], for stored scalars whose neighbours along the axis lie side by side. The
/// last tiles overlap those before them.
///
/// # Safety
/// As for [`Buffer::compute`], and the contract of lane code holds. There are at least a quad of slabs, of at least a gang each.
unsafe fn transpose<T: Element>(
    items: *const T,
    walk: &Walk,
    start: usize,
    (slabs, slab): (usize, usize),
    to: *mut T,
) {
    // SAFETY: by the caller's promise.
    unsafe {
        lanes::with_simd(
            #[inline(always)]
            || {
                for left in (0..slab).step_by(LANES).map(|left| left.min(slab - LANES)) {
                    let mut strands = Strands([items; LANES]);
                    for (col, first) in strands.0.iter_mut().enumerate() {
                        *first = items.add(walk.find(start + left + col).0);
                        read_ahead(*first, walk, slabs);
                    }
                    for top in (0..slabs).step_by(QUAD).map(|top| top.min(slabs - QUAD)) {
                        for (row, values) in strands.quad(top).into_iter().enumerate() {
                            values.write(to.add((top + row) * slab + left), LANES);
                        }
                    }
                }
            },
        );
    }
}

/// Hints that the column a tile further on will be read. No hardware prefetches across pages.
#[inline(always)]
fn read_ahead<T>(column: *const T, walk: &Walk, len: usize) {
    lanes::prefetch(
        column.wrapping_add(walk.step().wrapping_mul(LANES)),
        len.min(4 * LANES),
    );
}
