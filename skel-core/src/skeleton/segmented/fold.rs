//! The pass that folds each run of each segment.

use skel_kernel::{Element, Kernel, Unsigned};
use skel_runtime::Result;
use skel_runtime::op::{Footprint, Op, OpKind, Operand, Operands, SEGMENT_RUN, Segmented};
use skel_runtime::plan::{Action, Pass, Runner};
use skel_runtime::storage::Storage;

use super::cuts::{Cuts, Share};
use super::fold_cpu::Here;
use super::join::Slots;
use crate::chain::{Reader, Source, TypedOperands};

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
        let finished = match (len > SEGMENT_RUN, IS_SCAN) {
            (false, _) => Ok(()),
            (true, false) => slots.join(&cuts, self.operator, output, runner),
            (true, true) => slots.carry(&cuts, self.operator, output, runner),
        };
        finished.inspect_err(|error| output.spoil(error))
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
                    let here = Here {
                        cuts,
                        slots,
                        output: output.host(),
                        mode,
                    };
                    self.fold_share::<_, IS_SCAN>(reader, &here, cuts.share(&tiles));
                });
            }),
        })
    }
}
