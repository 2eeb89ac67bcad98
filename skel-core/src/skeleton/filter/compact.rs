//! The pass that moves the items that a filter keeps together.

use std::ops::Range;
use std::slice;

use skel_kernel::Element;
use skel_kernel::lanes::{self, LANES};
use skel_runtime::Result;
use skel_runtime::op::{self, Footprint, Op, OpKind, Operand};
use skel_runtime::plan::{Action, Mode, Pass, Runner};
use skel_runtime::storage::Storage;

use super::count::ones;
use super::{WORD, items_of};
use crate::chain::{Reader, Source, TypedOperands};

/// A chain whose earlier passes have run, and which of its items stay.
pub struct Marked<S> {
    pub(super) input: S,
    pub(super) masks: Storage,
    pub(super) block: usize,
    /// For each `block` of words in `masks`, where its kept items end in the output.
    pub(super) ends: Storage,
}

impl<S: Source<Item: Element>> Marked<S> {
    pub(super) fn fill(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        let Self {
            input,
            masks,
            block,
            ends,
        } = self;
        runner.run(&Pass {
            op: Op::new::<Self>(
                OpKind::Filter(op::Filter::Compact),
                masks.extent(),
                &|words, operands| {
                    operands.input(
                        input,
                        Footprint::among(items_of(&words, input.extent().items())),
                    );
                    for (name, storage) in [("masks", masks), ("ends", ends)] {
                        let footprint = match block {
                            1 => Footprint::point(words.clone()),
                            _ => Footprint::among(storage.all()),
                        };
                        operands.named(name, Operand::Reads(storage, footprint));
                    }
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
        // SAFETY: the caller has made these words and their block current. Their bits stand for items that
        // exist, and the scan has given each of those a place of its own in the output.
        unsafe {
            let block = words.start / self.block;
            let rest = self.masks.all().end.min((block + 1) * self.block) - words.start;
            let rest = ones(slice::from_raw_parts(masks.add(words.start), rest));
            let mut to = output.add(ends.add(block).read() - rest);
            let step = Reader::<S>::CAPACITY / WORD;
            for first in words.clone().step_by(step) {
                let words = first..words.end.min(first + step);
                let from = reader.run(items_of(&words, limit), limit);
                to = to.add(keep(
                    slice::from_raw_parts(masks.add(first), words.len()),
                    from,
                    mode,
                    to,
                ));
            }
        }
    }
}

/// Copies the items whose bits are set, and says how many those are.
///
/// # Safety
/// The CPU supports the mode. All items up to the last that stays exist, and `to` has space for those that stay.
#[inline(never)]
pub(super) unsafe fn keep<T: Element>(
    masks: &[u64],
    from: *const T,
    mode: Mode,
    to: *mut T,
) -> usize {
    // Vectors read whole words and write too much, so they stop a gang of kept items before the end.
    let (mut first, mut after) = (masks.len(), 0);
    while first > 0 && after < LANES {
        first -= 1;
        after += masks[first].count_ones() as usize;
    }
    // SAFETY: by the caller's promise.
    unsafe {
        let is_done = mode != Mode::Baseline && lanes::compress(&masks[..first], from, to);
        let first = if is_done { first } else { 0 };
        let mut kept = ones(&masks[..first]);
        for (word, mut mask) in masks.iter().copied().enumerate().skip(first) {
            let from = from.wrapping_add(word * WORD);
            if mask == u64::MAX {
                to.add(kept).copy_from_nonoverlapping(from, WORD);
                (kept, mask) = (kept + WORD, 0);
            }
            while mask != 0 {
                to.add(kept)
                    .write(from.add(mask.trailing_zeros() as usize).read());
                (kept, mask) = (kept + 1, mask & (mask - 1));
            }
        }
        kept
    }
}
