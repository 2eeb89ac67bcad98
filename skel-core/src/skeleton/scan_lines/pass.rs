//! A pass of a scan of lines, and the operands of its items.

use std::ops::Range;

use skel_kernel::{Element, Kernel, storage};
use skel_runtime::Result;
use skel_runtime::op::{self, Footprint, Op, OpKind, Operand, Operands, Store};
use skel_runtime::plan::{Action, Pass, Runner};
use skel_runtime::storage::{Extent, Storage};

use crate::chain::{Source, TypedOperands};
use crate::skeleton::lines::{Along, Lines};

/// An item of the pass is a *span* of a line: one segment, or all. The spans are numbered as the
/// items of a matrix are, row by row.
pub(super) struct Sweep<'a, S, T, K> {
    pub(super) input: &'a S,
    pub(super) initial: T,
    pub(super) operator: &'a K,
    pub(super) lines: Lines,
    pub(super) span: usize,
}

/// What a pass gives.
#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    /// The results of whole lines.
    Lines,
    /// The total of each segment.
    Totals,
    /// The results of each segment. Its carry is that of the segment before it in this storage.
    Segments(&'a Storage),
}

impl<T, S, K> Sweep<'_, S, T, K>
where
    T: Element,
    S: Source<Item = T>,
    K: Kernel<(T, T), Output = T>,
{
    /// How many a line has.
    pub(super) fn spans(&self) -> usize {
        self.lines.len.div_ceil(self.span)
    }

    /// That of the matrix of spans.
    pub(super) fn extent(&self) -> Extent {
        let shape = match self.lines.along {
            Along::Rows => (self.lines.count, self.spans()),
            Along::Cols => (self.spans(), self.lines.count),
        };
        Extent::of(shape).expect("there are no more spans than items")
    }

    /// A span's line, and its positions there.
    #[inline(always)]
    pub(super) fn locate(&self, item: usize) -> (usize, Range<usize>) {
        let (line, span) = match self.lines.along {
            Along::Rows => (item / self.spans(), item % self.spans()),
            Along::Cols => (item % self.lines.count, item / self.lines.count),
        };
        (
            line,
            span * self.span..self.lines.len.min((span + 1) * self.span),
        )
    }

    /// From a span to the next of its line.
    #[inline(always)]
    pub(super) fn distance(&self) -> usize {
        self.lines.strides().1
    }

    /// A range that holds the matrix's items in these spans.
    pub(super) fn hull(&self, items: &Range<usize>) -> Range<usize> {
        if items.is_empty() {
            return 0..0;
        }
        let [first, last] = [items.start, items.end - 1].map(|item| self.locate(item));
        match self.lines.along {
            Along::Rows => {
                self.lines.item(first.0, first.1.start)..self.lines.item(last.0, last.1.end)
            }
            Along::Cols => self.lines.item(0, first.1.start)..self.lines.item(0, last.1.end),
        }
    }

    fn describe(
        &self,
        step: Step<'_>,
        output: &Storage,
        items: Range<usize>,
        operands: &mut Operands<'_>,
    ) {
        let (hull, distance) = (self.hull(&items), self.distance());
        operands.input(self.input, Footprint::among(hull.clone()));
        operands.named("initial", storage::operand(&self.initial));
        operands.combine(self.operator);
        if let Step::Segments(carries) = step {
            let earlier = items.start.saturating_sub(distance)..items.end;
            operands.named(
                "carries",
                Operand::Reads(carries, Footprint::among(earlier)),
            );
        }
        let has_whole_rows =
            items.start.is_multiple_of(distance) && items.end.is_multiple_of(distance);
        let written = operands.add(match step {
            Step::Totals => Operand::Writes(output, items),
            _ if has_whole_rows => Operand::Writes(output, hull),
            _ => Operand::Changes(output, hull),
        });
        let store = operands.store(&|| Store::Items(written));
        operands.name_output("output", T::TYPE, store);
    }

    /// Scans whole rows in one pass, if a device accepts that.
    pub(super) fn offer_rows(&self, output: &Storage, runner: Runner<'_>) -> Result<bool> {
        let describe = |rows: Range<usize>, operands: &mut Operands<'_>| {
            let spans = rows.start * self.spans()..rows.end * self.spans();
            self.describe(Step::Lines, output, spans, operands);
        };
        let kind = OpKind::ScanRows {
            len: self.lines.len,
            span: self.span,
        };
        runner.offer(
            Op::new::<Self>(kind, Extent::column(self.lines.count), &describe),
            self.lines.len,
        )
    }

    pub(super) fn run(&self, step: Step<'_>, output: &Storage, runner: Runner<'_>) -> Result<()> {
        let (lines, describe) = (self.lines, |items, operands: &mut Operands<'_>| {
            self.describe(step, output, items, operands)
        });
        let kind = OpKind::ScanLines(op::ScanLines {
            lines: lines.describe(),
            is_along_rows: lines.along == Along::Rows,
            span: self.span,
            is_one_fold: lines.segment == 1,
            gives_totals: matches!(step, Step::Totals),
            has_carries: matches!(step, Step::Segments(_)),
        });
        // A strip of the pass is some rows of its extent.
        let (extent, grain) = match lines.along {
            Along::Rows => (Extent::column(self.extent().items()), 1),
            Along::Cols => (
                self.extent(),
                Self::band(lines.count / runner.host_threads.unwrap_or(1)),
            ),
        };
        runner.run(&Pass {
            op: match step {
                _ if ![1, self.span].contains(&lines.segment) => Op::on_host(extent, &describe),
                Step::Segments(_) => Op::new::<(Self, Storage)>(kind, extent, &describe),
                Step::Lines | Step::Totals => Op::new::<Self>(kind, extent, &describe),
            },
            grain: grain.max(self.input.grain() / self.span),
            calls_per_item: self.span,
            // SAFETY: the executor has made the operands ready, and these spans of the output ours.
            action: Action::Each(&|items, mode| unsafe {
                self.compute(step, items, mode, output.host())
            }),
        })
    }
}
