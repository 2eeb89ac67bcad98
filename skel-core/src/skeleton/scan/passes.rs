//! A scan as three passes, which any backend can run or split.

use skel_kernel::lanes::LANES;
use skel_kernel::{Element, Kernel, storage};
use skel_runtime::Result;
use skel_runtime::op::{self, Footprint, Op, OpKind, Operand};
use skel_runtime::plan::{Action, Pass, Runner};
use skel_runtime::storage::{Extent, Storage};

use super::segments::Segments;
use crate::chain::{Source, TypedOperands};

/// These tell the passes' programs apart.
struct ScanSegments;
struct ScanTotals;
struct AddCarries;

impl<T: Element, K: Kernel<(T, T), Output = T>> Segments<'_, T, K> {
    pub(super) fn in_passes<S: Source<Item = T>>(
        &self,
        source: &S,
        initial: T,
        output: &Storage,
        runner: Runner<'_>,
    ) -> Result<()> {
        let totals = storage::vacant::<T>(Extent::column(self.count()));
        self.scan_segments(source, output, &totals, runner)?;
        self.scan_totals(initial, &totals, runner)?;
        self.add_carries(output, &totals, runner)
    }

    fn scan_segments<S: Source<Item = T>>(
        &self,
        source: &S,
        output: &Storage,
        totals: &Storage,
        runner: Runner<'_>,
    ) -> Result<()> {
        let step = op::Scan::Segments {
            len: self.len,
            segment: self.size,
            is_exclusive: self.exclusive,
        };
        runner.run(&Pass {
            op: Op::new::<(ScanSegments, S, K)>(
                OpKind::Scan(step),
                totals.extent(),
                &|segments, operands| {
                    let items = self.items(segments.clone());
                    operands.input(source, Footprint::among(items.clone()));
                    operands.combine(self.operator);
                    operands.named("output", Operand::Writes(output, items));
                    operands.named("totals", Operand::Writes(totals, segments));
                },
            ),
            grain: LANES.max(source.grain() / self.size),
            calls_per_item: self.size,
            // SAFETY: the executor has made the operands ready, and these segments ours.
            action: Action::Each(&|segments, mode| unsafe {
                let to = [output.host(), totals.host()];
                self.scan((source, &mut source.bind(mode)), segments, mode, to);
            }),
        })
    }

    fn scan_totals(&self, initial: T, totals: &Storage, runner: Runner<'_>) -> Result<()> {
        let step = op::Scan::Totals {
            count: self.count(),
        };
        runner.run(&Pass {
            op: Op::new::<(ScanTotals, T, K)>(
                OpKind::Scan(step),
                Extent::column(1),
                &|_, operands| {
                    operands.combine(self.operator);
                    operands.named("totals", Operand::Changes(totals, totals.all()));
                    operands.named("initial", storage::operand(&initial));
                },
            ),
            grain: 1,
            calls_per_item: self.count(),
            // SAFETY: the executor has made the operands ready, and the pass has one item.
            action: Action::Each(&|_, mode| unsafe {
                self.carry(&mut { initial }, totals.all(), mode, totals.host());
            }),
        })
    }

    fn add_carries(&self, output: &Storage, carries: &Storage, runner: Runner<'_>) -> Result<()> {
        let step = op::Scan::Carries {
            segment: self.size,
            is_exclusive: self.exclusive,
        };
        runner.run(&Pass {
            op: Op::new::<(AddCarries, T, K)>(
                OpKind::Scan(step),
                Extent::column(self.len),
                &|items, operands| {
                    let segments = items.start / self.size..items.end.div_ceil(self.size);
                    operands.combine(self.operator);
                    operands.named("output", Operand::Changes(output, items));
                    operands.named(
                        "carries",
                        Operand::Reads(carries, Footprint::among(segments)),
                    );
                },
            ),
            grain: LANES,
            calls_per_item: 1,
            // SAFETY: the executor has made the operands ready, and these items ours.
            action: Action::Each(&|items, mode| unsafe {
                self.finish(items, mode, [output.host(), carries.host()]);
            }),
        })
    }
}
