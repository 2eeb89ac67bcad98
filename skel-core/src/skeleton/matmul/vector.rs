//! The product of a matrix and a vector, in lane code.
//!
//! Each item of the matrix is used once, so nothing is packed. A lane has one of the matrix's lines.

use skel_kernel::lanes::{LANES, Lanes, with_simd};
use skel_kernel::{Element, Kernel};

use super::block::{Block, Lines, pieces};
use crate::chain::gangs;

/// Lines that lie side by side take so many steps at a time. As many streams of memory are then read
/// at once, and a total is loaded and stored once for all.
const STEPS: usize = 8;

impl<T: Element, A: Element, B: Element, K: Kernel<(T, A, B), Output = T>> Block<'_, T, A, B, K> {
    /// # Safety
    /// The contracts of the type and of lane code hold. The block is one row, or the product has one
    /// column.
    pub(super) unsafe fn with_vector(&self) {
        // SAFETY: the caller's promise is passed on. Either way the totals lie side by side.
        unsafe {
            self.start();
            with_simd(
                #[inline(always)]
                || {
                    let env = &self.kernel.bind();
                    if self.left.count == 1 {
                        fold(
                            (self.right, self.left),
                            self.depth,
                            self.totals,
                            #[inline(always)]
                            |totals, right, left| self.step(env, totals, left, right),
                        );
                    } else {
                        fold(
                            (self.left, self.right),
                            self.depth,
                            self.totals,
                            #[inline(always)]
                            |totals, left, right| self.step(env, totals, left, right),
                        );
                    }
                },
            );
        }
    }
}

/// Takes `depth` steps of the total of each of the matrix's lines. `step` gets the matrix's items
/// before the vector's.
///
/// # Safety
/// The contract of lane code holds, the items are current, and the totals are the caller's.
#[inline(always)]
unsafe fn fold<T: Element, M: Element, V: Element>(
    (matrix, vector): (Lines<M>, Lines<V>),
    depth: usize,
    totals: *mut T,
    step: impl Fn(Lanes<T>, Lanes<M>, Lanes<V>) -> Lanes<T>,
) {
    let side_by_side = matrix.side_by_side();
    // SAFETY: by the caller's promise.
    unsafe {
        for ks in pieces(if side_by_side > 0 { depth } else { 0 }, STEPS) {
            for line in (0..side_by_side).step_by(LANES) {
                let mut own = Lanes::read_all(totals.add(line));
                for k in ks.clone() {
                    let items = Lanes::read_all(matrix.at(0, k).add(line));
                    own = step(own, items, Lanes::splat(vector.at(0, k)));
                }
                own.write(totals.add(line), LANES);
            }
        }
        for gang in gangs(side_by_side..matrix.count) {
            let (mut own, mut next) = (Lanes::read(totals, gang), vector.first);
            matrix.for_each(
                gang,
                depth,
                #[inline(always)]
                |items| {
                    own = step(own, items, Lanes::splat(next));
                    next = next.wrapping_offset(vector.along);
                },
            );
            own.write(totals.add(gang.start), gang.count);
        }
    }
}
