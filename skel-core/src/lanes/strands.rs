//! A sequence in memory for each lane.

use std::ops::Range;

use super::value::is_scalar;
use super::{LANES, Lanes, arch};
use crate::Element;

/// How many neighbouring items of each strand are moved at once.
pub(crate) const QUAD: usize = 4;

/// Where each lane's sequence starts, and how far apart its items lie.
pub(crate) struct Strands<T> {
    firsts: [*const T; LANES],
    steps: [isize; LANES],
    /// The step, if all lanes have the same.
    common: Option<isize>,
}

impl<T: Element> Strands<T> {
    /// Whether a quad of neighbours moves faster than its items do one by one.
    pub(crate) const HAS_QUADS: bool = is_scalar::<T>() && matches!(size_of::<T>(), 4 | 8);

    #[inline(always)]
    pub(crate) fn new(firsts: [*const T; LANES], step: usize) -> Self {
        Self {
            firsts,
            steps: [step as isize; LANES],
            common: Some(step as isize),
        }
    }

    #[inline(always)]
    pub(crate) fn with_steps(firsts: [*const T; LANES], steps: [isize; LANES]) -> Self {
        Self {
            firsts,
            steps,
            common: (steps == [steps[0]; LANES]).then_some(steps[0]),
        }
    }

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
        Self::new(firsts, 1)
    }

    /// Item `index` of each.
    #[inline(always)]
    pub(crate) unsafe fn get(&self, index: usize) -> Lanes<T> {
        match self.common {
            Some(step) => Lanes::gather(
                #[inline(always)]
                |lane| self.firsts[lane].offset(index as isize * step),
            ),
            None => Lanes::gather(
                #[inline(always)]
                |lane| self.firsts[lane].offset(index as isize * self.steps[lane]),
            ),
        }
    }

    /// The items from `index` on.
    #[inline(always)]
    pub(crate) unsafe fn quad(&self, index: usize) -> [Lanes<T>; QUAD] {
        let mut quad = [Lanes::uninit(); QUAD];
        match self.common {
            Some(1) if Self::HAS_QUADS => quad = arch::read_quads(&self.firsts, index as isize),
            Some(-1) if Self::HAS_QUADS => {
                let [a, b, c, d] = arch::read_quads(&self.firsts, -(index as isize) - 3);
                quad = [d, c, b, a];
            }
            Some(0) => quad = [self.get(0); QUAD],
            _ => {
                for (n, items) in quad.iter_mut().enumerate() {
                    *items = self.get(index + n);
                }
            }
        }
        quad
    }

    /// Visits these items in order.
    #[inline(always)]
    pub(crate) unsafe fn for_each(
        &self,
        mut indices: Range<usize>,
        mut visit: impl FnMut(Lanes<T>),
    ) {
        while Self::HAS_QUADS && matches!(self.common, Some(-1..=1)) && indices.len() >= QUAD {
            for items in self.quad(indices.start) {
                visit(items);
            }
            indices.start += QUAD;
        }
        for index in indices {
            visit(self.get(index));
        }
    }

    /// Overwrites item `index` of each. The strands are writable, and come from [`Self::new`].
    #[inline(always)]
    pub(crate) unsafe fn set(&self, index: usize, items: Lanes<T>) {
        let mut all = std::mem::MaybeUninit::<[T; LANES]>::uninit();
        items.write(all.as_mut_ptr().cast(), LANES);
        for (first, item) in self.firsts.iter().zip(all.assume_init_ref()) {
            (first.cast_mut().offset(index as isize * self.steps[0])).write(*item);
        }
    }

    /// Overwrites the items from `index` on, as [`Self::set`] does.
    #[inline(always)]
    pub(crate) unsafe fn set_quad(&self, index: usize, quad: [Lanes<T>; QUAD]) {
        if Self::HAS_QUADS && self.common == Some(1) {
            return arch::write_quads(&self.firsts, index, quad);
        }
        for (n, items) in quad.into_iter().enumerate() {
            self.set(index + n, items);
        }
    }
}
