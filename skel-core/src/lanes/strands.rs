//! A sequence in memory for each lane.

use std::ops::Range;

use super::value::is_scalar;
use super::{LANES, Lanes, arch};
use crate::Element;

/// How many neighbouring items of each strand are moved at once.
pub(crate) const QUAD: usize = 4;

/// Where each lane's sequence starts.
pub(crate) struct Strands<T>(pub(crate) [*const T; LANES]);

impl<T: Element> Strands<T> {
    /// Whether a quad moves faster than its items do one by one.
    pub(crate) const HAS_QUADS: bool = is_scalar::<T>() && matches!(size_of::<T>(), 4 | 8);

    /// `count` runs of `len` items, end to end. Spare lanes repeat the last.
    #[inline(always)]
    pub(crate) fn evenly(mut next: *const T, len: usize, count: usize) -> Self {
        let mut firsts = [next; LANES];
        for (lane, first) in firsts.iter_mut().enumerate() {
            *first = next;
            if count == LANES || lane + 1 < count {
                next = next.wrapping_add(len);
            }
        }
        Self(firsts)
    }

    /// Item `index` of each.
    #[inline(always)]
    pub(crate) unsafe fn get(&self, index: usize) -> Lanes<T> {
        Lanes::gather(
            #[inline(always)]
            |lane| self.0[lane].add(index),
        )
    }

    /// The items from `index` on.
    #[inline(always)]
    pub(crate) unsafe fn quad(&self, index: usize) -> [Lanes<T>; QUAD] {
        if Self::HAS_QUADS {
            return arch::read_quads(&self.0, index);
        }
        [
            self.get(index),
            self.get(index + 1),
            self.get(index + 2),
            self.get(index + 3),
        ]
    }

    /// Visits these items in order.
    #[inline(always)]
    pub(crate) unsafe fn for_each(
        &self,
        mut indices: Range<usize>,
        mut visit: impl FnMut(Lanes<T>),
    ) {
        while Self::HAS_QUADS && indices.len() >= QUAD {
            for items in self.quad(indices.start) {
                visit(items);
            }
            indices.start += QUAD;
        }
        for index in indices {
            visit(self.get(index));
        }
    }

    /// Overwrites item `index` of each.
    ///
    /// # Safety
    /// The strands are writable.
    #[inline(always)]
    pub(crate) unsafe fn set(&self, index: usize, items: Lanes<T>) {
        let mut all = std::mem::MaybeUninit::<[T; LANES]>::uninit();
        items.write(all.as_mut_ptr().cast(), LANES);
        for (first, item) in self.0.iter().zip(all.assume_init_ref()) {
            first.cast_mut().add(index).write(*item);
        }
    }

    /// Overwrites the items from `index` on.
    ///
    /// # Safety
    /// The strands are writable.
    #[inline(always)]
    pub(crate) unsafe fn set_quad(&self, index: usize, quad: [Lanes<T>; QUAD]) {
        if Self::HAS_QUADS {
            return arch::write_quads(&self.0, index, quad);
        }
        for (n, items) in quad.into_iter().enumerate() {
            self.set(index + n, items);
        }
    }
}

/// Whether sixteen such items are worth gathering from far apart. Larger ones cost more to
/// transpose than lanes save, and crowd the stack.
pub(crate) const fn is_light<T>() -> bool {
    size_of::<T>() <= 256
}

/// Hints that `len` items from `first` on will soon be used. They need not exist.
#[inline(always)]
pub(crate) fn prefetch<T>(first: *const T, len: usize) {
    const CACHE_LINE: usize = 64;
    for line in 0..(len * size_of::<T>()).div_ceil(CACHE_LINE) {
        arch::prefetch(first.wrapping_byte_add(line * CACHE_LINE));
    }
}

/// The least length from `len` up that is an odd number of groups. Strands that lie
/// this far apart do not crowd into a few sets of the cache.
pub(crate) fn staggered(len: usize) -> usize {
    (len.div_ceil(LANES) | 1) * LANES
}
