//! The CPU code of a reduction that may reorder the items within a leaf.
//!
//! Only the loop over a leaf is compiled for each chain. The rest depends on the operator alone, so
//! all sums of one type share it.

use std::ops::Range;

use skel_kernel::lanes::{LANES, Lanes};
use skel_kernel::{Element, Kernel};
use skel_runtime::op::{ACCUMULATORS, LEAF};
use skel_runtime::plan::Mode;

use super::Reduction;
use super::tree::{Tree, disguised, halve};
use crate::chain::{Source, any_gang, apply, dispatch, gangs, in_registers, with_scratch};

const GANGS: usize = ACCUMULATORS / LANES;

const _: () = assert!(GANGS * LANES == ACCUMULATORS);

/// Joins a leaf's items into the accumulators. In lane code those are `GANGS` gangs, and the items
/// after the last full gang are only written behind them.
type Accumulate<'a, T> = &'a mut dyn FnMut(Range<usize>, *mut T);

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
        // SAFETY: by the caller's promise. The accumulators have the form that the mode asks for.
        unsafe {
            let mut bound = self.source.bind(mode);
            self.source.expect(&bound, items.clone());
            let bound = &raw mut bound;
            node(
                self.operator,
                &self.initial,
                items,
                mode,
                &mut |leaf, totals| {
                    dispatch(
                        mode,
                        #[inline(always)]
                        || {
                            in_registers(
                                bound,
                                #[inline(always)]
                                |bound| self.accumulate(bound, leaf.clone(), totals),
                            )
                        },
                        #[inline(always)]
                        || {
                            in_registers(
                                bound,
                                #[inline(always)]
                                |bound| self.accumulate_gangs(bound, leaf.clone(), totals.cast()),
                            )
                        },
                    );
                },
            )
        }
    }

    /// # Safety
    /// The contract of `Evaluate` holds for the leaf, and `totals` holds the accumulators.
    #[inline(always)]
    unsafe fn accumulate(&self, bound: &S::Bound, leaf: Range<usize>, totals: *mut T) {
        let (mut start, end) = (leaf.start, leaf.end);
        // SAFETY: the caller's promises are passed on.
        unsafe {
            let env = self.operator.bind();
            while start < end {
                for index in 0..ACCUMULATORS.min(end - start) {
                    let value = self.source.one::<false>(bound, start + index);
                    let total = totals.add(index);
                    total.write(self.operator.one(&env, (total.read(), value)));
                }
                start += ACCUMULATORS;
            }
        }
    }

    /// # Safety
    /// As for [`Self::accumulate`], with space for one more gang. The contract of lane code holds.
    #[inline(always)]
    unsafe fn accumulate_gangs(&self, bound: &S::Bound, leaf: Range<usize>, totals: *mut Lanes<T>) {
        // SAFETY: the caller's promises are passed on.
        unsafe {
            let (env, to) = (self.operator.bind(), disguised(totals));
            for gang in gangs(leaf) {
                let values = any_gang(self.source, bound, gang);
                if gang.count < LANES {
                    return totals.add(GANGS).write(values);
                }
                let turn = gang.start / LANES % GANGS;
                to.add(turn)
                    .write(apply(self.operator, &env, totals.add(turn).read(), values));
            }
        }
    }
}

/// Computes the node over `items`, leaf by leaf.
///
/// # Safety
/// The operator's captures are current, and the CPU supports the mode.
#[inline(never)]
unsafe fn node<T: Element, K: Kernel<(T, T), Output = T>>(
    operator: &K,
    identity: &T,
    items: Range<usize>,
    mode: Mode,
    accumulate: Accumulate<'_, T>,
) -> T {
    let accumulate = &raw mut *accumulate;
    // SAFETY: by the caller's promise. The scratch has the accumulators, and two more gangs.
    with_scratch(ACCUMULATORS + 2 * LANES, |totals: *mut T| unsafe {
        let env = operator.bind();
        dispatch(
            mode,
            #[inline(always)]
            || {
                over_leaves(
                    operator,
                    &env,
                    items.clone(),
                    #[inline(always)]
                    |leaf| {
                        (0..ACCUMULATORS).for_each(|i| totals.add(i).write(*identity));
                        (*accumulate)(leaf, totals);
                        std::slice::from_raw_parts_mut(totals, ACCUMULATORS)
                    },
                )
            },
            #[inline(always)]
            || {
                over_leaves(
                    operator,
                    &env,
                    items.clone(),
                    #[inline(always)]
                    |leaf| {
                        let gangs = totals.cast::<Lanes<T>>();
                        for i in 0..GANGS {
                            gangs.add(i).write(Lanes::splat(identity));
                        }
                        (*accumulate)(leaf.clone(), totals);
                        halve_gangs(operator, &env, leaf.end, gangs).write(totals, LANES);
                        std::slice::from_raw_parts_mut(totals, LANES)
                    },
                )
            },
        )
    })
}

/// Halves what is left of each leaf's accumulators, and joins the leaves.
#[inline(always)]
fn over_leaves<'a, T: Element, K: Kernel<(T, T), Output = T>>(
    operator: &K,
    env: &K::Env,
    items: Range<usize>,
    totals: impl Fn(Range<usize>) -> &'a mut [T],
) -> T {
    let (join, mut tree) = (|left, right| operator.one(env, (left, right)), Tree::new());
    for start in items.clone().step_by(LEAF) {
        tree.push(
            halve(totals(start..items.end.min(start + LEAF)), join),
            join,
        );
    }
    tree.root(join)
}

/// Joins the items after the last full gang of a leaf that ends at `end`, and then halves the
/// accumulators down to one gang.
///
/// # Safety
/// The contract of lane code holds. `gangs` is as [`Accumulate`] leaves it, with one to spare.
#[inline(always)]
unsafe fn halve_gangs<T: Element, K: Kernel<(T, T), Output = T>>(
    operator: &K,
    env: &K::Env,
    end: usize,
    gangs: *mut Lanes<T>,
) -> Lanes<T> {
    // SAFETY: by the caller's promise. A `Lanes` is as large as `LANES` items.
    unsafe {
        if !end.is_multiple_of(LANES) {
            let last = gangs.add(end / LANES % GANGS);
            let [rest, totals] = [GANGS, GANGS + 1].map(|gang| gangs.add(gang).cast::<T>());
            gangs.add(GANGS).read().write(rest, LANES);
            last.read().write(totals, LANES);
            for lane in 0..end % LANES {
                let pair = (totals.add(lane).read(), rest.add(lane).read());
                totals.add(lane).write(operator.one(env, pair));
            }
            last.write(Lanes::read_all(totals));
        }
        for upper in (1..GANGS).rev() {
            let (lower, upper) = (gangs.add(upper - (1 << upper.ilog2())), gangs.add(upper));
            lower.write(apply(operator, env, lower.read(), upper.read()));
        }
        gangs.read()
    }
}
