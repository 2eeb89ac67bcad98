//! The tree of a reduction that keeps the items' order, on the CPU.

use std::ops::Range;
use std::slice;

use super::tree::Tree;
use crate::lanes::{LANES, Lanes, Strands};
use crate::plan::{LEAF, Mode, RUN};
use crate::skeleton::{Reader, Source, apply, dispatch, with_scratch};
use crate::{Element, Kernel};

/// A run for each lane. Their results join into one node of the tree.
const NODE: usize = LANES * RUN;

const _: () = assert!(NODE.is_power_of_two() && LEAF.is_multiple_of(NODE));

/// The node of the tree over `items`, which start at a leaf.
///
/// # Safety
/// The operands of the source and the operator are current, and the CPU supports the mode.
pub(super) unsafe fn subtree<T: Element, S: Source<Item = T>>(
    source: &S,
    initial: T,
    operator: &impl Kernel<(T, T), Output = T>,
    items: Range<usize>,
    mode: Mode,
) -> T {
    // SAFETY: by the caller's promise. The scratch has room for a node's runs.
    with_scratch(LANES, |runs| unsafe {
        Reader::with(source, mode, |reader| {
            let reader = &raw mut *reader;
            dispatch(
                mode,
                #[inline(always)]
                || walk::<_, _, false>(&mut *reader, initial, operator, items.clone(), runs),
                #[inline(always)]
                || walk::<_, _, true>(&mut *reader, initial, operator, items.clone(), runs),
            )
        })
    })
}

/// It is lane code if `WIDE`.
///
/// # Safety
/// As for [`subtree`], and `runs` has room for [`LANES`] items. If `WIDE`, the contract of lane
/// code holds.
#[inline(always)]
unsafe fn walk<T: Element, S: Source<Item = T>, const WIDE: bool>(
    reader: &mut Reader<'_, S>,
    initial: T,
    operator: &impl Kernel<(T, T), Output = T>,
    items: Range<usize>,
    runs: *mut T,
) -> T {
    // SAFETY: a node fits in the reader, and each of its runs is written before they join.
    unsafe {
        let (env, mut tree) = (operator.bind(), Tree::new());
        let join = |left, right| operator.one(&env, (left, right));
        for start in items.clone().step_by(NODE) {
            let len = NODE.min(items.end - start);
            let node = reader.run(start..start + len, items.end);
            if WIDE && len == NODE && start > 0 {
                let (mut totals, mut is_first) = (Lanes::zeroed(), true);
                Strands::evenly(node, RUN, LANES).for_each(
                    0..RUN,
                    #[inline(always)]
                    |values| {
                        totals = if is_first {
                            values
                        } else {
                            apply(operator, &env, totals, values)
                        };
                        is_first = false;
                    },
                );
                totals.write(runs, LANES);
                tree.push(
                    neighbours(slice::from_raw_parts_mut(runs, LANES), join),
                    join,
                );
                continue;
            }
            for (index, run) in slice::from_raw_parts(node, len).chunks(RUN).enumerate() {
                let first = match start + index {
                    0 => join(initial, run[0]),
                    _ => run[0],
                };
                runs.add(index)
                    .write(run[1..].iter().copied().fold(first, join));
            }
            tree.push(
                neighbours(slice::from_raw_parts_mut(runs, len.div_ceil(RUN)), join),
                join,
            );
        }
        tree.root(join)
    }
}

/// Joins up to a group of values as neighbours, level by level.
#[inline(always)]
fn neighbours<T: Copy>(values: &mut [T], join: impl Fn(T, T) -> T) -> T {
    for level in 0..LANES.ilog2() {
        for pair in 0..LANES >> (level + 1) {
            let (left, right) = ((2 * pair) << level, (2 * pair + 1) << level);
            if right < values.len() {
                values[left] = join(values[left], values[right]);
            }
        }
    }
    values[0]
}
