//! How the partial results of a reduction join.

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
