//! The pass that joins to a very wide window the repeats that were cut from its ends.

use skel_kernel::{Element, Kernel};
use skel_runtime::Result;
use skel_runtime::op::{self, Op, Operand};
use skel_runtime::plan::{Action, Pass, Runner};
use skel_runtime::storage::{Extent, Storage};

use super::padded::Padded;
use super::passes::Sections;
use crate::chain::in_scalars;

/// In each line, the `period` items from the start of `section` on join the front of that section's
/// total, `times` over. Neither number is zero. An item of the pass is a line.
pub(super) struct Repeats<'a, T, K> {
    pub(super) input: Padded<'a, T>,
    pub(super) layout: Sections,
    pub(super) section: usize,
    pub(super) period: usize,
    pub(super) times: usize,
    pub(super) operator: &'a K,
}

impl<T: Element, K: Kernel<(T, T), Output = T>> Repeats<'_, T, K> {
    pub(super) fn run(&self, totals: &Storage, runner: Runner<'_>) -> Result<()> {
        let (input, (whole, rest)) = (self.input, self.parts());
        let kind = input.kind(op::Slide::Repeats {
            first: self.layout.start_of(self.section + whole),
            row: self.section - 1,
            whole,
            rest,
            times: self.times,
        });
        runner.run(&Pass {
            op: Op::new::<Self>(kind, Extent::column(input.lines.count), &|_, operands| {
                input.describe(input.all_rows(), self.operator, operands);
                operands.named("totals", Operand::Changes(totals, totals.all()));
            }),
            grain: 1,
            calls_per_item: whole + rest + 2 * self.times.ilog2() as usize,
            // SAFETY: the executor has made the operands ready, and each line has its own totals.
            action: Action::Each(&|lines, mode| unsafe {
                in_scalars(
                    mode,
                    #[inline(always)]
                    || {
                        for line in lines {
                            self.line(line, totals.host());
                        }
                    },
                );
            }),
        })
    }

    /// A period as a number of whole sections, and the number of items left over.
    fn parts(&self) -> (usize, usize) {
        let section = self.layout.section;
        (self.period / section, self.period % section)
    }

    /// # Safety
    /// The operands are current, and the line's totals are the caller's.
    #[inline(always)]
    unsafe fn line(&self, line: usize, totals: *mut T) {
        let (items, (whole, rest)) = (self.input.on_host(), self.parts());
        let first = self.layout.start_of(self.section + whole);
        // SAFETY: an earlier pass has made totals for the whole sections of the period.
        unsafe {
            let env = self.operator.bind();
            let join = |a, b| self.operator.one(&env, (a, b));
            let total = |k| totals.add((self.section - 1 + k) * items.lines.count + line);
            let (start, next) = match whole {
                0 => (*items.at(line, first), first + 1),
                _ => ((1..whole).fold(*total(0), |a, k| join(a, *total(k))), first),
            };
            let period = items.fold(line, next..first + rest as isize, start, join);
            // From the highest bit down, so that no power exceeds the one that is wanted.
            let mut power = period;
            for bit in (0..self.times.ilog2()).rev() {
                power = join(power, power);
                if self.times >> bit & 1 == 1 {
                    power = join(power, period);
                }
            }
            *total(0) = join(power, *total(0));
        }
    }
}
