//! Scans of each row or each column.
//!
//! A line is cut into segments, and each is scanned by itself. A result is `carry + own`, where a
//! segment's *carry* is the last result of the segment before it, or `initial`.
//!
//! If the CPU has a line for each thread, one pass does it all, as on a device that can hold a row. Otherwise a first pass gives the
//! totals of the segments, a second turns those into carries, and a third gives the results.

mod cpu;
mod pass;

use std::fmt;

use pass::{Step, Sweep};
use skel_kernel::{Element, Kernel, storage};
use skel_runtime::Result;
use skel_runtime::plan::Runner;
use skel_runtime::storage::Storage;

use super::Skeleton;
use super::lines::{Along, Lines};
use crate::chain::{Load, Producer, Setup, Source};
use crate::sealed::Sealed;

/// A long line has as many segments as each has items. A short row's segments have at least so many.
const SHORTEST_IN_ROWS: usize = 256;

/// Those of columns are shorter, as a strip of a pass has whole rows of segments.
const SHORTEST_IN_COLS: usize = 32;

/// So many rows, or so many columns, keep a thread busy.
const ROWS_PER_THREAD: usize = 4;
const COLS_PER_THREAD: usize = 256;

/// The skeleton that [`Skeleton::scan_rows`] and [`Skeleton::scan_cols`] build.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy)]
pub struct ScanLines<S, T, K> {
    input: S,
    along: Along,
    initial: T,
    operator: K,
}

impl<S, T, K> ScanLines<S, T, K> {
    pub(super) fn new(input: S, along: Along, initial: T, operator: K) -> Self {
        Self {
            input,
            along,
            initial,
            operator,
        }
    }
}

impl<S: fmt::Debug, T, K> fmt::Debug for ScanLines<S, T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ScanLines")
            .field("input", &self.input)
            .field("along", &self.along)
            .finish_non_exhaustive()
    }
}

impl<S, T, K> Sealed for ScanLines<S, T, K> {}

impl<T, S, K> Skeleton for ScanLines<S, T, K>
where
    T: Element,
    S: Skeleton<Item = T, Shape = (usize, usize)>,
    K: Kernel<(T, T), Output = T>,
{
    type Item = T;
    type Shape = (usize, usize);
    type Source = Load<T, Storage, ScanLines<S::Source, T, K>>;

    fn into_source(self, setup: Setup<'_>) -> Result<Self::Source> {
        let input = self.input.into_source(setup)?;
        Ok(Load::new(
            storage::vacant::<T>(input.extent()),
            ScanLines::new(input, self.along, self.initial, self.operator),
        ))
    }
}

impl<T, S, K> ScanLines<S, T, K>
where
    T: Element,
    S: Source<Item = T>,
    K: Kernel<(T, T), Output = T>,
{
    fn sweep<'a, I>(&'a self, input: &'a I, lines: Lines, span: usize) -> Sweep<'a, I, T, K> {
        Sweep {
            input,
            initial: self.initial,
            operator: &self.operator,
            lines,
            span,
        }
    }
}

impl<T, S, K> Producer for ScanLines<S, T, K>
where
    T: Element,
    S: Source<Item = T>,
    K: Kernel<(T, T), Output = T>,
{
    const FILLS: bool = true;

    fn fill(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        let (input, along) = (&self.input, self.along);
        input.earlier(runner.reading(along == Along::Rows))?;
        if output.all().is_empty() {
            return Ok(());
        }
        let (shortest, per_thread) = match along {
            Along::Rows => (SHORTEST_IN_ROWS, ROWS_PER_THREAD),
            Along::Cols => (SHORTEST_IN_COLS, COLS_PER_THREAD),
        };
        let lines = Lines::new(input.extent(), along, |_, len| {
            len.isqrt().max(shortest).next_multiple_of(16)
        });
        let has_enough = |threads| threads == 1 || lines.count >= threads * per_thread;
        if lines.segments() == 1 || runner.own_threads().is_some_and(has_enough) {
            return self
                .sweep(input, lines, lines.len)
                .run(Step::Lines, output, runner);
        }
        let segments = self.sweep(input, lines, lines.segment);
        if along == Along::Rows && segments.offer_rows(output, runner)? {
            return Ok(());
        }
        let [totals, carries] = [(); 2].map(|()| storage::vacant::<T>(segments.extent()));
        segments.run(Step::Totals, &totals, runner)?;
        let (totals, of_totals) = (
            Load::<T, _, _>::new(&totals, ()),
            Lines::new(totals.extent(), along, |_, _| 1),
        );
        self.sweep(&totals, of_totals, of_totals.len)
            .run(Step::Lines, &carries, runner)?;
        segments.run(Step::Segments(&carries), output, runner)
    }
}
