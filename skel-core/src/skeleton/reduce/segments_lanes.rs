//! Folding segments in lane code. Each lane has a segment of its own.

use std::ops::Range;

use skel_kernel::lanes::{self, Gang, LANES, Lanes, Strands};
use skel_kernel::{Element, Kernel};
use skel_runtime::plan::Mode;

use super::segments::Fold;
use super::tree::{disguised, halve};
use crate::chain::{Reader, Source, apply, gangs, with_scratch};
use crate::skeleton::lines::{Along, Band, Bundle};

/// A gang of columns stays in registers for this many rows.
const ROWS_AT_ONCE: usize = 8;

impl<T, S, K, const SUM: bool> Fold<'_, S, K, SUM>
where
    T: Element,
    S: Source<Item = T>,
    K: Kernel<(T, T), Output = T>,
{
    /// # Safety
    /// As for [`Self::in_scalars`], and the contract of lane code holds.
    pub(super) unsafe fn in_lanes(
        &self,
        reader: &mut Reader<'_, S>,
        items: Range<usize>,
        output: *mut T,
    ) {
        let (lines, capacity) = (self.lines, Reader::<S>::CAPACITY);
        // SAFETY: by the caller's promise. The scratch has a place for each gang of a band.
        unsafe {
            if self.has_short_rows() {
                return lanes::with_simd(
                    #[inline(always)]
                    || self.short_rows(reader, items, output),
                );
            }
            if lines.has_wide_bands() {
                return with_scratch(capacity / LANES, |totals| {
                    for band in lines.bands(items, capacity) {
                        lanes::with_simd(
                            #[inline(always)]
                            || self.side_by_side(reader, band, totals, output),
                        );
                    }
                });
            }
            for bundle in lines.bundles(items) {
                if bundle.is_sparse() {
                    self.in_scalars(reader, bundle.items, Mode::Scalar, output);
                } else {
                    lanes::with_simd(
                        #[inline(always)]
                        || self.far_apart(reader, bundle, output),
                    );
                }
            }
        }
    }

    /// # Safety
    /// As for [`Self::in_lanes`], and the rows [are short](Self::has_short_rows).
    #[inline(always)]
    unsafe fn short_rows(&self, reader: &mut Reader<'_, S>, rows: Range<usize>, output: *mut T) {
        let (len, limit) = (self.lines.len, rows.end * self.lines.len);
        // SAFETY: the reader holds a gang of whole rows, and each is one segment.
        unsafe {
            let (env, seed) = (
                self.reduction.operator.bind(),
                Lanes::splat(&self.reduction.initial),
            );
            for Gang { start, count } in gangs(rows) {
                let first = reader.run(start * len..(start + count) * len, limit);
                let strands = Strands::evenly(first, len, count);
                (self.reduction.fold_strands(&env, seed, &strands, 0..len))
                    .write(output.add(start), count);
            }
        }
    }

    /// Segments of long rows, or of too few columns to fill a gang.
    ///
    /// # Safety
    /// As for [`Self::in_lanes`], for the bundle's items.
    #[inline(always)]
    unsafe fn far_apart(&self, reader: &mut Reader<'_, S>, bundle: Bundle, output: *mut T) {
        let (lines, step) = (self.lines, self.lines.strides().1);
        let chunk = match S::STORED {
            true => bundle.len,
            false => Reader::<S>::CAPACITY / LANES / step,
        };
        // SAFETY: each run lies in whole rows of the segments, and fits in a lane's share.
        unsafe {
            let (env, mut total) = (
                self.reduction.operator.bind(),
                Lanes::splat(&self.reduction.initial),
            );
            for done in (0..bundle.len).step_by(chunk) {
                let mut steps = 0..chunk.min(bundle.len - done);
                let (mut firsts, mut held) = ([std::ptr::null(); LANES], None);
                for (lane, &(line, position)) in bundle.starts.iter().enumerate() {
                    // The columns of one segment share a run of whole rows.
                    let col = if lines.along == Along::Cols { line } else { 0 };
                    let start = lines.item(line - col, position + done);
                    let run = match held {
                        Some((same, run)) if same == start => run,
                        _ => reader.run_for(lane, start..start + steps.end * step),
                    };
                    (firsts[lane], held) = (run.add(col), Some((start, run)));
                }
                let strands = Strands(firsts);
                if done == 0 && self.seed().is_none() {
                    (total, steps.start) = (strands.get(0), 1);
                }
                if step == 1 {
                    total = self.reduction.fold_strands(&env, total, &strands, steps);
                    continue;
                }
                for index in steps {
                    total = apply(
                        self.reduction.operator,
                        &env,
                        total,
                        strands.get(index * step),
                    );
                }
            }
            total.write(output.add(bundle.items.start), bundle.items.len());
        }
    }

    /// A band of columns, row by row.
    ///
    /// # Safety
    /// As for [`Self::in_lanes`], for a band that fits in the reader. `totals` has space for the
    /// band's gangs.
    #[inline(always)]
    unsafe fn side_by_side(
        &self,
        reader: &mut Reader<'_, S>,
        band: Band,
        totals: *mut Lanes<T>,
        output: *mut T,
    ) {
        let mut rows = band.positions.clone();
        // SAFETY: the gangs lie in the band, and `totals` has space for them.
        unsafe {
            let env = self.reduction.operator.bind();
            if let Some(seed) = self.seed() {
                for (index, _) in band.gangs() {
                    totals.add(index).write(Lanes::splat(&seed));
                }
            } else {
                let (values, _) = self.crossing(reader, &band, rows.start, 1);
                for (index, gang) in band.gangs() {
                    totals.add(index).write(Lanes::read(values, gang));
                }
                rows.start += 1;
            }
            while !rows.is_empty() {
                let (values, count) = self.crossing(reader, &band, rows.start, ROWS_AT_ONCE);
                for (index, gang) in band.gangs() {
                    let mut total = totals.add(index).read();
                    for row in 0..count {
                        let values = Lanes::read_now(values.add(row * self.lines.count), gang);
                        total = apply(self.reduction.operator, &env, total, values);
                    }
                    totals.add(index).write(total);
                }
                rows.start += count;
            }
            for (index, Gang { start, count }) in band.gangs() {
                (totals.add(index).read()).write(output.add(band.first + start), count);
            }
        }
    }

    /// Folds the rows of a source that has columns. Items reach the operator without being stored.
    ///
    /// # Safety
    /// As for [`Self::in_lanes`]. The lines are rows, and the source has columns.
    pub(super) unsafe fn by_columns(&self, items: Range<usize>, output: *mut T) {
        // SAFETY: by the caller's promise. The rows and columns lie in the bands.
        with_scratch(if SUM { LANES } else { 0 }, |totals| unsafe {
            lanes::with_simd(
                #[inline(always)]
                || {
                    let (bound, env) = (
                        self.reduction.source.bind(Mode::Lanes),
                        self.reduction.operator.bind(),
                    );
                    for band in self.lines.bands(items, LANES) {
                        let (start, count) = (band.lines.start, band.lines.len());
                        let column = self.reduction.source.columns(&bound, Gang { start, count });
                        let column = column.expect("the source has columns");
                        let total = self.fold_columns(&column, &env, band.positions, totals);
                        total.write(output.add(band.first), count);
                    }
                },
            );
        });
    }

    /// The accumulators of an interleaved sum take turns, so none waits for the operator. The
    /// columns that are left follow. One loop serves both, so the chain is compiled once.
    ///
    /// # Safety
    /// The contract of lane code holds. For a sum, `totals` has space for [`LANES`] gangs.
    #[inline(always)]
    unsafe fn fold_columns(
        &self,
        column: &impl Fn(usize) -> Lanes<T>,
        env: &K::Env,
        cols: Range<usize>,
        totals: *mut Lanes<T>,
    ) -> Lanes<T> {
        // SAFETY: the rows have these columns. For a sum, `totals` is large enough.
        unsafe {
            let (mut total, mut is_seeded) =
                (Lanes::splat(&self.reduction.initial), self.seed().is_some());
            let (mut part, to) = (cols.clone(), disguised(totals));
            let mut takes_turns = SUM && self.is_interleaved();
            if takes_turns {
                part.end -= cols.len() % LANES;
                for turn in 0..LANES {
                    totals.add(turn).write(total);
                }
            }
            loop {
                for col in part.clone() {
                    let (values, turn) = (column(col), (col - cols.start) % LANES);
                    if takes_turns {
                        let own = totals.add(turn).read();
                        to.add(turn)
                            .write(apply(self.reduction.operator, env, own, values));
                    } else if SUM || is_seeded {
                        total = apply(self.reduction.operator, env, total, values);
                    } else {
                        (total, is_seeded) = (values, true);
                    }
                }
                if !takes_turns {
                    return total;
                }
                total = halve(
                    std::slice::from_raw_parts_mut(totals, LANES),
                    #[inline(always)]
                    |left, right| apply(self.reduction.operator, env, left, right),
                );
                (part, takes_turns) = (part.end..cols.end, false);
            }
        }
    }
}
