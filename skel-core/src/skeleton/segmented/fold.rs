//! The pass that folds each run of each segment.

use std::ops::Range;
use std::slice;

use skel_kernel::{Element, Kernel, Unsigned};
use skel_runtime::Result;
use skel_runtime::op::{Footprint, Op, OpKind, Operand, Operands, SEGMENT_RUN, Segmented};
use skel_runtime::plan::{Action, Mode, Pass, Runner};
use skel_runtime::storage::Storage;

use super::cuts::{Cuts, Share};
use super::join::Slots;
use crate::chain::{Reader, Source, TypedOperands, in_scalars};

/// Chains whose earlier passes have run. Without `initials`, no segment is empty.
pub(crate) struct Folding<'a, S, I, K> {
    pub(crate) input: &'a S,
    pub(crate) initials: Option<&'a I>,
    pub(crate) operator: &'a K,
}

impl<T: Element, S: Source<Item = T>, I: Source<Item = T>, K: Kernel<(T, T), Output = T>>
    Folding<'_, S, I, K>
{
    /// Fills `output` with each segment's total, or with each item's running total. `initials` may read
    /// that output, each item where it is written. The offsets are stored.
    pub(crate) fn run<const IS_SCAN: bool>(
        &self,
        offsets: &impl Source<Item: Unsigned>,
        output: &Storage,
        runner: Runner<'_>,
    ) -> Result<()> {
        let len = self.input.extent().items();
        let mut bytes =
            output.all().len() * size_of::<T>() + offsets.extent().items() * size_of::<usize>();
        let mut add = |operand: Operand<'_>| {
            bytes += operand
                .used()
                .map_or(0, |(storage, items)| items.len() * storage.item_size());
        };
        self.input
            .describe(Footprint::among(0..len), &mut Operands::visiting(&mut add));
        let cuts = Cuts::new(offsets, len, IS_SCAN, bytes, runner)?;
        let slots = Slots::new::<T>(&cuts);
        self.fold::<_, IS_SCAN>(&cuts, &slots, output, runner)?;
        match (len > SEGMENT_RUN, IS_SCAN) {
            (false, _) => Ok(()),
            (true, false) => slots.join(&cuts, self.operator, output, runner),
            (true, true) => slots.carry(&cuts, self.operator, output, runner),
        }
    }

    fn fold<O: Source<Item: Unsigned>, const IS_SCAN: bool>(
        &self,
        cuts: &Cuts<'_, O>,
        slots: &Slots,
        output: &Storage,
        runner: Runner<'_>,
    ) -> Result<()> {
        let step = Segmented::Fold {
            is_scan: IS_SCAN,
            has_initials: self.initials.is_some(),
        };
        runner.run(&Pass {
            op: Op::new::<(Self, O)>(
                OpKind::Segmented(cuts.tiles, step),
                cuts.extent(),
                &|tiles, operands| {
                    let Share { segments, items } = cuts.bound(&tiles);
                    operands.input(self.input, Footprint::among(items.clone()));
                    if let Some(initials) = self.initials {
                        let node = initials.describe(Footprint::among(segments.clone()), operands);
                        operands.name_chain("initials", T::TYPE, node);
                    }
                    cuts.describe(&tiles, operands);
                    operands.combine(self.operator);
                    operands.named(
                        "output",
                        cuts.writes(output, &tiles, if IS_SCAN { items } else { segments }),
                    );
                    slots.write(cuts.slots(&tiles), operands);
                },
            ),
            grain: self.input.grain().div_ceil(cuts.tiles.steps),
            calls_per_item: cuts.tiles.steps,
            // SAFETY: the executor has made the operands ready, and these tiles ours.
            action: Action::Each(&|tiles, mode| unsafe {
                slots.clear(cuts.slots(&tiles));
                Reader::with(self.input, mode, |reader| {
                    self.fold_here::<_, IS_SCAN>(
                        reader,
                        (cuts, cuts.share(&tiles)),
                        slots,
                        output.host(),
                        mode,
                    );
                });
            }),
        })
    }

    /// # Safety
    /// The operands are current, the CPU supports the mode, and the share's outputs and slots are
    /// the caller's.
    unsafe fn fold_here<O: Source<Item: Unsigned>, const IS_SCAN: bool>(
        &self,
        reader: &mut Reader<'_, S>,
        (cuts, Share { segments, items }): (&Cuts<'_, O>, Share),
        slots: &Slots,
        output: *mut T,
        mode: Mode,
    ) {
        // SAFETY: by the caller's promise. The offsets have been checked, and a run fits in the reader.
        unsafe {
            in_scalars(
                mode,
                #[inline(always)]
                || {
                    let (env, offset) = (self.operator.bind(), cuts.offsets());
                    let initials = self
                        .initials
                        .map(|initials| (initials, initials.bind(mode)));
                    let mut run_of = |run: &Range<usize>| {
                        slice::from_raw_parts(reader.run(run.clone(), items.end), run.len())
                    };
                    let join = |total, item| self.operator.one(&env, (total, item));
                    // The runs of a segment after its first.
                    macro_rules! later_runs {
                        ($segment:expr, $items:expr) => {
                            let later: Range<usize> = $items;
                            for start in later.clone().step_by(SEGMENT_RUN) {
                                let run = start..later.end.min(start + SEGMENT_RUN);
                                let total = fold_run::<T, IS_SCAN>(
                                    None,
                                    run_of(&run),
                                    output.wrapping_add(start),
                                    join,
                                );
                                slots.set_tail($segment, run, total);
                            }
                        };
                    }
                    let mut start = offset(segments.start);
                    later_runs!(segments.start - 1, items.start..start.min(items.end));
                    for segment in segments {
                        let end = offset(segment + 1);
                        let initial = initials
                            .as_ref()
                            .map(|(initials, bound)| initials.one(bound, segment));
                        let first = start..end.min(start + SEGMENT_RUN);
                        let total = fold_run::<T, IS_SCAN>(
                            initial,
                            run_of(&first),
                            output.wrapping_add(start),
                            join,
                        );
                        if !IS_SCAN {
                            output.add(segment).write(total);
                        }
                        if first.end < end {
                            slots.set_head(segment, start..end, total);
                            later_runs!(segment, first.end..end.min(items.end));
                        }
                        start = end;
                    }
                },
            );
        }
    }
}

/// # Safety
/// If it is a scan, `results` has a place for each item.
#[inline(always)]
unsafe fn fold_run<T: Copy, const IS_SCAN: bool>(
    initial: Option<T>,
    items: &[T],
    results: *mut T,
    join: impl Fn(T, T) -> T,
) -> T {
    let (mut total, first) = initial.map_or_else(|| (items[0], 1), |initial| (initial, 0));
    // SAFETY: by the caller's promise.
    let write =
        |place: usize, total: T| IS_SCAN.then(|| unsafe { results.add(place).write(total) });
    if first == 1 {
        write(0, total);
    }
    for (place, &item) in items[first..].iter().enumerate() {
        total = join(total, item);
        write(first + place, total);
    }
    total
}
