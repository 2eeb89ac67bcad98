//! The pass of a reduction, and its tree on the CPU. `emit/templates/reduce.cl` has the same tree.

use std::mem::MaybeUninit;
use std::ops::Range;

use super::ordered;
use super::tree::Tree;
use crate::container::Storage;
use crate::lanes::{Group, LANES, Lanes, is_light};
use crate::plan::{
    ACCUMULATORS, Action, Description, DeviceCode, Executor, FAN_IN, Footprint, LARGEST_SHARED,
    LEAF, Mode, Operand, Part, Pass, RUN, Reduce,
};
use crate::skeleton::halve;
use crate::skeleton::{Source, apply, dispatch, groups, with_scratch};
use crate::{Element, Kernel, Result};

const _: () = assert!(ACCUMULATORS.is_multiple_of(LANES));

/// If it is commutative, `initial` is the operator's identity and starts every
/// accumulator. Otherwise it joins the first item, from the left.
pub(super) struct Reduction<S: Source, K, const COMMUTATIVE: bool> {
    pub(super) source: S,
    pub(super) initial: S::Item,
    pub(super) operator: K,
}

impl<T, S, K, const COMMUTATIVE: bool> Reduction<S, K, COMMUTATIVE>
where
    T: Element,
    S: Source<Item = T>,
    K: Kernel<(T, T), Output = T>,
{
    /// Leaves the result in `output`, which has one item, unless there are no items.
    pub(super) fn run(&self, output: &Storage, backend: &dyn Executor) -> Result<()> {
        // SAFETY: the executor passes two partial results, with the captures current.
        let join = |left: *mut u8, right: *const u8| unsafe {
            let pair = (
                left.cast::<T>().read_unaligned(),
                right.cast::<T>().read_unaligned(),
            );
            left.cast::<T>()
                .write_unaligned(self.operator.one(&self.operator.bind(), pair));
        };
        backend.execute(&|runner| {
            self.source.earlier(runner)?;
            runner.run(&Pass {
                extent: self.source.extent(),
                grain: self.source.grain().max(LEAF),
                calls_per_item: 1,
                operands: &|items, visit| {
                    self.source.operands(Footprint::point(items), visit);
                    visit(Operand::value(&self.initial));
                    self.operator.operands(visit);
                },
                action: Action::Reduce(Reduce {
                    output,
                    commutative: COMMUTATIVE,
                    // SAFETY: the executor has made the operands ready, and `to` has room.
                    subtree: &|items, mode, to| unsafe {
                        to.cast::<T>().write_unaligned(self.subtree(items, mode))
                    },
                    join: &join,
                }),
                device: DeviceCode::of::<Self>(&|| self.describe()),
            })
        })
    }

    fn describe(&self) -> Description {
        Description {
            template: include_str!("../../emit/templates/reduce.cl"),
            parts: vec![
                Part::Packs("item", T::TYPE, self.source.describe()),
                Part::Operand("INITIAL"),
                Part::operator(&self.operator),
                Part::Type("ITEM", T::TYPE),
                Part::Number("COMMUTATIVE", COMMUTATIVE.into()),
                Part::Number("LEAF", LEAF),
                Part::Number("ACCUMULATORS", ACCUMULATORS),
                Part::Number("RUN", RUN),
                Part::Number("FAN_IN", FAN_IN),
                Part::Number("IN_SHARED", (size_of::<T>() <= LARGEST_SHARED).into()),
            ],
        }
    }

    /// The node of the tree over `items`, which start at a leaf.
    ///
    /// # Safety
    /// The operands are current, and the CPU supports the mode.
    unsafe fn subtree(&self, items: Range<usize>, mode: Mode) -> T {
        let mode = match mode {
            Mode::Lanes if !is_light::<T>() => Mode::Scalar,
            mode => mode,
        };
        // SAFETY: the caller has made the operands current, and the room is what they ask for.
        unsafe {
            if !COMMUTATIVE {
                return ordered::subtree(&self.source, self.initial, &self.operator, items, mode);
            }
            with_scratch(2 * ACCUMULATORS, |room| {
                dispatch(
                    mode,
                    #[inline(always)]
                    || self.leaves::<false>(items.clone(), mode, room),
                    #[inline(always)]
                    || self.leaves::<true>(items.clone(), mode, room),
                )
            })
        }
    }

    /// The node of a commutative tree. It is lane code if `WIDE`.
    ///
    /// # Safety
    /// As for [`Self::subtree`], and `room` holds the accumulators twice. If `WIDE`, the contract
    /// of lane code holds.
    #[inline(always)]
    unsafe fn leaves<const WIDE: bool>(&self, items: Range<usize>, mode: Mode, room: *mut T) -> T {
        // SAFETY: the caller's promises are passed on. The totals are written before they are read.
        unsafe {
            let (bound, env) = (self.source.bind(mode), self.operator.bind());
            let join = |left, right| self.operator.one(&env, (left, right));
            let mut tree = Tree::new();
            for start in items.clone().step_by(LEAF) {
                let leaf = start..items.end.min(start + LEAF);
                let left = if WIDE {
                    self.accumulate_in_lanes(&bound, &env, leaf, room);
                    LANES
                } else {
                    self.accumulate(&bound, &env, leaf, room);
                    ACCUMULATORS
                };
                let totals = std::slice::from_raw_parts_mut(room, left);
                tree.push(halve(totals, join), join);
            }
            tree.root(join)
        }
    }

    /// Leaves the accumulators of a commutative leaf at `totals`.
    ///
    /// # Safety
    /// The contract of [`Source`] holds for the leaf, and `totals` has room for the accumulators.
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
            for Group { start, count } in groups(leaf) {
                for lane in 0..count {
                    let total = totals.add(start % ACCUMULATORS + lane);
                    let value = self.source.one(bound, start + lane);
                    total.write(self.operator.one(env, (total.read(), value)));
                }
            }
        }
    }

    /// The same in lane code, which also halves them down to one group. Until then they lie
    /// after `totals`, as lanes.
    ///
    /// # Safety
    /// As for [`Self::accumulate`], with twice the room. The contract of lane code holds.
    #[inline(always)]
    unsafe fn accumulate_in_lanes(
        &self,
        bound: &S::Bound,
        env: &K::Env,
        leaf: Range<usize>,
        totals: *mut T,
    ) {
        const GROUPS: usize = ACCUMULATORS / LANES;
        // SAFETY: the caller's promises are passed on. A `Lanes` is as large as `LANES` items.
        unsafe {
            let wide = totals.add(ACCUMULATORS).cast::<Lanes<T>>();
            for i in 0..GROUPS {
                wide.add(i).write(Lanes::splat(&self.initial));
            }
            let mut rest = MaybeUninit::<[T; LANES]>::uninit();
            let rest = rest.as_mut_ptr().cast::<T>();
            for group in groups(leaf.clone()) {
                let values = self.source.group(bound, group);
                if group.count < LANES {
                    values.write(rest, LANES);
                    break;
                }
                let total = wide.add(group.start / LANES % GROUPS);
                total.write(apply(&self.operator, env, total.read(), values));
            }
            if !leaf.end.is_multiple_of(LANES) {
                let last = wide.add(leaf.end / LANES % GROUPS);
                last.read().write(totals, LANES);
                for lane in 0..leaf.end % LANES {
                    let pair = (totals.add(lane).read(), rest.add(lane).read());
                    totals.add(lane).write(self.operator.one(env, pair));
                }
                last.write(Lanes::read_all(totals));
            }
            for upper in (1..GROUPS).rev() {
                let (lower, upper) = (wide.add(upper - (1 << upper.ilog2())), wide.add(upper));
                lower.write(apply(&self.operator, env, lower.read(), upper.read()));
            }
            wide.read().write(totals, LANES);
        }
    }
}
