//! The CPU code that joins scanned segments with what comes before them.

use std::ops::Range;
use std::slice;

use skel_kernel::{Element, Kernel};
use skel_runtime::op::SCAN_TILE;
use skel_runtime::plan::Mode;

use super::segments::Segments;
use crate::chain::in_scalars;

impl<T: Element, K: Kernel<(T, T), Output = T>> Segments<'_, T, K> {
    /// Scans the totals of each tile's segments in place, so that each is the next one's prefix and
    /// the last is the tile's total.
    ///
    /// # Safety
    /// The operands are current, the CPU supports the mode, and the totals of these tiles'
    /// segments are written and the caller's.
    pub(super) unsafe fn prefixes(&self, tiles: Range<usize>, mode: Mode, totals: *mut T) {
        // SAFETY: by the caller's promise.
        unsafe {
            in_scalars(
                mode,
                #[inline(always)]
                || {
                    let env = self.operator.bind();
                    for tile in tiles {
                        let segments = self.segments_of(tile..tile + 1);
                        let mut total = *totals.wrapping_add(segments.start);
                        for segment in segments.skip(1) {
                            total = self
                                .operator
                                .one(&env, (total, *totals.wrapping_add(segment)));
                            totals.wrapping_add(segment).write(total);
                        }
                    }
                },
            );
        }
    }

    /// Replaces the totals of `tiles`, which lie at `place(tile)`, with their carries. `carry` is
    /// that of the first, and becomes that of the tile after the last, if there is one.
    ///
    /// # Safety
    /// The operands are current, the CPU supports the mode, and those totals are the caller's.
    pub(super) unsafe fn carry(
        &self,
        carry: &mut T,
        tiles: Range<usize>,
        mode: Mode,
        place: impl Fn(usize) -> *mut T,
    ) {
        // SAFETY: by the caller's promise.
        unsafe {
            in_scalars(
                mode,
                #[inline(always)]
                || {
                    let (env, last) = (self.operator.bind(), self.tiles() - 1);
                    for tile in tiles {
                        let total = place(tile).replace(*carry);
                        if tile < last {
                            *carry = self.operator.one(&env, (*carry, total));
                        }
                    }
                },
            );
        }
    }

    /// Joins each of `items` with its segment's prefix, if `prefixes` has the scanned totals, and
    /// then with its tile's carry, if that is given. The optimiser vectorises this for the
    /// operators that are cheap enough for it to matter.
    ///
    /// # Safety
    /// The operands are current, the CPU supports the mode, and `items` are the caller's. They have
    /// been scanned, and joined with their prefixes unless those are given.
    #[inline(never)]
    pub(super) unsafe fn join(
        &self,
        items: Range<usize>,
        mode: Mode,
        output: *mut T,
        (prefixes, carry_of): (Option<*mut T>, &dyn Fn(usize) -> Option<T>),
    ) {
        let size = Self::SIZE * if prefixes.is_some() { 1 } else { SCAN_TILE };
        // SAFETY: by the caller's promise. The slices leave out what has not been written.
        unsafe {
            in_scalars(
                mode,
                #[inline(always)]
                || {
                    let env = self.operator.bind();
                    let join = |left, right| self.operator.one(&env, (left, right));
                    let (mut start, mut carry) = (items.start / size * size, None);
                    while start < items.end {
                        let (segment, first) = (start / Self::SIZE, start.max(items.start));
                        if segment % SCAN_TILE == 0 || start <= items.start {
                            carry = carry_of(segment / SCAN_TILE);
                        }
                        let prefix = (prefixes.filter(|_| segment % SCAN_TILE != 0))
                            .map(|totals| *totals.wrapping_add(segment - 1));
                        let is_open = self.exclusive && first == start;
                        let rest = first + usize::from(is_open)..items.end.min(start + size);
                        let rest = slice::from_raw_parts_mut(output.add(rest.start), rest.len());
                        start += size;
                        let before = match (carry, prefix) {
                            (Some(carry), Some(prefix)) => {
                                let both = |it: &mut T| *it = join(carry, join(prefix, *it));
                                // A loop of known length needs no scalar end.
                                match rest.len() == Self::SIZE {
                                    true => rest[..Self::SIZE].iter_mut().for_each(both),
                                    false => rest.iter_mut().for_each(both),
                                }
                                is_open.then(|| join(carry, prefix))
                            }
                            (Some(only), None) | (None, Some(only)) => {
                                rest.iter_mut().for_each(|it| *it = join(only, *it));
                                is_open.then_some(only)
                            }
                            (None, None) => None,
                        };
                        before.inspect(|&before| output.add(first).write(before));
                    }
                },
            );
        }
    }
}
