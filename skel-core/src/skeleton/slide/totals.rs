//! The pass that folds each block of a wide slide from the left, from block 1 on.

use std::ops::Range;

use super::padded::Padded;
use super::schedule::Layout;
use crate::container::Storage;
use crate::lanes::is_light;
use crate::plan::{Action, DeviceCode, Mode, Operand, Pass, Runner};
use crate::skeleton::in_scalars;
use crate::skeleton::lines::Lines;
use crate::{Element, Kernel, Result};

const TEMPLATE: &str = concat!(
    include_str!("../../emit/templates/slide_lines.cl"),
    include_str!("../../emit/templates/slide_totals.cl"),
);

/// An item of the pass is a block, and gives that item of the output.
pub(super) struct Totals<'a, T, K> {
    pub(super) input: Padded<'a, T>,
    /// The blocks, as segments. Position 0 is at the index `first`.
    pub(super) lines: Lines,
    pub(super) first: isize,
    pub(super) operator: &'a K,
}

impl<'a, T: Element, K: Kernel<(T, T), Output = T>> Totals<'a, T, K> {
    pub(super) fn new(
        input: Padded<'a, T>,
        layout: Layout,
        blocks: usize,
        operator: &'a K,
    ) -> Self {
        let lines = Lines {
            len: blocks * layout.block,
            segment: layout.block,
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
        runner.run(&Pass {
            extent: output.extent(),
            grain: lines.grain(runner),
            calls_per_item: lines.segment,
            operands: &|blocks, visit| {
                input.operands(input.all_rows(), self.operator, visit);
                // As any strip would need the whole input, the pass stays in one piece.
                visit(Operand::scattered(output, &blocks));
                visit(Operand::value(&self.first));
                visit(Operand::value(&lines.segment));
            },
            // SAFETY: the executor has made the operands ready, and these items of the output ours.
            action: Action::Each(&|blocks, mode| unsafe {
                match mode {
                    _ if !is_light::<T>() => self.in_scalars(blocks, mode, output.host()),
                    Mode::Lanes if lines.has_wide_bands() => self.in_bands(blocks, output.host()),
                    Mode::Lanes => self.in_bundles(blocks, output.host()),
                    _ => self.in_scalars(blocks, mode, output.host()),
                }
            }),
            device: DeviceCode::of::<Self>(&|| {
                input.describe(self.operator, TEMPLATE, &["OUTPUT", "FIRST", "BLOCK"])
            }),
        })
    }

    /// The indices of the block at `position`, but for its first.
    #[inline(always)]
    pub(super) fn tail(&self, position: usize) -> Range<isize> {
        let first = self.first + position as isize;
        first + 1..first + self.lines.segment as isize
    }

    /// # Safety
    /// The operands are current, the CPU supports the mode, and the outputs of these blocks are
    /// the caller's.
    #[inline(never)]
    pub(super) unsafe fn in_scalars(&self, blocks: Range<usize>, mode: Mode, output: *mut T) {
        let items = self.input.on_host();
        // SAFETY: by the caller's promise.
        unsafe {
            in_scalars(
                mode,
                #[inline(always)]
                || {
                    let env = self.operator.bind();
                    let join = |a, b| self.operator.one(&env, (a, b));
                    for band in self.lines.bands(blocks, usize::MAX) {
                        let tail = self.tail(band.positions.start);
                        for (block, line) in (band.first..).zip(band.lines) {
                            let first = *items.at(line, tail.start - 1);
                            (output.add(block)).write(items.fold(line, tail.clone(), first, join));
                        }
                    }
                },
            );
        }
    }
}
