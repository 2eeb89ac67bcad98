//! How the partial results of a reduction join.

use skel_kernel::lanes::LANES;
use smallvec::SmallVec;

/// Joins values in a binary tree that is aligned on powers of two, as they arrive.
pub(super) struct Tree<T> {
    /// The roots of the finished subtrees, one for each set bit of `count`, the largest first.
    roots: SmallVec<[T; 8]>,
    count: usize,
}

impl<T: Copy> Tree<T> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self {
            roots: SmallVec::new(),
            count: 0,
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, value: T, join: impl Fn(T, T) -> T) {
        let kept = self.roots.len() - self.count.trailing_ones() as usize;
        let joined = self.roots[kept..]
            .iter()
            .rfold(value, |right, left| join(*left, right));
        self.roots.truncate(kept);
        self.roots.push(joined);
        self.count += 1;
    }

    #[inline(always)]
    pub(super) fn root(&self, join: impl Fn(T, T) -> T) -> T {
        let roots = self.roots.iter().rev().copied();
        roots
            .reduce(|right, left| join(left, right))
            .expect("a pass has items")
    }
}

/// Joins the upper half of `totals` to the lower until one is left. Their number is a power of two.
#[inline(always)]
pub(super) fn halve<T: Copy>(totals: &mut [T], join: impl Fn(T, T) -> T) -> T {
    for half in (0..totals.len().ilog2()).rev().map(|level| 1 << level) {
        let (lower, upper) = totals.split_at_mut(half);
        for (a, b) in lower.iter_mut().zip(upper) {
            *a = join(*a, *b);
        }
    }
    totals[0]
}

/// Joins up to a gang of values as neighbours, level by level.
#[inline(always)]
pub(super) fn neighbours<T: Copy>(values: &mut [T], join: impl Fn(T, T) -> T) -> T {
    for level in 0..LANES.ilog2() {
        for pair in 0..LANES >> (level + 1) {
            let (left, right) = ((2 * pair) << level, (2 * pair + 1) << level);
            if right < values.len() {
                values[left] = join(values[left], values[right]);
            }
        }
    }
    values[0]
}

/// The same address, for writing accumulators back. If the optimiser knew it, it would turn a
/// minimum into a masked store, which is slow with AVX2.
#[inline(always)]
pub(super) fn disguised<T>(accumulators: *mut T) -> *mut T {
    std::hint::black_box(accumulators)
}
