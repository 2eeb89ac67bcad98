//! The pass that finds the items that a filter keeps.

use std::ops::Range;

use super::{WORD, items_of};
use crate::container::Storage;
use crate::kernel::Value;
use crate::lanes::{Lanes, Mask};
use crate::plan::{Action, Description, DeviceCode, Footprint, Mode, Operand, Part, Pass, Runner};
use crate::skeleton::reader::Reader;
use crate::skeleton::{Source, dispatch, groups};
use crate::{Element, Kernel, Result};

/// Sets bit `i % WORD` of mask `i / WORD` if item `i` stays.
pub(super) fn mark<S: Source<Item: Element>, K: Kernel<S::Item, Output = bool>>(
    source: &S,
    predicate: &K,
    masks: &Storage,
    runner: Runner<'_>,
) -> Result<()> {
    let len = source.extent().items();
    source.earlier(runner.reading(true))?;
    runner.run(&Pass {
        extent: masks.extent(),
        grain: source.grain().div_ceil(WORD),
        calls_per_item: WORD,
        operands: &|words, visit| {
            source.operands(Footprint::among(items_of(&words, len)), visit);
            predicate.operands(visit);
            visit(Operand::Writes(masks, words));
            visit(Operand::value(&len));
        },
        // SAFETY: the executor has made the operands ready, and these masks ours.
        action: Action::Each(&|words, mode| unsafe {
            Reader::with(source, mode, |reader| {
                run(reader, predicate, items_of(&words, len), mode, masks.host());
            });
        }),
        device: DeviceCode::of::<super::Filter<S, K>>(&|| Description {
            template: include_str!("../../emit/templates/filter_mark.cl"),
            parts: vec![
                Part::Chain("item", S::Item::TYPE, source.describe()),
                Part::Kernel {
                    name: "keeps",
                    kernel: predicate.function(),
                    parameters: vec![S::Item::KIND],
                    result: bool::TYPE,
                },
                Part::Operand("MASKS"),
                Part::Operand("LENGTH"),
                Part::Type("ITEM", S::Item::TYPE),
                Part::Number("WORD", WORD),
            ],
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
                        for group in groups(word.clone()) {
                            let keeps = predicate.group(&env, &mut Lanes::read(run, group));
                            mask |=
                                u64::from(Mask::from_bools(keeps).bits()) << (group.start % WORD);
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
