//! The tree of a reduction that keeps the items' order, on the CPU.

use std::ops::Range;
use std::slice;

use skel_kernel::lanes::{LANES, Strands};
use skel_kernel::{Element, Kernel};
use skel_runtime::op::{LEAF, RUN};
use skel_runtime::plan::Mode;

use super::Reduction;
use super::tree::{Tree, neighbours};
use crate::chain::{Reader, Source, dispatch, with_scratch};

/// The items of one run for each lane. The runs' results join into one node of the tree.
const NODE: usize = LANES * RUN;

const _: () = assert!(NODE.is_power_of_two() && LEAF.is_multiple_of(NODE));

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
        // SAFETY: by the caller's promise. The scratch holds a node's runs.
        with_scratch(LANES, |runs| unsafe {
            Reader::with(self.source, mode, |reader| {
                let reader = &raw mut *reader;
                dispatch(
                    mode,
                    #[inline(always)]
                    || self.nodes::<false>(&mut *reader, items.clone(), runs),
                    #[inline(always)]
                    || self.nodes::<true>(&mut *reader, items.clone(), runs),
                )
            })
        })
    }

    /// Computes the node over `items`, `NODE` items at a time. It is lane code if `WIDE`.
    ///
    /// # Safety
    /// As for [`Self::ordered`], and `runs` holds [`LANES`] items. If `WIDE`, the contract of lane
    /// code holds.
    #[inline(always)]
    unsafe fn nodes<const WIDE: bool>(
        &self,
        reader: &mut Reader<'_, S>,
        items: Range<usize>,
        runs: *mut T,
    ) -> T {
        // SAFETY: a node fits in the reader, and each of its runs is written before they join.
        unsafe {
            let (env, mut tree) = (self.operator.bind(), Tree::new());
            let join = |left, right| self.operator.one(&env, (left, right));
            for start in items.clone().step_by(NODE) {
                let len = NODE.min(items.end - start);
                let node = reader.run(start..start + len, items.end);
                if WIDE && len == NODE && start > 0 {
                    let strands = Strands::evenly(node, RUN, LANES);
                    self.fold_strands(&env, None, &strands, 0..RUN)
                        .write(runs, LANES);
                    // With the length known, the joins are unrolled.
                    tree.push(
                        neighbours(slice::from_raw_parts_mut(runs, LANES), join),
                        join,
                    );
                    continue;
                }
                for (index, run) in slice::from_raw_parts(node, len).chunks(RUN).enumerate() {
                    let first = match start + index {
                        0 => join(self.initial, run[0]),
                        _ => run[0],
                    };
                    runs.add(index)
                        .write(run[1..].iter().copied().fold(first, join));
                }
                let runs = slice::from_raw_parts_mut(runs, len.div_ceil(RUN));
                tree.push(neighbours(runs, join), join);
            }
            tree.root(join)
        }
    }
}
