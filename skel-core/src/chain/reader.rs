//! Runs of a chain's items in memory, for CPU code that does not take them gang by gang.

use std::ops::Range;

use skel_kernel::Element;
use skel_kernel::lanes::LANES;
use skel_runtime::plan::Mode;

use super::scratch::{SCRATCH_BYTES, with_scratch};
use super::store::compute;
use super::{Source, stored_at};

/// Points to stored items where they lie, and computes others into a buffer.
///
/// A pointer that a method returns is good until a later call uses the same part of the buffer.
pub(crate) struct Reader<'a, S: Source> {
    source: &'a S,
    bound: S::Bound,
    mode: Mode,
    buffer: *mut S::Item,
    /// The items that are now at the start of the buffer.
    held: Range<usize>,
}

impl<'a, S: Source<Item: Element>> Reader<'a, S> {
    /// The most items that a run may have. It is enough for `LANES` items in each lane.
    pub(crate) const CAPACITY: usize = match SCRATCH_BYTES.checked_div(size_of::<S::Item>()) {
        Some(fit) if fit > LANES * LANES => fit - fit % (LANES * LANES),
        _ => LANES * LANES,
    };

    /// # Safety
    /// The contract of `Evaluate` holds while `work` runs.
    #[inline(always)]
    pub(crate) unsafe fn with<R>(
        source: &'a S,
        mode: Mode,
        work: impl FnOnce(&mut Self) -> R,
    ) -> R {
        with_scratch(if S::STORED { 0 } else { Self::CAPACITY }, |buffer| {
            work(&mut Self {
                source,
                // SAFETY: by the caller's promise.
                bound: unsafe { source.bind(mode) },
                mode,
                buffer,
                held: 0..0,
            })
        })
    }

    /// Points to the first of `items`. The caller will soon want those after them, up to `limit`.
    ///
    /// # Safety
    /// The contract of `Evaluate` holds for `items` and up to `limit`. Unless the source is stored,
    /// `items.len()` is at most [`Self::CAPACITY`].
    #[inline(always)]
    pub(crate) unsafe fn run(&mut self, items: Range<usize>, limit: usize) -> *const S::Item {
        if S::STORED {
            return stored_at(self.source).wrapping_add(items.start);
        }
        if items.start < self.held.start || items.end > self.held.end {
            let end = limit.clamp(items.end, items.start + Self::CAPACITY);
            // SAFETY: the caller's promise is passed on.
            unsafe { self.advance(items.start..end) };
        }
        self.buffer.wrapping_add(items.start - self.held.start)
    }

    /// Fills the buffer with `items`. It keeps any at their start that it holds already, so a
    /// reader that moves forward asks for each item once and in order.
    ///
    /// # Safety
    /// The contract of `Evaluate` holds for `items`, which fit in the buffer and do not all lie in
    /// it yet.
    unsafe fn advance(&mut self, items: Range<usize>) {
        let mut kept = 0;
        // SAFETY: the buffer has space for `items`, and those that are kept lie in it.
        unsafe {
            if self.held.contains(&items.start) {
                kept = self.held.end - items.start;
                let from = self.buffer.add(items.start - self.held.start);
                self.buffer.copy_from(from, kept);
            }
            let (new, to) = (items.start + kept..items.end, self.buffer.add(kept));
            compute(self.source, &mut self.bound, new, self.mode, to);
        }
        self.held = items;
    }

    /// Points to the first of `items`, in the share of the buffer that belongs to `lane`.
    ///
    /// # Safety
    /// The contract of `Evaluate` holds for `items`. Unless they are stored, they fit in the lane's
    /// share.
    #[inline(always)]
    pub(crate) unsafe fn run_for(&mut self, lane: usize, items: Range<usize>) -> *const S::Item {
        if S::STORED {
            return stored_at(self.source).wrapping_add(items.start);
        }
        debug_assert!(lane < LANES && items.len() <= Self::CAPACITY / LANES);
        self.held = 0..0;
        // SAFETY: the caller's promise is passed on, and `items` fit in the lane's share.
        unsafe {
            let to = self.buffer.add(lane * (Self::CAPACITY / LANES));
            compute(self.source, &mut self.bound, items, self.mode, to);
            to
        }
    }
}
