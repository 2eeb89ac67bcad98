//! Folding segments with the operator's scalar code.

use std::ops::Range;
use std::slice;

use skel_kernel::lanes::LANES;
use skel_kernel::{Element, Kernel};
use skel_runtime::plan::Mode;

use super::segments::Fold;
use super::tree::halve;
use crate::chain::{Reader, Source, in_scalars};
use crate::skeleton::lines::{Along, Band};

impl<T, S, K, const SUM: bool> Fold<'_, S, K, SUM>
where
    T: Element,
    S: Source<Item = T>,
    K: Kernel<(T, T), Output = T>,
{
    /// # Safety
    /// As for [`Self::run`], and the lines are not empty.
    #[inline(never)]
    pub(super) unsafe fn in_scalars(
        &self,
        reader: &mut Reader<'_, S>,
        items: Range<usize>,
        mode: Mode,
        output: *mut T,
    ) {
        // SAFETY: by the caller's promise.
        unsafe {
            in_scalars(
                mode,
                #[inline(always)]
                || {
                    let env = self.reduction.operator.bind();
                    for band in self.lines.bands(items, Reader::<S>::CAPACITY) {
                        let to = output.add(band.first);
                        match self.lines.along {
                            Along::Rows => self.rows(reader, &env, band, to),
                            Along::Cols => self.cols(reader, &env, band, to),
                        }
                    }
                },
            );
        }
    }

    /// # Safety
    /// As for [`Self::in_scalars`], for a band of rows whose results go from `to` on.
    #[inline(always)]
    unsafe fn rows(&self, reader: &mut Reader<'_, S>, env: &K::Env, band: Band, to: *mut T) {
        let join = |left, right| self.reduction.operator.one(env, (left, right));
        let (lines, capacity) = (self.lines, Reader::<S>::CAPACITY);
        for (index, row) in band.lines.clone().enumerate() {
            let start = lines.item(row, band.positions.start);
            let mut items = start..start + band.positions.len();
            let limit = match items.len() == lines.len {
                true => lines.item(band.lines.end, 0),
                false => items.end,
            };
            let mut total = self.seed();
            // SAFETY: the runs lie in the band, and fit in the reader. `to` has a place for each
            // row.
            unsafe {
                if SUM && self.is_interleaved() {
                    let (mut totals, end) = (
                        [self.reduction.initial; LANES],
                        items.end - items.len() % LANES,
                    );
                    while items.start < end {
                        let len = capacity.min(end - items.start);
                        let run = reader.run(items.start..items.start + len, limit);
                        for gang in slice::from_raw_parts(run.cast::<[T; LANES]>(), len / LANES) {
                            for lane in 0..LANES {
                                totals[lane] = join(totals[lane], gang[lane]);
                            }
                        }
                        items.start += len;
                    }
                    total = Some(halve(&mut totals, join));
                }
                while !items.is_empty() {
                    let len = capacity.min(items.len());
                    let run = reader.run(items.start..items.start + len, limit);
                    let run = slice::from_raw_parts(run, len).iter().copied();
                    total = match total {
                        Some(total) => Some(run.fold(total, join)),
                        None => run.reduce(join),
                    };
                    items.start += len;
                }
                to.add(index).write(total.expect("a segment has items"));
            }
        }
    }

    /// # Safety
    /// As for [`Self::in_scalars`], for a band of columns that fits in the reader, and whose
    /// results go from `to` on.
    #[inline(always)]
    unsafe fn cols(&self, reader: &mut Reader<'_, S>, env: &K::Env, band: Band, to: *mut T) {
        let (mut rows, width) = (band.positions.clone(), band.lines.len());
        // SAFETY: the rows lie in the band, and `to` has a place for each of its columns.
        unsafe {
            if let Some(seed) = self.seed() {
                (0..width).for_each(|col| to.add(col).write(seed));
            } else {
                to.copy_from_nonoverlapping(self.crossing(reader, &band, rows.start, 1).0, width);
                rows.start += 1;
            }
            for row in rows {
                let values = slice::from_raw_parts(self.crossing(reader, &band, row, 1).0, width);
                for (total, value) in slice::from_raw_parts_mut(to, width).iter_mut().zip(values) {
                    *total = self.reduction.operator.one(env, (*total, *value));
                }
            }
        }
    }

    /// Where a band of columns crosses `row`, and how many rows lie in memory from there
    /// on, up to `wanted`.
    ///
    /// # Safety
    /// The band's whole rows are current, `row` is one of them, and its columns fit in the reader.
    #[inline(always)]
    pub(super) unsafe fn crossing(
        &self,
        reader: &mut Reader<'_, S>,
        band: &Band,
        row: usize,
        wanted: usize,
    ) -> (*const T, usize) {
        let (start, width) = (self.lines.item(band.lines.start, row), band.lines.len());
        let (stride, capacity) = (self.lines.count, Reader::<S>::CAPACITY);
        // To compute a few items that lie between the band's rows costs less than to skip them.
        let is_dense = stride - width <= 2 * LANES && wanted * stride <= capacity;
        let (rows, limit) = match S::STORED || is_dense {
            true => (
                wanted.min(band.positions.end - row),
                self.lines.item(0, band.positions.end),
            ),
            false => (1, 0),
        };
        let end = start + (rows - 1) * stride + width;
        // SAFETY: these items lie in the band's whole rows, and fit in the reader.
        (unsafe { reader.run(start..end, limit) }, rows)
    }
}
