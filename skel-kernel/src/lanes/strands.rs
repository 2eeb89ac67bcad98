//! A *strand*, or sequence in memory, for each lane.

use std::ops::Range;

use super::value::is_scalar;
use super::{LANES, Lanes, arch};
use crate::Element;

/// How many neighbouring items of each strand are moved at once.
pub const QUAD: usize = 4;

/// Where each lane's sequence starts.
pub struct Strands<T>(pub [*const T; LANES]);

impl<T: Element> Strands<T> {
    /// Whether a quad moves faster than its items do one by one.
    pub const HAS_QUADS: bool = is_scalar::<T>() && matches!(size_of::<T>(), 4 | 8);

    /// How many scalars of 8 or 16 bits move at once, between a strand and gangs in memory.
    const SMALL_RUN: Option<usize> = match size_of::<T>() {
        size @ (1 | 2) if is_scalar::<T>() => Some(16 / size),
        _ => None,
    };

    /// `count` runs of `len` items, end to end. Spare lanes repeat the last run.
    #[inline(always)]
    pub fn evenly(mut next: *const T, len: usize, count: usize) -> Self {
        let mut firsts = [next; LANES];
        for (lane, first) in firsts.iter_mut().enumerate() {
            *first = next;
            if count == LANES || lane + 1 < count {
                next = next.wrapping_add(len);
            }
        }
        Self(firsts)
    }

    /// Item `index` of each strand.
    #[inline(always)]
    pub unsafe fn get(&self, index: usize) -> Lanes<T> {
        Lanes::gather(
            #[inline(always)]
            |lane| self.0[lane].add(index),
        )
    }

    /// The `QUAD` items of each strand from `index` on.
    #[inline(always)]
    pub unsafe fn quad(&self, index: usize) -> [Lanes<T>; QUAD] {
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

    /// Visits each strand's items at `indices`, in order.
    #[inline(always)]
    pub unsafe fn for_each(&self, mut indices: Range<usize>, mut visit: impl FnMut(Lanes<T>)) {
        while Self::HAS_QUADS && indices.len() >= QUAD {
            // Unlike the array's own iterator, this loop is unrolled early, and the quad stays in registers.
            let quad = self.quad(indices.start);
            #[allow(clippy::needless_range_loop)]
            for n in 0..QUAD {
                visit(quad[n]);
            }
            indices.start += QUAD;
        }
        for index in indices {
            visit(self.get(index));
        }
    }

    /// Copies the first `len` items of each strand to as many gangs.
    #[inline(always)]
    pub unsafe fn read_into(&self, mut to: *mut Lanes<T>, len: usize) {
        let mut done = 0;
        while let Some(run) = Self::SMALL_RUN
            && done + run <= len
        {
            arch::read_small(&self.0, done, to);
            (done, to) = (done + run, to.add(run));
        }
        self.for_each(
            done..len,
            #[inline(always)]
            |items| {
                to.write(items);
                to = to.add(1);
            },
        );
    }

    /// Overwrites the first `len` items of each strand from as many gangs.
    ///
    /// # Safety
    /// The strands are writable.
    #[inline(always)]
    pub unsafe fn write_from(&self, from: *const Lanes<T>, len: usize) {
        let (run, mut done) = (Self::SMALL_RUN.unwrap_or(QUAD), 0);
        while done + run <= len {
            match Self::SMALL_RUN {
                Some(_) => arch::write_small(&self.0, done, from.add(done)),
                None => self.set_quad(done, *from.add(done).cast()),
            }
            done += run;
        }
        for index in done..len {
            self.set(index, *from.add(index));
        }
    }

    /// Overwrites item `index` of each strand.
    ///
    /// # Safety
    /// The strands are writable.
    #[inline(always)]
    pub unsafe fn set(&self, index: usize, items: Lanes<T>) {
        let mut all = std::mem::MaybeUninit::<[T; LANES]>::uninit();
        items.write(all.as_mut_ptr().cast(), LANES);
        for (first, item) in self.0.iter().zip(all.assume_init_ref()) {
            first.cast_mut().add(index).write(*item);
        }
    }

    /// Overwrites the `QUAD` items of each strand from `index` on.
    ///
    /// # Safety
    /// The strands are writable.
    #[inline(always)]
    pub unsafe fn set_quad(&self, index: usize, quad: [Lanes<T>; QUAD]) {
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
pub const fn is_light<T>() -> bool {
    size_of::<T>() <= 256
}

/// Hints that `len` items from `first` on will soon be used. They need not exist.
#[inline(always)]
pub fn prefetch<T>(first: *const T, len: usize) {
    const CACHE_LINE: usize = 64;
    for line in 0..(len * size_of::<T>()).div_ceil(CACHE_LINE) {
        arch::prefetch(first.wrapping_byte_add(line * CACHE_LINE));
    }
}

/// The least length from `len` up that is an odd number of gangs. Strands that lie
/// this far apart do not crowd into a few sets of the cache.
pub fn staggered(len: usize) -> usize {
    (len.div_ceil(LANES) | 1) * LANES
}
