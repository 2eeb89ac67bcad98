//! Merging on one thread.

use std::hint::select_unpredictable;
use std::slice;

use skel_kernel::{Element, Kernel};
use skel_runtime::fault::{self, Cause};
use skel_runtime::plan::Mode;

use crate::chain::in_scalars;

/// A merge of at least so many items first looks whether they are in order already.
const WORTH_LOOKING: usize = 32;

/// Sorts a few items. A fault loses none.
#[inline(always)]
pub(super) fn insert_each<T: Copy>(items: &mut [T], precedes: impl Fn(T, T) -> bool) {
    for sorted in 1..items.len() {
        let (item, mut place) = (items[sorted], sorted);
        while place > 0 && precedes(item, items[place - 1]) {
            (items[place - 1], items[place]) = (item, items[place - 1]);
            place -= 1;
        }
    }
}

#[inline(always)]
pub(super) fn disorder() -> ! {
    fault::raise(Cause::Disorder, fault::here(), 0, 0)
}

/// Merges from both ends at once, so that the core has two comparisons under way. It writes each item
/// once, or faults.
///
/// # Safety
/// `to` has space for all items, and overlaps none.
#[inline(always)]
pub(super) unsafe fn merge<T: Copy>(
    mut a: &[T],
    mut b: &[T],
    mut to: *mut T,
    precedes: impl Fn(T, T) -> bool,
) {
    // SAFETY: each end takes no more items than the shorter side has, whatever `precedes` says.
    unsafe {
        let is_ordered = |a: &[T], b: &[T]| !precedes(b[0], a[a.len() - 1]);
        while let steps @ 1.. = a.len().min(b.len()) {
            if a.len() + b.len() >= WORTH_LOOKING && is_ordered(a, b) {
                break;
            }
            let (mut left, mut right) = (a.as_ptr_range(), b.as_ptr_range());
            let mut end = to.add(a.len() + b.len());
            for _ in 0..steps {
                let takes_right = precedes(*right.start, *left.start);
                to.write(*select_unpredictable(takes_right, right.start, left.start));
                left.start = left.start.add(usize::from(!takes_right));
                right.start = right.start.add(usize::from(takes_right));
                (to, end) = (to.add(1), end.sub(1));

                let takes_left = precedes(*right.end.sub(1), *left.end.sub(1));
                end.write(*select_unpredictable(takes_left, left.end, right.end).sub(1));
                left.end = left.end.sub(usize::from(takes_left));
                right.end = right.end.sub(usize::from(!takes_left));
            }
            if left.start > left.end || right.start > right.end {
                disorder();
            }
            a = slice::from_raw_parts(left.start, left.end.offset_from_unsigned(left.start));
            b = slice::from_raw_parts(right.start, right.end.offset_from_unsigned(right.start));
        }
        if a.len() + b.len() > 0 {
            to.copy_from_nonoverlapping(a.as_ptr(), a.len());
            to.add(a.len())
                .copy_from_nonoverlapping(b.as_ptr(), b.len());
        }
    }
}

/// # Safety
/// The captures are current, the CPU supports the mode, and `spare` has space for the items.
pub(super) unsafe fn sort<T: Element>(
    precedes: &impl Kernel<(T, T), Output = bool>,
    items: &mut [T],
    spare: *mut T,
    mode: Mode,
) {
    // SAFETY: by the caller's promise. Each level fills the other of the two buffers.
    unsafe {
        in_scalars(
            mode,
            #[inline(always)]
            || {
                let env = precedes.bind();
                let precedes = |a, b| precedes.one(&env, (a, b));
                for pair in items.as_chunks_mut().0 {
                    let [a, b] = *pair;
                    *pair = select_unpredictable(precedes(b, a), [b, a], [a, b]);
                }
                let (len, first) = (items.len(), items.as_mut_ptr());
                let (mut from, mut to, mut run) = (first, spare, 2);
                while run < len {
                    for start in (0..len).step_by(2 * run) {
                        let both =
                            slice::from_raw_parts(from.add(start), (2 * run).min(len - start));
                        let (a, b) = both.split_at(run.min(both.len()));
                        merge(a, b, to.add(start), precedes);
                    }
                    (from, to, run) = (to, from, 2 * run);
                }
                if from != first {
                    first.copy_from_nonoverlapping(from, len);
                }
            },
        );
    }
}
