//! Reductions: of all items, and of each row or each column.
//!
//! The shape fixes how the items are grouped, and so the bits of the result. The three groupings
//! are in `commutative`, `ordered` and `segments`. Their common parts are here and in `tree`.

mod all;
mod commutative;
mod lines;
mod ordered;
mod segments;
mod segments_lanes;
mod segments_scalar;
mod tree;

use std::ops::Range;

pub use lines::{ReduceLines, SumLines};
use skel_kernel::lanes::{Lanes, Strands};
use skel_kernel::{Element, Kernel, storage};
use skel_runtime::op::{Footprint, Operands};

use crate::chain::{Source, TypedOperands, apply};

/// The items of `source`, joined by `operator`.
pub(crate) struct Reduction<'a, S: Source, K> {
    pub(crate) source: &'a S,
    /// In a commutative reduction and in a sum it is the operator's identity, and starts every
    /// accumulator. Otherwise it joins the first item, from the left.
    pub(crate) initial: S::Item,
    pub(crate) operator: &'a K,
}

impl<T, S, K> Reduction<'_, S, K>
where
    T: Element,
    S: Source<Item = T>,
    K: Kernel<(T, T), Output = T>,
{
    fn describe(&self, wanted: Footprint, operands: &mut Operands<'_>) {
        operands.input(self.source, wanted);
        operands.named("initial", storage::operand(&self.initial));
        operands.combine(self.operator);
    }

    /// Folds the items at `steps` of each strand from the left, after `start` if there is one.
    ///
    /// # Safety
    /// The contract of lane code holds, and the strands have these items.
    #[inline(always)]
    unsafe fn fold_strands(
        &self,
        env: &K::Env,
        start: Option<Lanes<T>>,
        strands: &Strands<T>,
        steps: Range<usize>,
    ) -> Lanes<T> {
        // SAFETY: by the caller's promise.
        unsafe {
            let (mut total, mut is_started) = match start {
                Some(total) => (total, true),
                None => (Lanes::zeroed(), false),
            };
            strands.for_each(
                steps,
                #[inline(always)]
                |values| {
                    total = match is_started {
                        true => apply(self.operator, env, total, values),
                        false => values,
                    };
                    is_started = true;
                },
            );
            total
        }
    }
}
