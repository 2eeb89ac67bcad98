//! Reductions: of all items, and of each line along an axis.
//!
//! The shape fixes how the items are grouped, and so the bits of the result. The three groupings
//! are in `commutative`, `ordered` and `segments`. Their common parts are here and in `tree`.

mod all;
mod axis;
mod commutative;
mod lines;
mod ordered;
mod segments;
mod segments_interleaved;
mod segments_lanes;
mod segments_scalar;
mod tree;

use std::ops::Range;

pub use axis::Lined;
pub(super) use lines::{Greatest, InOrder, Least, Sum};
pub use lines::{JoinLines, MaxLines, MinLines, ReduceLines, SumLines};
use skel_kernel::lanes::{Lanes, Strands};
use skel_kernel::{Element, Kernel, storage};
use skel_runtime::op::{Footprint, Operands};

use crate::chain::{Source, TypedOperands, apply};

/// The items of `source`, joined by `operator`.
pub(crate) struct Reduction<'a, S: Source, K> {
    source: &'a S,
    /// In a commutative reduction and in a sum it is the operator's identity, and starts every
    /// accumulator. Otherwise it joins the first item, from the left.
    initial: S::Item,
    operator: &'a K,
}

impl<'a, T, S, K> Reduction<'a, S, K>
where
    T: Element,
    S: Source<Item = T>,
    K: Kernel<(T, T), Output = T>,
{
    pub(crate) fn new(source: &'a S, initial: T, operator: &'a K) -> Self {
        Self {
            source,
            initial,
            operator,
        }
    }

    fn describe(&self, wanted: Footprint, operands: &mut Operands<'_>) {
        operands.input(self.source, wanted);
        operands.named("initial", storage::operand(&self.initial));
        operands.combine(self.operator);
    }

    /// Folds the items at `steps` of each strand from the left, after `total`.
    ///
    /// # Safety
    /// The contract of lane code holds, and the strands have these items.
    #[inline(always)]
    unsafe fn fold_strands(
        &self,
        env: &K::Env,
        mut total: Lanes<T>,
        strands: &Strands<T>,
        steps: Range<usize>,
    ) -> Lanes<T> {
        // SAFETY: by the caller's promise.
        unsafe {
            strands.for_each(
                steps,
                #[inline(always)]
                |values| total = apply(self.operator, env, total, values),
            );
            total
        }
    }
}
