//! The pass that folds each section of a wide slide from the left, from section 1 on.

use std::ops::Range;

use skel_kernel::lanes::is_light;
use skel_kernel::{Element, Kernel};
use skel_runtime::Result;
use skel_runtime::op::{self, Op, Operand};
use skel_runtime::plan::{Action, Mode, Pass, Runner};
use skel_runtime::storage::Storage;

use super::padded::Padded;
use super::passes::Sections;
use crate::chain::in_scalars;
use crate::skeleton::lines::Lines;

/// An item of the pass is a section, and gives that item of the output.
pub(super) struct Totals<'a, T, K> {
    pub(super) input: Padded<'a, T>,
    /// The sections, as segments. Position 0 is at the index `first`.
    pub(super) lines: Lines,
    pub(super) first: isize,
    pub(super) operator: &'a K,
}

impl<'a, T: Element, K: Kernel<(T, T), Output = T>> Totals<'a, T, K> {
    pub(super) fn new(
        input: Padded<'a, T>,
        layout: Sections,
        sections: usize,
        operator: &'a K,
    ) -> Self {
        let lines = Lines {
            len: sections * layout.section,
            segment: layout.section,
            ..input.lines
        };
        Self {
            input,
            lines,
            first: layout.start_of(1),
            operator,
        }
    }

    pub(super) fn run(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        let (input, lines) = (self.input, self.lines);
        let kind = input.kind(op::Slide::Totals {
            first: self.first,
            section: lines.segment,
        });
        runner.run(&Pass {
            op: Op::new::<Self>(kind, output.extent(), &|sections, operands| {
                input.describe(input.all_rows(), self.operator, operands);
                // As any strip would need the whole input, the pass stays in one piece.
                operands.named("output", Operand::scattered(output, &sections));
            }),
            grain: lines.grain(runner),
            calls_per_item: lines.segment,
            // SAFETY: the executor has made the operands ready, and these items of the output ours.
            action: Action::Each(&|sections, mode| unsafe {
                match mode {
                    _ if !is_light::<T>() => self.in_scalars(sections, mode, output.host()),
                    Mode::Lanes if lines.has_wide_bands() => self.in_bands(sections, output.host()),
                    Mode::Lanes => self.in_bundles(sections, output.host()),
                    _ => self.in_scalars(sections, mode, output.host()),
                }
            }),
        })
    }

    /// The indices of the section at `position`, without the first.
    #[inline(always)]
    pub(super) fn tail(&self, position: usize) -> Range<isize> {
        let first = self.first + position as isize;
        first + 1..first + self.lines.segment as isize
    }

    /// # Safety
    /// The operands are current, the CPU supports the mode, and the outputs of these sections are
    /// the caller's.
    #[inline(never)]
    pub(super) unsafe fn in_scalars(&self, sections: Range<usize>, mode: Mode, output: *mut T) {
        let items = self.input.on_host();
        // SAFETY: by the caller's promise.
        unsafe {
            in_scalars(
                mode,
                #[inline(always)]
                || {
                    let env = self.operator.bind();
                    let join = |a, b| self.operator.one(&env, (a, b));
                    for band in self.lines.bands(sections, usize::MAX) {
                        let tail = self.tail(band.positions.start);
                        for (section, line) in (band.first..).zip(band.lines) {
                            let first = *items.at(line, tail.start - 1);
                            (output.add(section)).write(items.fold(
                                line,
                                tail.clone(),
                                first,
                                join,
                            ));
                        }
                    }
                },
            );
        }
    }
}
