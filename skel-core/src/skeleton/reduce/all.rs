//! The pass that reduces all items. `reduce.cl` has the same tree.

use std::ops::Range;

use skel_kernel::lanes::is_light;
use skel_kernel::{Element, Kernel};
use skel_runtime::Result;
use skel_runtime::op::{self, Footprint, LEAF, Op, OpKind};
use skel_runtime::plan::{Action, Mode, Pass, Reduce, Runner};
use skel_runtime::storage::Storage;

use super::Reduction;
use crate::chain::Source;

/// Tells the program of a commutative reduction from that of an ordered one.
struct Grouping<const COMMUTATIVE: bool>;

impl<T, S, K> Reduction<'_, S, K>
where
    T: Element,
    S: Source<Item = T>,
    K: Kernel<(T, T), Output = T>,
{
    /// Leaves the result in `output`, which has one item, unless there are no items.
    pub(crate) fn all<const COMMUTATIVE: bool>(
        &self,
        output: &Storage,
        runner: Runner<'_>,
    ) -> Result<()> {
        // SAFETY: the executor passes two partial results, with the captures current.
        let join = |left: *mut u8, right: *const u8| unsafe {
            let (left, right) = (left.cast::<T>(), right.cast::<T>());
            let pair = (left.read_unaligned(), right.read_unaligned());
            left.write_unaligned(self.operator.one(&self.operator.bind(), pair));
        };
        // SAFETY: the executor has made the operands ready, and `to` has a place for the result.
        let subtree = |items: Range<usize>, mode, to: *mut u8| unsafe {
            let mode = match mode {
                Mode::Lanes if !is_light::<T>() => Mode::Scalar,
                mode => mode,
            };
            to.cast::<T>().write_unaligned(match COMMUTATIVE {
                true => self.commutative(items, mode),
                false => self.ordered(items, mode),
            });
        };
        let kind = OpKind::Reduce(op::Reduction::All {
            is_commutative: COMMUTATIVE,
        });
        self.source.earlier(runner)?;
        runner.run(&Pass {
            op: Op::new::<(Self, Grouping<COMMUTATIVE>)>(
                kind,
                self.source.extent(),
                &|items, operands| {
                    self.describe(Footprint::point(items), operands);
                },
            ),
            grain: self.source.grain().max(LEAF),
            calls_per_item: 1,
            action: Action::Reduce(Reduce {
                output,
                subtree: &subtree,
                join: &join,
            }),
        })
    }
}
