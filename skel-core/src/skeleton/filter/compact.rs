//! The pass that moves the items that a filter keeps together.

use std::ops::Range;

use skel_kernel::Element;
use skel_runtime::Result;
use skel_runtime::op::{self, Footprint, Op, OpKind, Operand};
use skel_runtime::plan::{Action, Mode, Pass, Runner};
use skel_runtime::storage::Storage;

use super::{WORD, items_of};
use crate::chain::{Reader, Source, TypedOperands, in_scalars};

/// A chain whose earlier passes have run, and which of its items stay.
pub struct Marked<S> {
    pub(super) input: S,
    pub(super) masks: Storage,
    /// For each word of `masks`, where its kept items end in the output.
    pub(super) ends: Storage,
}

impl<S: Source<Item: Element>> Marked<S> {
    pub(super) fn fill(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        let Self { input, masks, ends } = self;
        runner.run(&Pass {
            op: Op::new::<Self>(
                OpKind::Filter(op::Filter::Compact),
                masks.extent(),
                &|words, operands| {
                    operands.input(
                        input,
                        Footprint::among(items_of(&words, input.extent().items())),
                    );
                    operands.named(
                        "masks",
                        Operand::Reads(masks, Footprint::point(words.clone())),
                    );
                    operands.named(
                        "ends",
                        Operand::Reads(ends, Footprint::point(words.clone())),
                    );
                    operands.named("output", Operand::scattered(output, &words));
                },
            ),
            grain: input.grain().div_ceil(WORD),
            calls_per_item: WORD,
            // SAFETY: the executor has made the operands ready.
            action: Action::Each(&|words, mode| unsafe {
                Reader::with(input, mode, |reader| {
                    self.run(reader, words, mode, output.host())
                });
            }),
        })
    }

    /// # Safety
    /// The operands are current, and the CPU supports the mode. `words` is not empty, and the
    /// places of their items in `output` are the caller's.
    unsafe fn run(
        &self,
        reader: &mut Reader<'_, S>,
        words: Range<usize>,
        mode: Mode,
        output: *mut S::Item,
    ) {
        let limit = items_of(&words, self.input.extent().items()).end;
        let (masks, ends) = (self.masks.host::<u64>(), self.ends.host::<usize>());
        // SAFETY: the caller has made these words current. Their bits stand for items that
        // exist, and the scan has given each of those a place of its own in the output.
        unsafe {
            in_scalars(
                mode,
                #[inline(always)]
                || {
                    let before = masks.add(words.start).read().count_ones() as usize;
                    let mut to = output.add(ends.add(words.start).read() - before);
                    for word in words {
                        let from = reader.run(items_of(&(word..word + 1), limit), limit);
                        let mut mask = masks.add(word).read();
                        if mask == u64::MAX {
                            to.copy_from_nonoverlapping(from, WORD);
                            (to, mask) = (to.add(WORD), 0);
                        }
                        while mask != 0 {
                            to.write(from.add(mask.trailing_zeros() as usize).read());
                            (to, mask) = (to.add(1), mask & (mask - 1));
                        }
                    }
                },
            );
        }
    }
}
