//! A sequence in memory for each lane.

use std::ops::Range;

use super::{LANES, Lanes};
use crate::Element;

/// Where each lane's sequence starts, and how far apart its items lie.
pub(crate) struct Strands<T> {
    firsts: [*const T; LANES],
    step: usize,
}

impl<T: Element> Strands<T> {
    #[inline(always)]
    pub(crate) fn new(firsts: [*const T; LANES], step: usize) -> Self {
        Self { firsts, step }
    }

    /// `count` runs of `len` items, end to end. Spare lanes repeat the last.
    #[inline(always)]
    pub(crate) fn evenly(first: *const T, len: usize, count: usize) -> Self {
        let mut firsts = [first; LANES];
        for (lane, start) in firsts.iter_mut().enumerate() {
            *start = first.wrapping_add(lane.min(count - 1) * len);
        }
        Self::new(firsts, 1)
    }

    /// Item `index` of each.
    #[inline(always)]
    pub(crate) unsafe fn get(&self, index: usize) -> Lanes<T> {
        Lanes::gather(
            #[inline(always)]
            |lane| self.firsts[lane].add(index * self.step),
        )
    }

    /// Visits these items in order.
    #[inline(always)]
    pub(crate) unsafe fn for_each(&self, indices: Range<usize>, mut visit: impl FnMut(Lanes<T>)) {
        for index in indices {
            visit(self.get(index));
        }
    }
}
