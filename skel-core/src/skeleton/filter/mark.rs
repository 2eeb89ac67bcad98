//! The pass that finds the items that a filter keeps.

use std::ops::Range;

use skel_kernel::kernel::Value;
use skel_kernel::lanes::{Lanes, Mask};
use skel_kernel::{Element, Kernel};
use skel_runtime::Result;
use skel_runtime::op::{self, Footprint, Op, OpKind, Operand};
use skel_runtime::plan::{Action, Mode, Pass, Runner};
use skel_runtime::storage::Storage;

use super::{WORD, items_of};
use crate::chain::{Reader, Source, TypedOperands, dispatch, gangs};

/// Sets bit `i % WORD` of mask `i / WORD` if item `i` stays. The source's earlier passes have run.
pub(super) fn mark<S: Source<Item: Element>, K: Kernel<S::Item, Output = bool>>(
    source: &S,
    predicate: &K,
    masks: &Storage,
    runner: Runner<'_>,
) -> Result<()> {
    let len = source.extent().items();
    runner.run(&Pass {
        op: Op::new::<super::Filter<S, K>>(
            OpKind::Filter(op::Filter::Mark { len }),
            masks.extent(),
            &|words, operands| {
                operands.input(source, Footprint::among(items_of(&words, len)));
                operands.named_kernel("keeps", predicate, &[S::Item::KIND]);
                operands.named("masks", Operand::Writes(masks, words));
            },
        ),
        grain: source.grain().div_ceil(WORD),
        calls_per_item: WORD,
        // SAFETY: the executor has made the operands ready, and these masks ours.
        action: Action::Each(&|words, mode| unsafe {
            Reader::with(source, mode, |reader| {
                run(reader, predicate, items_of(&words, len), mode, masks.host());
            });
        }),
    })
}

/// # Safety
/// The operands are current, and the CPU supports the mode. `items` start at a word, and their
/// masks are the caller's.
unsafe fn run<S: Source<Item: Element>, K: Kernel<S::Item, Output = bool>>(
    reader: &mut Reader<'_, S>,
    predicate: &K,
    items: Range<usize>,
    mode: Mode,
    masks: *mut u64,
) {
    // SAFETY: the caller has made the operands current, and a word fits in the reader.
    unsafe {
        let env = predicate.bind();
        for start in items.clone().step_by(Reader::<S>::CAPACITY) {
            let len = Reader::<S>::CAPACITY.min(items.end - start);
            let (run, masks) = (reader.run(start..start + len, 0), masks.add(start / WORD));
            let words = || {
                (0..len)
                    .step_by(WORD)
                    .map(|first| first..len.min(first + WORD))
            };
            dispatch(
                mode,
                #[inline(always)]
                || {
                    for word in words() {
                        let mut mask = 0;
                        for item in word.clone() {
                            let keeps = predicate.one(&env, run.add(item).read());
                            mask |= u64::from(keeps) << (item % WORD);
                        }
                        masks.add(word.start / WORD).write(mask);
                    }
                },
                #[inline(always)]
                || {
                    for word in words() {
                        let mut mask = 0;
                        for gang in gangs(word.clone()) {
                            let keeps = predicate.lanes(&env, &mut Lanes::read(run, gang));
                            mask |=
                                u64::from(Mask::from_bools(keeps).bits()) << (gang.start % WORD);
                        }
                        // Spare lanes have repeated the last item.
                        mask &= u64::MAX >> (WORD - word.len());
                        masks.add(word.start / WORD).write(mask);
                    }
                },
            );
        }
    }
}
