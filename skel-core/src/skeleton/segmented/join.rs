//! The passes that finish the segments of several runs.

use std::ops::Range;
use std::slice;

use skel_kernel::{Element, Kernel, Unsigned, storage};
use skel_runtime::Result;
use skel_runtime::op::{Footprint, MARKS, Op, OpKind, Operand, Operands, SEGMENT_RUN, Segmented};
use skel_runtime::plan::{Action, Pass, Runner};
use skel_runtime::storage::{Extent, Storage};

use super::cuts::Cuts;
use crate::chain::{Source, TypedOperands, in_scalars};

/// These tell the passes' programs apart.
struct JoinTails;
struct AddCarries;

/// A slot's [`MARKS`].
#[derive(Clone, Copy)]
#[repr(C)]
struct Marks {
    segment: usize,
    later_runs: usize,
    run_start: usize,
    run_len: usize,
}

/// The totals of the runs of long segments. The `unsafe` methods need the slots that they name to be
/// the caller's, and on the host.
pub(super) struct Slots {
    marks: Storage,
    heads: Storage,
    tails: Storage,
}

fn marks_of(slots: &Range<usize>) -> Range<usize> {
    MARKS * slots.start..MARKS * slots.end
}

impl Slots {
    pub(super) fn new<T: Element>(cuts: &Cuts<'_, impl Source<Item: Unsigned>>) -> Self {
        let count = cuts.slots(&(0..cuts.extent().items())).end;
        Self {
            marks: storage::vacant::<usize>(Extent::column(MARKS * count)),
            heads: storage::vacant::<T>(Extent::column(count)),
            tails: storage::vacant::<T>(Extent::column(count)),
        }
    }

    pub(super) fn write(&self, slots: Range<usize>, operands: &mut Operands<'_>) {
        operands.named("marks", Operand::Writes(&self.marks, marks_of(&slots)));
        operands.named("heads", Operand::Writes(&self.heads, slots.clone()));
        operands.named("tails", Operand::Writes(&self.tails, slots));
    }

    fn read_marks(&self, slots: &Range<usize>, operands: &mut Operands<'_>) {
        operands.named(
            "marks",
            Operand::Reads(&self.marks, Footprint::among(marks_of(slots))),
        );
    }

    fn marks(&self, slot: usize) -> *mut Marks {
        self.marks.host::<Marks>().wrapping_add(slot)
    }

    pub(super) unsafe fn clear(&self, slots: Range<usize>) {
        // SAFETY: by the caller's promise.
        unsafe { self.marks(slots.start).write_bytes(0, slots.len()) }
    }

    /// Notes the total of the first run of a segment that has these items.
    pub(super) unsafe fn set_head<T>(&self, segment: usize, items: Range<usize>, total: T) {
        let slot = (items.start + segment) / SEGMENT_RUN;
        // SAFETY: by the caller's promise.
        unsafe {
            self.heads.host::<T>().add(slot).write(total);
            (*self.marks(slot)).segment = segment;
            (*self.marks(slot)).later_runs = (items.len() - 1) / SEGMENT_RUN;
        }
    }

    pub(super) unsafe fn set_tail<T>(&self, segment: usize, run: Range<usize>, total: T) {
        let slot = (run.start + segment) / SEGMENT_RUN;
        // SAFETY: by the caller's promise.
        unsafe {
            self.tails.host::<T>().add(slot).write(total);
            (*self.marks(slot)).run_start = run.start;
            (*self.marks(slot)).run_len = run.len();
        }
    }

    /// Gives each long segment its total in `output`.
    pub(super) fn join<T: Element, K: Kernel<(T, T), Output = T>>(
        &self,
        cuts: &Cuts<'_, impl Source<Item: Unsigned>>,
        operator: &K,
        output: &Storage,
        runner: Runner<'_>,
    ) -> Result<()> {
        self.walk(cuts, operator, Some(output), runner)
    }

    /// Goes along the tails of each long segment. With no output for the totals, it leaves carries there.
    fn walk<T: Element, K: Kernel<(T, T), Output = T>>(
        &self,
        cuts: &Cuts<'_, impl Source<Item: Unsigned>>,
        operator: &K,
        totals: Option<&Storage>,
        runner: Runner<'_>,
    ) -> Result<()> {
        let kind = OpKind::Segmented(
            cuts.tiles,
            Segmented::Join {
                is_scan: totals.is_none(),
            },
        );
        runner.run(&Pass {
            op: Op::new::<(JoinTails, T, K)>(kind, cuts.extent(), &|tiles, operands| {
                let slots = cuts.slots(&tiles);
                let later = slots.start..self.tails.all().end;
                self.read_marks(&slots, operands);
                operands.named(
                    "heads",
                    Operand::Reads(&self.heads, Footprint::among(slots)),
                );
                operands.combine(operator);
                let Some(output) = totals else {
                    return operands.named("tails", Operand::Changes(&self.tails, later));
                };
                operands.named(
                    "tails",
                    Operand::Reads(&self.tails, Footprint::among(later)),
                );
                operands.named(
                    "output",
                    Operand::Changes(output, cuts.bound(&tiles).segments),
                );
            }),
            grain: 1,
            calls_per_item: cuts.slots(&(0..1)).end,
            // SAFETY: the executor has made the operands ready. The marks say which slots are written,
            // and a segment's tails and total belong to whoever has its head.
            action: Action::Each(&|tiles, _| unsafe {
                let env = operator.bind();
                for slot in cuts
                    .slots(&tiles)
                    .filter(|&slot| (*self.marks(slot)).later_runs > 0)
                {
                    let (marks, mut total) = (*self.marks(slot), *self.heads.host::<T>().add(slot));
                    for tail in
                        (1..=marks.later_runs).map(|run| self.tails.host::<T>().add(slot + run))
                    {
                        let own = if totals.is_some() {
                            *tail
                        } else {
                            tail.replace(total)
                        };
                        total = operator.one(&env, (total, own));
                    }
                    totals.inspect(|output| output.host::<T>().add(marks.segment).write(total));
                }
            }),
        })
    }

    /// Joins what comes before each later run to the front of its running totals in `output`.
    pub(super) fn carry<T: Element, K: Kernel<(T, T), Output = T>>(
        &self,
        cuts: &Cuts<'_, impl Source<Item: Unsigned>>,
        operator: &K,
        output: &Storage,
        runner: Runner<'_>,
    ) -> Result<()> {
        self.walk(cuts, operator, None, runner)?;
        let kind = OpKind::Segmented(cuts.tiles, Segmented::Carry);
        runner.run(&Pass {
            op: Op::new::<(AddCarries, T, K)>(kind, cuts.extent(), &|tiles, operands| {
                let slots = cuts.slots(&tiles);
                self.read_marks(&slots, operands);
                operands.named(
                    "tails",
                    Operand::Reads(&self.tails, Footprint::among(slots)),
                );
                operands.combine(operator);
                operands.named("output", Operand::Changes(output, cuts.bound(&tiles).items));
            }),
            grain: 1,
            calls_per_item: cuts.tiles.steps / 8,
            // SAFETY: the executor has made the operands ready, and these tiles ours.
            action: Action::Each(&|tiles, mode| unsafe {
                in_scalars(
                    mode,
                    #[inline(always)]
                    || {
                        let env = operator.bind();
                        for slot in cuts
                            .slots(&tiles)
                            .filter(|&slot| (*self.marks(slot)).run_len > 0)
                        {
                            let (marks, carry) =
                                (*self.marks(slot), *self.tails.host::<T>().add(slot));
                            let run = slice::from_raw_parts_mut(
                                output.host::<T>().add(marks.run_start),
                                marks.run_len,
                            );
                            run.iter_mut()
                                .for_each(|own| *own = operator.one(&env, (carry, *own)));
                        }
                    },
                );
            }),
        })
    }
}
