//! The pass that gives a very wide window back the repeats that it has lost.

use super::padded::Padded;
use super::schedule::Layout;
use crate::container::{Extent, Storage};
use crate::plan::{Action, DeviceCode, Operand, Pass, Runner};
use crate::skeleton::in_scalars;
use crate::{Element, Kernel, Result};

const TEMPLATE: &str = concat!(
    include_str!("../../emit/templates/slide_lines.cl"),
    include_str!("../../emit/templates/slide_repeats.cl"),
);

/// In each line, the `period` items from the start of `block` on join the front of that block's
/// total, `times` over. Neither number is zero. An item of the pass is a line.
pub(super) struct Repeats<'a, T, K> {
    pub(super) input: Padded<'a, T>,
    pub(super) layout: Layout,
    pub(super) block: usize,
    pub(super) period: usize,
    pub(super) times: usize,
    pub(super) operator: &'a K,
}

impl<T: Element, K: Kernel<(T, T), Output = T>> Repeats<'_, T, K> {
    pub(super) fn run(&self, totals: &Storage, runner: Runner<'_>) -> Result<()> {
        let (input, (whole, rest)) = (self.input, self.parts());
        runner.run(&Pass {
            extent: Extent::column(input.lines.count),
            grain: 1,
            calls_per_item: whole + rest + 2 * self.times.ilog2() as usize,
            operands: &|_, visit| {
                input.operands(input.all_rows(), self.operator, visit);
                visit(Operand::Changes(totals, totals.all()));
                visit(Operand::value(&self.layout.start_of(self.block + whole)));
                for number in [self.block - 1, whole, rest, self.times] {
                    visit(Operand::value(&number));
                }
                visit(Operand::value(&self.times.ilog2()));
            },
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
            device: DeviceCode::of::<Self>(&|| {
                let own = ["TOTALS", "FIRST", "ROW", "WHOLE", "REST", "TIMES", "BITS"];
                input.describe(self.operator, TEMPLATE, &own)
            }),
        })
    }

    /// A period is so many whole blocks, and then so many items.
    fn parts(&self) -> (usize, usize) {
        let block = self.layout.block;
        (self.period / block, self.period % block)
    }

    /// # Safety
    /// The operands are current, and the line's totals are the caller's.
    #[inline(always)]
    unsafe fn line(&self, line: usize, totals: *mut T) {
        let (items, (whole, rest)) = (self.input.on_host(), self.parts());
        let first = self.layout.start_of(self.block + whole);
        // SAFETY: the schedule has made totals for the whole blocks of the period.
        unsafe {
            let env = self.operator.bind();
            let join = |a, b| self.operator.one(&env, (a, b));
            let total = |k| totals.add((self.block - 1 + k) * items.lines.count + line);
            let (start, next) = match whole {
                0 => (*items.at(line, first), first + 1),
                _ => ((1..whole).fold(*total(0), |a, k| join(a, *total(k))), first),
            };
            let period = items.fold(line, next..first + rest as isize, start, join);
            // From the highest bit down, so that no power is beyond the one that is wanted.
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
