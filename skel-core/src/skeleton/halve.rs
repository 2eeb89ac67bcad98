//! How the accumulators of a commutative reduction join.

/// Joins the upper half of `totals` to the lower until one is left. Their number is a power of two.
#[inline(always)]
pub(crate) fn halve<T: Copy>(totals: &mut [T], join: impl Fn(T, T) -> T) -> T {
    for half in (0..totals.len().ilog2()).rev().map(|level| 1 << level) {
        let (lower, upper) = totals.split_at_mut(half);
        for (a, b) in lower.iter_mut().zip(upper) {
            *a = join(*a, *b);
        }
    }
    totals[0]
}
