//! The tree of a reduction that keeps the items' order, on the CPU.
//!
//! A *node* has a run for each lane, and a leaf has a node for each lane. So lane code transposes
//! twice: once to fold a node's runs side by side, and once to join the runs of a leaf's nodes.

use std::ops::Range;
use std::slice;

use skel_kernel::lanes::{self, Gang, LANES, Lanes, QUAD, Simd, Strands};
use skel_kernel::{Element, Kernel};
use skel_runtime::op::{LEAF, RUN};
use skel_runtime::plan::Mode;

use super::Reduction;
use super::tree::{Tree, neighbours};
use crate::chain::{Source, any_gang, apply, dispatch, gangs, stored_at, with_scratch};

const NODE: usize = LANES * RUN;

const _: () = assert!(RUN == LANES && LEAF == LANES * NODE);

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
    pub(super) unsafe fn ordered(&self, items: Range<usize>, mode: Mode) -> T {
        // SAFETY: by the caller's promise. Each scratch has the size that its user needs.
        with_scratch(NODE, |runs| unsafe {
            dispatch(
                mode,
                #[inline(always)]
                || self.in_scalars(items.clone(), mode, runs),
                #[inline(always)]
                || {
                    with_scratch(
                        LANES,
                        #[inline(always)]
                        |square| self.in_lanes(items.clone(), square, runs.cast()),
                    )
                },
            )
        })
    }

    /// # Safety
    /// As for [`Self::ordered`], and `runs` holds [`LANES`] items.
    #[inline(always)]
    unsafe fn in_scalars(&self, items: Range<usize>, mode: Mode, runs: *mut T) -> T {
        // SAFETY: by the caller's promise.
        unsafe {
            let (bound, env) = (self.source.bind(mode), self.operator.bind());
            let join = |left, right| self.operator.one(&env, (left, right));
            let mut tree = Tree::new();
            self.source.expect(&bound, items.clone());
            for start in items.clone().step_by(NODE) {
                let node = start..items.end.min(start + NODE);
                let total = self.fold_node(
                    &env,
                    node,
                    runs,
                    #[inline(always)]
                    |item| self.source.one::<false>(&bound, item),
                );
                tree.push(total, join);
            }
            tree.root(join)
        }
    }

    /// Folds each run of a node into `runs`, in scalar code, and joins those.
    ///
    /// # Safety
    /// `runs` holds [`LANES`] items.
    #[inline(always)]
    unsafe fn fold_node(
        &self,
        env: &K::Env,
        node: Range<usize>,
        runs: *mut T,
        item: impl Fn(usize) -> T,
    ) -> T {
        let join = |left, right| self.operator.one(env, (left, right));
        for (index, Gang { start, count }) in gangs(node.clone()).enumerate() {
            let mut total = self.initial;
            for number in start..start + count {
                let value = item(number);
                total = match number == start && start > 0 {
                    true => value,
                    false => join(total, value),
                };
            }
            // SAFETY: a node has at most so many runs.
            unsafe { runs.add(index).write(total) };
        }
        // SAFETY: these have just been written.
        neighbours(
            unsafe { slice::from_raw_parts_mut(runs, node.len().div_ceil(RUN)) },
            join,
        )
    }

    /// # Safety
    /// As for [`Self::ordered`], and the contract of lane code holds. `square` and `runs` each hold
    /// [`LANES`] gangs.
    #[inline(always)]
    unsafe fn in_lanes(
        &self,
        items: Range<usize>,
        square: *mut Lanes<T>,
        runs: *mut Lanes<T>,
    ) -> T {
        // SAFETY: by the caller's promise. Each node's runs, or its total, is written before it is read.
        unsafe {
            let (bound, env) = (self.source.bind(Mode::Lanes), self.operator.bind());
            let join = |left, right| self.operator.one(&env, (left, right));
            let mut tree = Tree::new();
            self.source.expect(&bound, items.clone());
            for first in items.clone().step_by(LEAF) {
                let leaf = first..items.end.min(first + LEAF);
                // The totals of the two nodes that may differ from the others: the very first, which
                // `initial` joins, and a short last one.
                let (mut irregular, mut regular) = ([None; 2], None);
                for (index, start) in leaf.clone().step_by(NODE).enumerate() {
                    let node = start..leaf.end.min(start + NODE);
                    let is_regular = start > 0 && node.len() == NODE;
                    let mut from = square.cast_const();
                    if const { S::STORED && Strands::<T>::HAS_QUADS } && is_regular {
                        from = stored_at(self.source).add(start).cast();
                        (0..LANES).for_each(|run| Lanes::read_ahead(from.add(run).cast::<T>()));
                    } else {
                        for (run, gang) in gangs(node.clone()).enumerate() {
                            any_gang(self.source, &bound, gang)
                                .copy_into(square.add(run), S::NUMBER_AT);
                        }
                    }
                    if is_regular {
                        runs.add(index).write(self.fold_square(&env, from, start));
                        regular = Some(index);
                        continue;
                    }
                    for (run, gang) in gangs(node.clone()).enumerate() {
                        let values = numbered::<S>(square.add(run).read(), gang.indices().cast());
                        values.write(square.add(run).cast(), LANES);
                    }
                    let item = |item| square.cast::<T>().add(item - start).read();
                    let total = self.fold_node(&env, node, runs.add(index).cast(), item);
                    irregular[index.min(1)] = Some((index, total));
                }
                let (nodes, totals) = (leaf.len().div_ceil(NODE), runs.cast::<T>());
                if let Some(regular) = regular {
                    // Spare lanes repeat real runs, on which the operator is run anyway.
                    let spare = irregular.iter().flatten().map(|node| node.0);
                    for index in spare.chain(nodes..LANES) {
                        runs.add(index).write(runs.add(regular).read());
                    }
                    self.join_runs(&env, runs, square).write(totals, LANES);
                }
                for (index, total) in irregular.into_iter().flatten() {
                    totals.add(index).write(total);
                }
                tree.push(
                    neighbours(slice::from_raw_parts_mut(totals, nodes), join),
                    join,
                );
            }
            tree.root(join)
        }
    }

    /// Folds each of [`LANES`] gangs from the left, into a lane of the result. They hold the items from
    /// `start` on.
    ///
    /// # Safety
    /// The contract of lane code holds.
    #[inline(always)]
    unsafe fn fold_square(&self, env: &K::Env, gangs: *const Lanes<T>, start: usize) -> Lanes<T> {
        let mut total = Lanes::zeroed();
        // SAFETY: by the caller's promise.
        unsafe {
            for first in (0..LANES).step_by(QUAD) {
                let quad = lanes::transposed(gangs, first, S::NUMBER_AT);
                for (step, values) in quad.into_iter().enumerate() {
                    let numbers = u64::splat((start + first + step) as u64);
                    let values =
                        numbered::<S>(values, u64::add_lanes(numbers, Lanes::counting(RUN)));
                    total = match first + step {
                        0 => values,
                        _ => apply(self.operator, env, total, values),
                    };
                }
            }
        }
        total
    }

    /// Joins the lanes of each of [`LANES`] gangs as neighbours, into a lane of the result.
    ///
    /// # Safety
    /// The contract of lane code holds, and `scratch` holds as many gangs.
    #[inline(always)]
    unsafe fn join_runs(
        &self,
        env: &K::Env,
        gangs: *const Lanes<T>,
        scratch: *mut Lanes<T>,
    ) -> Lanes<T> {
        // SAFETY: by the caller's promise.
        unsafe {
            lanes::transpose_into(gangs, scratch);
            // The scratch is a queue: the first two join, and their result goes to its end.
            for pair in 0..LANES - 1 {
                let [left, right] = [2 * pair, 2 * pair + 1].map(|n| scratch.add(n % LANES));
                let joined = apply(self.operator, env, left.read(), right.read());
                scratch.add(pair).write(joined);
            }
            scratch.add(LANES - 2).read()
        }
    }
}

/// Writes the items' own numbers, if they have any. To count those costs less than to copy and
/// transpose them.
///
/// # Safety
/// The contract of lane code holds.
#[inline(always)]
unsafe fn numbered<S: Source>(mut items: Lanes<S::Item>, numbers: Lanes<u64>) -> Lanes<S::Item> {
    if let Some(offset) = S::NUMBER_AT {
        // SAFETY: the items have a `usize` at this offset, and its lanes lie so much further on.
        unsafe {
            (&raw mut items)
                .byte_add(offset * LANES)
                .cast::<Lanes<u64>>()
                .write(numbers)
        };
    }
    items
}
