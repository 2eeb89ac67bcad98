//! Reductions, and their tree on the CPU. `emit/templates/reduce.cl` has the same tree.

use std::ops::Range;

use num_traits::{Num, NumCast};
use smallvec::SmallVec;

use crate::container::Storage;
use crate::lanes::{Aligned, Group, LANES, Lanes};
use crate::plan::{
    ACCUMULATORS, Action, Description, DeviceCode, Executor, FAN_IN, Footprint, LEAF, Mode,
    Operand, Part, Pass, RUN, Reduce,
};
use crate::skeleton::{Source, Staging, dispatch, groups};
use crate::{Element, Kernel, Result, Skeleton, kernel};

const _: () = assert!(RUN == LANES && ACCUMULATORS.is_multiple_of(LANES));

/// The integers and floats, which `sum` adds. `T: Float + Element` implies it.
pub trait Number: Element + Num + NumCast {}

impl<T: Element + Num + NumCast> Number for T {}

pub fn reduce<S: Skeleton, K>(
    chain: S,
    initial: S::Item,
    operator: K,
    backend: &dyn Executor,
) -> Result<S::Item>
where
    K: Kernel<(S::Item, S::Item), Output = S::Item>,
{
    Reduction::<_, _, false> {
        source: chain.stage(Staging::once(backend))?,
        initial,
        operator,
    }
    .run(backend)
}

pub fn sum<T: Number>(chain: impl Skeleton<Item = T>, backend: &dyn Executor) -> Result<T> {
    Reduction::<_, _, true> {
        source: chain.stage(Staging::once(backend))?,
        initial: T::zero(),
        operator: add(),
    }
    .run(backend)
}

/// It wraps, as the order of the tree can overflow where the sum does not.
fn add<T: Element>() -> impl Kernel<(T, T), Output = T> {
    kernel!(|a: T, b: T| a.skel_plus(b))
}

/// If it is commutative, `initial` is the operator's identity and starts every
/// accumulator. Otherwise it joins the first item, from the left.
struct Reduction<S: Source, K, const COMMUTATIVE: bool> {
    source: S,
    initial: S::Item,
    operator: K,
}

impl<T, S, K, const COMMUTATIVE: bool> Reduction<S, K, COMMUTATIVE>
where
    T: Element,
    S: Source<Item = T>,
    K: Kernel<(T, T), Output = T>,
{
    fn run(&self, backend: &dyn Executor) -> Result<T> {
        let mut result = self.initial;
        // SAFETY: the storage is dropped before `result` is used again.
        let output = unsafe { Storage::borrow(&raw mut result, 1) };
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
                    output: &output,
                    commutative: COMMUTATIVE,
                    // SAFETY: the executor has made the operands ready, and `to` has room.
                    subtree: &|items, mode, to| unsafe {
                        to.cast::<T>().write_unaligned(self.subtree(items, mode))
                    },
                    join: &join,
                }),
                device: DeviceCode::of::<Self>(&|| self.describe()),
            })
        })?;
        output.read_on_host(output.all())?;
        drop(output);
        Ok(result)
    }

    fn describe(&self) -> Description {
        Description {
            template: include_str!("../emit/templates/reduce.cl"),
            parts: vec![
                Part::Chain("item", T::TYPE, self.source.describe()),
                Part::Operand("INITIAL"),
                Part::Kernel {
                    name: "combine",
                    kernel: self.operator.function(),
                    parameters: vec![T::KIND; 2],
                    result: T::TYPE,
                },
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
        // SAFETY: the caller has made the operands current. The callbacks are given
        // groups within `items`, and room for as many values.
        unsafe {
            dispatch(
                mode,
                #[inline(always)]
                || {
                    let (bound, env) = (self.source.bind(mode), self.operator.bind());
                    self.walk(
                        items.clone(),
                        &env,
                        #[inline(always)]
                        |group: Group, values: *mut T| {
                            for lane in 0..group.count {
                                let mut value = self.source.one(&bound, group.start + lane);
                                if COMMUTATIVE {
                                    value =
                                        self.operator.one(&env, (values.add(lane).read(), value));
                                }
                                values.add(lane).write(value);
                            }
                        },
                    )
                },
                #[inline(always)]
                || {
                    let (bound, env) = (self.source.bind(mode), self.operator.bind());
                    self.walk(
                        items.clone(),
                        &env,
                        #[inline(always)]
                        |group: Group, values: *mut T| {
                            let mut lanes = self.source.group(&bound, group);
                            if COMMUTATIVE {
                                let totals = Lanes::read(values, Group { start: 0, ..group });
                                lanes = self.operator.group(&env, &mut Lanes::zip(totals, lanes));
                            }
                            lanes.write(values, group.count);
                        },
                    )
                },
            )
        }
    }

    /// `compute` puts a group's items at the pointer, or if commutative joins them to what is there.
    #[inline(always)]
    fn walk(&self, items: Range<usize>, env: &K::Env, compute: impl Fn(Group, *mut T)) -> T {
        let join = |left, right| self.operator.one(env, (left, right));
        let mut tree = Tree::new();
        if COMMUTATIVE {
            for start in items.clone().step_by(LEAF) {
                let Aligned(totals) = &mut Aligned([self.initial; ACCUMULATORS]);
                for group in groups(start..items.end.min(start + LEAF)) {
                    compute(group, totals[group.start % ACCUMULATORS..].as_mut_ptr());
                }
                for half in (0..ACCUMULATORS.ilog2()).rev().map(|level| 1 << level) {
                    let (lower, upper) = totals.split_at_mut(half);
                    lower
                        .iter_mut()
                        .zip(upper)
                        .for_each(|(a, b)| *a = join(*a, *b));
                }
                tree.push(totals[0], join);
            }
        } else {
            let mut run = [self.initial; RUN];
            for group in groups(items) {
                compute(group, run.as_mut_ptr());
                let first = if group.start == 0 {
                    join(self.initial, run[0])
                } else {
                    run[0]
                };
                tree.push(run[1..group.count].iter().copied().fold(first, join), join);
            }
        }
        tree.root(join)
    }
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
