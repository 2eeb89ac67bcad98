//! The pass that finds the items that a filter keeps.

use skel_kernel::kernel::Value;
use skel_kernel::lanes::{LANES, Lanes, Mask};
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
                let items = items_of(&words, len);
                for start in items.clone().step_by(Reader::<S>::CAPACITY) {
                    let len = Reader::<S>::CAPACITY.min(items.end - start);
                    let masks = masks.host::<u64>().add(start / WORD);
                    run(
                        predicate,
                        reader.run(start..start + len, 0),
                        len,
                        mode,
                        masks,
                    );
                }
            });
        }),
    })
}

/// Writes the masks of `len` items.
///
/// # Safety
/// The predicate's captures are current, and the CPU supports the mode. The items exist, and their
/// masks are the caller's.
#[inline(never)]
pub(super) unsafe fn run<T: Element, K: Kernel<T, Output = bool>>(
    predicate: &K,
    items: *const T,
    len: usize,
    mode: Mode,
    masks: *mut u64,
) {
    let words = || {
        (0..len)
            .step_by(WORD)
            .map(|first| first..len.min(first + WORD))
    };
    // SAFETY: by the caller's promise.
    unsafe {
        dispatch(
            mode,
            #[inline(always)]
            || {
                let env = predicate.bind();
                for word in words() {
                    let mut mask = 0;
                    for item in word.clone() {
                        let keeps = predicate.one(&env, items.add(item).read());
                        mask |= u64::from(keeps) << (item % WORD);
                    }
                    masks.add(word.start / WORD).write(mask);
                }
            },
            #[inline(always)]
            || {
                let env = predicate.bind();
                for gang in gangs(0..len) {
                    let keeps = predicate.lanes(&env, &mut Lanes::read(items, gang));
                    let bits = Mask::from_bools(keeps).bits() as u16;
                    masks
                        .cast::<u16>()
                        .add(gang.start / LANES)
                        .write(bits.to_le());
                }
                // Spare lanes have repeated the last item, and no gang has written the rest of its word.
                let (bytes, used) = (masks.cast::<u8>(), len.div_ceil(LANES) * 2);
                bytes
                    .add(used)
                    .write_bytes(0, len.div_ceil(WORD) * 8 - used);
                for word in words() {
                    let mask = masks.add(word.start / WORD);
                    mask.write(u64::from_le(mask.read()) & u64::MAX >> (WORD - word.len()));
                }
            },
        );
    }
}
