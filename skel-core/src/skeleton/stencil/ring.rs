//! The few slabs of a chain that one thread keeps for the stencil that follows it.

use std::cell::UnsafeCell;
use std::hint::black_box;
use std::mem::MaybeUninit;
use std::ops::Range;

use skel_kernel::Element;
use skel_kernel::lanes::LANES;
use skel_kernel::window::Axis;
use skel_runtime::plan::Mode;

use crate::chain::{Put, Source, compute};

/// The fewest items that repay a call of the chain's loop.
const BATCH: usize = 2048;

/// This many bytes are assumed to be available, as those of a stack are.
const SMALL: usize = 16 << 20;

/// Consecutive slabs, side by side, so that windows read them as they read a container.
/// When the buffer is full, the slabs that are still wanted move to its front.
pub struct Ring<S: Source> {
    input: S::Bound,
    mode: Mode,
    /// The slabs start at `first`, the first item of the buffer that starts a cache line.
    buffer: Vec<MaybeUninit<S::Item>>,
    first: usize,
    /// The number of items in a slab.
    slab: usize,
    /// The number of slabs in the input.
    len: usize,
    /// How many slabs from the other end are counted before the first and after the last.
    padding: usize,
    held: Range<usize>,
}

impl<S: Source<Item: Element>> Ring<S> {
    /// How many slabs are computed at once. Fewer than that are computed beyond the wanted ones.
    pub(super) fn batch(slab: usize) -> usize {
        BATCH.div_ceil(slab)
    }

    /// A ring's capacity in slabs: a window, a batch, and twice the slabs that move to the front. A
    /// ring grows if a gang spans more.
    fn slabs(radius: usize, slab: usize) -> usize {
        (2 * radius + 1) + Self::batch(slab) + 4 * radius
    }

    /// Whether the host has memory for so many rings.
    pub(super) fn fit(count: usize, radius: usize, slab: usize) -> bool {
        let factors = [count, Self::slabs(radius, slab), slab];
        let bytes = (factors.into_iter()).fold(size_of::<S::Item>(), usize::saturating_mul);
        let mut trial = Vec::<u8>::new();
        let fits = bytes <= SMALL || trial.try_reserve_exact(bytes).is_ok();
        // The optimiser would take an unused allocation to succeed.
        black_box(trial);
        fits
    }

    /// # Safety
    /// The contract of `Evaluate` holds. The slabs are not empty, and outnumber the radius.
    #[inline(never)]
    pub(super) unsafe fn boxed(input: &S, first: Axis, mode: Mode) -> Box<UnsafeCell<Self>> {
        let (slab, Axis { len, radius, .. }) = (input.extent().cols(), first);
        let padding = if first.wraps() { radius } else { 0 };
        let mut ring = Self {
            // SAFETY: the caller's promise is passed on.
            input: unsafe { input.bind(mode) },
            mode,
            buffer: Vec::new(),
            first: 0,
            slab,
            len,
            padding,
            held: 0..0,
        };
        ring.reallocate(Self::slabs(radius, slab).min(len + 2 * padding));
        Box::new(UnsafeCell::new(ring))
    }

    /// Moves to a new buffer for so many slabs.
    fn reallocate(&mut self, slabs: usize) {
        let mut buffer = Box::new_uninit_slice(slabs * self.slab + LANES).into_vec();
        let first = buffer.as_mut_ptr().cast::<S::Item>().unaligned(0);
        let kept = &self.buffer[self.first..][..self.held.len() * self.slab];
        buffer[first..][..kept.len()].copy_from_slice(kept);
        (self.buffer, self.first) = (buffer, first);
    }

    fn can_hold(&self, end: usize) -> bool {
        self.first + (end - self.held.start) * self.slab <= self.buffer.len()
    }

    pub(super) fn held(&self) -> Range<usize> {
        self.held.clone()
    }

    /// Computes those of the `wanted` slabs that are missing. Gives the address that slab 0 would
    /// have.
    ///
    /// # Safety
    /// `input` is the ring's own, and the contract of `Evaluate` holds for a batch beyond `wanted`.
    #[inline(always)]
    pub(super) unsafe fn hold(&mut self, input: &S, wanted: Range<usize>) -> *const S::Item {
        if wanted.start < self.held.start || wanted.end > self.held.end {
            // SAFETY: the caller's promise is passed on.
            unsafe { self.advance(input, wanted) };
        }
        self.origin()
    }

    #[inline(always)]
    fn origin(&mut self) -> *mut S::Item {
        let first = self.buffer.as_mut_ptr().cast::<S::Item>();
        first
            .wrapping_add(self.first)
            .wrapping_sub(self.held.start * self.slab)
    }

    /// # Safety
    /// As for [`Self::hold`].
    #[inline(never)]
    unsafe fn advance(&mut self, input: &S, wanted: Range<usize>) {
        let Self {
            slab, len, padding, ..
        } = *self;
        let end = (len + 2 * padding).min(wanted.end.next_multiple_of(Self::batch(slab)));
        if !self.held.contains(&wanted.start) {
            self.held = wanted.start..wanted.start;
        }
        if !self.can_hold(end) {
            let kept = (wanted.start - self.held.start) * slab..self.held.len() * slab;
            self.buffer[self.first..].copy_within(kept, 0);
            self.held.start = wanted.start;
        }
        if !self.can_hold(end) {
            self.reallocate(2 * (end - self.held.start));
        }
        while self.held.end < end {
            let from = (self.held.end + len - padding) % len;
            let count = (end - self.held.end).min(len - from);
            let to = self.origin().wrapping_add(self.held.end * slab);
            let items = from * slab..(from + count) * slab;
            // SAFETY: the buffer has space up to `end`, and the caller promises the rest.
            unsafe { compute(input, &mut self.input, items, self.mode, to) };
            self.held.end += count;
        }
    }
}
