//! Taking a block of lines through all sweeps, by way of scratch that stays in the cache.

use std::ops::Range;

use num_complex::Complex;
use skel_kernel::lanes::LANES;
use skel_runtime::op::Strides;
use skel_runtime::op::fourier::{Form, Sweep};
use skel_runtime::plan::Mode;

use super::{Ahead, Real, Side, Step, Table};
use crate::chain::with_scratch;
use crate::skeleton::line_input::Placed;

/// The bytes of a gang's cells: if one sweep can then do all, and otherwise.
const WHOLE_BYTES: usize = 32 << 10;
const MOST_BYTES: usize = 128 << 10;

/// Fewer lines leave too many lanes idle, unless each line alone would leave more.
const LEAST_COLUMNS: usize = 6;

/// A larger block would push itself out of the second cache if the next were fetched.
const MOST_FETCHED: usize = 256 << 10;

/// Both ways to run some sweeps.
pub(in super::super) struct Pipelines<T> {
    along_lines: Pipeline<T>,
    across_lines: Pipeline<T>,
    /// The most lanes that one line can fill in each of its sweeps.
    neighbours: usize,
}

impl<T: Real> Pipelines<T> {
    pub fn new(sweeps: &[Sweep], table: Table<T>) -> Self {
        let cells = |bytes: usize| bytes / (LANES * size_of::<Complex<T>>());
        let pipeline = |by_lines: bool| {
            let parts = sweeps.iter().flat_map(|sweep| {
                // Lanes along a line need two sweeps, so that each has many groups.
                let is_cut =
                    sweep.span == sweep.len && (!by_lines || sweep.span > cells(WHOLE_BYTES));
                sweep.cut(cells(MOST_BYTES), 1 + u32::from(is_cut))
            });
            let steps = parts.map(|it| Step::new(it, table, by_lines)).collect();
            Pipeline { steps, by_lines }
        };
        let along_lines = pipeline(false);
        let neighbours = along_lines.steps.iter().map(|it| it.sweep.neighbours());
        Self {
            neighbours: neighbours.fold(LANES, usize::min),
            along_lines,
            across_lines: pipeline(true),
        }
    }

    /// `ends` say where the input's lines lie, and the output's.
    pub fn for_lines(&self, lines: usize, ends: [Strides; 2]) -> &Pipeline<T> {
        let has_columns = ends.iter().all(|it| !it.has_compact_lines());
        match (has_columns && lines >= LEAST_COLUMNS) || self.neighbours < lines.min(LANES) {
            true => &self.across_lines,
            false => &self.along_lines,
        }
    }
}

pub(in super::super) struct Pipeline<T> {
    steps: Vec<Step<T>>,
    /// Whether the lanes have neighbouring lines.
    by_lines: bool,
}

impl<T: Real> Pipeline<T> {
    pub fn steps(&self) -> &[Step<T>] {
        &self.steps
    }

    /// The lines that go through the sweeps together.
    pub fn block(&self) -> usize {
        if self.by_lines { LANES } else { 1 }
    }

    /// # Safety
    /// The input is ready on the host, the CPU supports the mode, and these lines of the output are
    /// the caller's.
    pub unsafe fn run(&self, [input, output]: [Placed<'_>; 2], lines: Range<usize>, mode: Mode) {
        let (first, last) = self.ends();
        let sides = [
            Side::new(input, first.read.form),
            Side::new(output, last.write.form),
        ];
        // SAFETY: the caller's promise is passed on.
        unsafe { self.run_on(sides.map(|it| it.from(lines.start)), lines.len(), mode) }
    }

    /// # Safety
    /// As for [`Self::run`], with the first `lines` of these.
    pub(super) unsafe fn run_on(&self, [input, output]: [Side<T>; 2], lines: usize, mode: Mode) {
        let (last, earlier) = self.steps.split_last().expect("there is a sweep");
        let width = self.block().min(lines);
        // The two halves of the scratch start in different sets of the cache.
        let half = (width * self.steps[0].sweep.len).next_multiple_of(LANES) + 5 * LANES;
        let strides = |half_number: usize| Strides {
            first: half_number * half,
            across: 1,
            along: width.cast_signed(),
        };
        with_scratch(earlier.len().min(2) * half, |scratch: *mut Complex<T>| {
            for start in (0..lines).step_by(self.block()) {
                let (mut from, count) = (input.from(start), width.min(lines - start));
                let next = start + count;
                let ahead = &mut self.ahead(
                    [input, output].map(|it| it.from(next)),
                    width.min(lines - next),
                );
                // SAFETY: the caller's promise is passed on, and each half holds the block.
                unsafe {
                    for (number, step) in earlier.iter().enumerate() {
                        let to = Side::at(scratch.cast(), strides(number % 2), Form::Complex);
                        step.run([from, to], count, 0..step.sweep.groups(), ahead, mode);
                        from = to;
                    }
                    last.run(
                        [from, output.from(start)],
                        count,
                        0..last.sweep.groups(),
                        ahead,
                        mode,
                    );
                }
            }
        });
    }

    /// For a block of the first `lines` of these.
    fn ahead(&self, [input, output]: [Side<T>; 2], lines: usize) -> Ahead {
        let (first, last) = self.ends();
        if !(1..=MOST_FETCHED).contains(&(lines * first.len * size_of::<Complex<T>>())) {
            return Ahead::NOTHING;
        }
        let stored = first.read.count.min(first.input_len());
        Ahead([
            input.pieces(lines, stored),
            output.pieces(lines, last.write.count),
        ])
    }

    fn ends(&self) -> (&Sweep, &Sweep) {
        (
            &self.steps[0].sweep,
            &self.steps[self.steps.len() - 1].sweep,
        )
    }
}
