//! The CPU code of a reduction that may reorder the items within a leaf.

use std::mem::MaybeUninit;
use std::ops::Range;

use skel_kernel::lanes::{Gang, LANES, Lanes};
use skel_kernel::{Element, Kernel};
use skel_runtime::op::{ACCUMULATORS, LEAF};
use skel_runtime::plan::Mode;

use super::Reduction;
use super::tree::{Tree, halve};
use crate::chain::{Source, any_gang, apply, dispatch, gangs, with_scratch};

const _: () = assert!(ACCUMULATORS.is_multiple_of(LANES));

impl<T, S, K> Reduction<'_, S, K>
where
    T: Element,
    S: Source<Item = T>,
    K: Kernel<(T, T), Output = T>,
{
    /// The node of the tree over `items`, which start at a leaf.
    ///
    /// # Safety
    /// The operands are current, and the CPU supports the mode.
    pub(super) unsafe fn commutative(&self, items: Range<usize>, mode: Mode) -> T {
        // SAFETY: the caller has made the operands current, and `leaves` gets the scratch it needs.
        unsafe {
            with_scratch(2 * ACCUMULATORS, |scratch| {
                dispatch(
                    mode,
                    #[inline(always)]
                    || self.leaves::<false>(items.clone(), mode, scratch),
                    #[inline(always)]
                    || self.leaves::<true>(items.clone(), mode, scratch),
                )
            })
        }
    }

    /// Computes the node over `items`, leaf by leaf. It is lane code if `WIDE`.
    ///
    /// # Safety
    /// As for [`Self::commutative`], and `scratch` holds the accumulators twice. If `WIDE`, the
    /// contract of lane code holds.
    #[inline(always)]
    unsafe fn leaves<const WIDE: bool>(
        &self,
        items: Range<usize>,
        mode: Mode,
        scratch: *mut T,
    ) -> T {
        // SAFETY: the caller's promises are passed on. The totals are written before they are read.
        unsafe {
            let (bound, env) = (self.source.bind(mode), self.operator.bind());
            let join = |left, right| self.operator.one(&env, (left, right));
            let mut tree = Tree::new();
            for start in items.clone().step_by(LEAF) {
                let leaf = start..items.end.min(start + LEAF);
                let left = if WIDE {
                    self.accumulate_in_lanes(&bound, &env, leaf, scratch);
                    LANES
                } else {
                    self.accumulate(&bound, &env, leaf, scratch);
                    ACCUMULATORS
                };
                let totals = std::slice::from_raw_parts_mut(scratch, left);
                tree.push(halve(totals, join), join);
            }
            tree.root(join)
        }
    }

    /// Leaves the accumulators of a commutative leaf at `totals`.
    ///
    /// # Safety
    /// The contract of `Evaluate` holds for the leaf, and `totals` holds the accumulators.
    #[inline(always)]
    unsafe fn accumulate(
        &self,
        bound: &S::Bound,
        env: &K::Env,
        leaf: Range<usize>,
        totals: *mut T,
    ) {
        // SAFETY: the caller's promises are passed on.
        unsafe {
            (0..ACCUMULATORS).for_each(|i| totals.add(i).write(self.initial));
            for Gang { start, count } in gangs(leaf) {
                for lane in 0..count {
                    let total = totals.add(start % ACCUMULATORS + lane);
                    let value = self.source.one(bound, start + lane);
                    total.write(self.operator.one(env, (total.read(), value)));
                }
            }
        }
    }

    /// As `accumulate`, in lane code. It also halves the accumulators down to one gang. Until then
    /// they lie after `totals`, as `Lanes`.
    ///
    /// # Safety
    /// As for [`Self::accumulate`], with twice the scratch. The contract of lane code holds.
    #[inline(always)]
    unsafe fn accumulate_in_lanes(
        &self,
        bound: &S::Bound,
        env: &K::Env,
        leaf: Range<usize>,
        totals: *mut T,
    ) {
        const GANGS: usize = ACCUMULATORS / LANES;
        // SAFETY: the caller's promises are passed on. A `Lanes` is as large as `LANES` items.
        unsafe {
            let wide = totals.add(ACCUMULATORS).cast::<Lanes<T>>();
            for i in 0..GANGS {
                wide.add(i).write(Lanes::splat(&self.initial));
            }
            let mut rest = MaybeUninit::<[T; LANES]>::uninit();
            let rest = rest.as_mut_ptr().cast::<T>();
            for gang in gangs(leaf.clone()) {
                let values = any_gang(self.source, bound, gang);
                if gang.count < LANES {
                    values.write(rest, LANES);
                    break;
                }
                let total = wide.add(gang.start / LANES % GANGS);
                total.write(apply(self.operator, env, total.read(), values));
            }
            if !leaf.end.is_multiple_of(LANES) {
                let last = wide.add(leaf.end / LANES % GANGS);
                last.read().write(totals, LANES);
                for lane in 0..leaf.end % LANES {
                    let pair = (totals.add(lane).read(), rest.add(lane).read());
                    totals.add(lane).write(self.operator.one(env, pair));
                }
                last.write(Lanes::read_all(totals));
            }
            for upper in (1..GANGS).rev() {
                let (lower, upper) = (wide.add(upper - (1 << upper.ilog2())), wide.add(upper));
                lower.write(apply(self.operator, env, lower.read(), upper.read()));
            }
            wide.read().write(totals, LANES);
        }
    }
}
