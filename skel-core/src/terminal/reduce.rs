//! Reductions, and their tree on the CPU. `emit/templates/reduce.cl` has the same tree.

use std::mem::MaybeUninit;
use std::ops::Range;

use smallvec::SmallVec;

use crate::container::Storage;
use crate::lanes::{Group, LANES, Lanes};
use crate::plan::{
    ACCUMULATORS, Action, Description, DeviceCode, Executor, FAN_IN, Footprint, LEAF, Mode,
    Operand, Part, Pass, RUN, Reduce,
};
use crate::skeleton::{Source, dispatch, groups, with_scratch};
use crate::{Element, Kernel, Result};

const _: () = assert!(RUN == LANES && ACCUMULATORS.is_multiple_of(LANES));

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
            template: include_str!("../emit/templates/reduce.cl"),
            parts: vec![
                Part::Chain("item", T::TYPE, self.source.describe()),
                Part::Operand("INITIAL"),
                Part::operator(&self.operator),
                Part::Type("ITEM", T::TYPE),
                Part::Number("COMMUTATIVE", COMMUTATIVE.into()),
                Part::Number("LEAF", LEAF),
                Part::Number("ACCUMULATORS", ACCUMULATORS),
                Part::Number("RUN", RUN),
                Part::Number("FAN_IN", FAN_IN),
            ],
        }
    }

    /// The node of the tree over `items`, which start at a leaf.
    unsafe fn subtree(&self, items: Range<usize>, mode: Mode) -> T {
        // SAFETY: the caller has made the operands current, and the room is what they ask for.
        with_scratch(
            if COMMUTATIVE { 2 * ACCUMULATORS } else { RUN },
            |room| unsafe {
                dispatch(
                    mode,
                    #[inline(always)]
                    || self.walk::<false>(items.clone(), mode, room),
                    #[inline(always)]
                    || self.walk::<true>(items.clone(), mode, room),
                )
            },
        )
    }

    /// It is lane code if `WIDE`. `room` holds a run, or twice the accumulators.
    #[inline(always)]
    unsafe fn walk<const WIDE: bool>(&self, items: Range<usize>, mode: Mode, room: *mut T) -> T {
        // SAFETY: the caller's promises are passed on. All of `room` is written before it is read.
        unsafe {
            let (bound, env) = (self.source.bind(mode), self.operator.bind());
            let join = |left, right| self.operator.one(&env, (left, right));
            let mut tree = Tree::new();
            if COMMUTATIVE {
                for start in items.clone().step_by(LEAF) {
                    let leaf = start..items.end.min(start + LEAF);
                    if WIDE {
                        self.accumulate_in_lanes(&bound, &env, leaf, room);
                    } else {
                        self.accumulate(&bound, &env, leaf, room);
                    }
                    let totals = std::slice::from_raw_parts_mut(room, ACCUMULATORS);
                    tree.push(halve(totals, join), join);
                }
                return tree.root(join);
            }
            for group in groups(items) {
                if WIDE {
                    self.source.group(&bound, group).write(room, group.count);
                } else {
                    for lane in 0..group.count {
                        let value = self.source.one(&bound, group.start + lane);
                        room.add(lane).write(value);
                    }
                }
                let run = std::slice::from_raw_parts(room, group.count);
                let first = match group.start {
                    0 => join(self.initial, run[0]),
                    _ => run[0],
                };
                tree.push(run[1..].iter().copied().fold(first, join), join);
            }
            tree.root(join)
        }
    }

    /// Leaves the accumulators of a commutative leaf at `totals`.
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

    /// The same in lane code. Until the end, the accumulators lie after `totals`, as lanes.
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
            (0..GROUPS).for_each(|i| wide.add(i).write(Lanes::splat(&self.initial)));
            let mut rest = MaybeUninit::<[T; LANES]>::uninit();
            let rest = rest.as_mut_ptr().cast::<T>();
            for group in groups(leaf.clone()) {
                let values = self.source.group(bound, group);
                if group.count < LANES {
                    values.write(rest, LANES);
                    break;
                }
                let total = wide.add(group.start / LANES % GROUPS);
                total.write(
                    self.operator
                        .group(env, &mut Lanes::zip(total.read(), values)),
                );
            }
            for i in 0..GROUPS {
                wide.add(i).read().write(totals.add(i * LANES), LANES);
            }
            for item in leaf.end - leaf.end % LANES..leaf.end {
                let (total, value) = (totals.add(item % ACCUMULATORS), rest.add(item % LANES));
                total.write(self.operator.one(env, (total.read(), value.read())));
            }
        }
    }
}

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

/// Joins values in a binary tree that is aligned on powers of two, as they arrive.
struct Tree<T> {
    /// The roots of the finished subtrees, one for each set bit of `count`, the largest first.
    roots: SmallVec<[T; 8]>,
    count: usize,
}

impl<T: Copy> Tree<T> {
    #[inline(always)]
    fn new() -> Self {
        Self {
            roots: SmallVec::new(),
            count: 0,
        }
    }

    #[inline(always)]
    fn push(&mut self, value: T, join: impl Fn(T, T) -> T) {
        let kept = self.roots.len() - self.count.trailing_ones() as usize;
        let joined = self.roots[kept..]
            .iter()
            .rfold(value, |right, left| join(*left, right));
        self.roots.truncate(kept);
        self.roots.push(joined);
        self.count += 1;
    }

    #[inline(always)]
    fn root(&self, join: impl Fn(T, T) -> T) -> T {
        let roots = self.roots.iter().rev().copied();
        roots
            .reduce(|right, left| join(left, right))
            .expect("a pass has items")
    }
}
