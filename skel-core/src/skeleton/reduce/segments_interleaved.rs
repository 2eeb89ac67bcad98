//! Summing rows in lane code. Each lane is one of a row's accumulators, until a gang of rows is
//! transposed. Then each lane has a row, and they all halve their accumulators at once.

use std::ops::Range;
use std::slice;

use skel_kernel::lanes::{self, Gang, LANES, Lanes, Strands};
use skel_kernel::{Element, Kernel};

use super::segments::Fold;
use super::tree::halve;
use crate::chain::{Reader, Source, apply, gangs, with_scratch};
use crate::skeleton::lines::Band;

impl<T, S, K, const SUM: bool> Fold<'_, S, K, SUM>
where
    T: Element,
    S: Source<Item = T>,
    K: Kernel<(T, T), Output = T>,
{
    /// # Safety
    /// As for [`Self::in_lanes`], for a sum that [is interleaved](Self::is_interleaved).
    pub(super) unsafe fn interleaved(
        &self,
        reader: &mut Reader<'_, S>,
        items: Range<usize>,
        output: *mut T,
    ) {
        // SAFETY: by the caller's promise. The scratch has three squares.
        with_scratch(3 * LANES, |squares| unsafe {
            lanes::with_simd(
                #[inline(always)]
                || {
                    for band in self.lines.bands(items, usize::MAX) {
                        for rows in gangs(band.lines.clone()) {
                            let to = output.add(band.first + (rows.start - band.lines.start));
                            self.sum_rows(reader, &band, rows, squares)
                                .write(to, rows.count);
                        }
                    }
                },
            );
        });
    }

    /// # Safety
    /// As for [`Self::interleaved`], for rows of the band. `sums` has space for three times
    /// [`LANES`] gangs.
    #[inline(always)]
    unsafe fn sum_rows(
        &self,
        reader: &mut Reader<'_, S>,
        band: &Band,
        rows: Gang,
        sums: *mut Lanes<T>,
    ) -> Lanes<T> {
        let (lines, operator, len) = (self.lines, self.reduction.operator, band.positions.len());
        let (whole, capacity) = (len - len % LANES, Reader::<S>::CAPACITY);
        // SAFETY: the runs lie in the band, and fit in the reader. Spare lanes repeat the last row.
        unsafe {
            let (env, columns) = (operator.bind(), sums.add(LANES));
            let mut rests = Strands([std::ptr::null(); LANES]);
            for lane in 0..rows.count {
                let start = lines.item(rows.start + lane, band.positions.start);
                let limit = match len == lines.len {
                    true => lines.item(band.lines.end, 0),
                    false => start + len,
                };
                let (mut total, mut done) = (Lanes::splat(&self.reduction.initial), 0);
                while done < whole {
                    let step = if S::STORED {
                        whole
                    } else {
                        capacity.min(whole - done)
                    };
                    let run = reader.run(start + done..start + done + step, limit);
                    for gang in 0..step / LANES {
                        let items = run.add(gang * LANES);
                        Lanes::read_ahead(items);
                        total = apply(operator, &env, total, Lanes::read_all(items));
                    }
                    done += step;
                }
                sums.add(lane).write(total);
                if whole < len {
                    rests.0[lane] = reader.run(start + whole..start + len, limit);
                    if !S::STORED {
                        let copy = sums.add(2 * LANES + lane).cast::<T>();
                        copy.copy_from_nonoverlapping(rests.0[lane], len - whole);
                        rests.0[lane] = copy;
                    }
                }
            }
            for lane in rows.count..LANES {
                sums.add(lane).write(sums.add(lane - 1).read());
                rests.0[lane] = rests.0[lane - 1];
            }
            lanes::transpose_into(sums, columns);
            let total = halve(
                slice::from_raw_parts_mut(columns, LANES),
                #[inline(always)]
                |left, right| apply(operator, &env, left, right),
            );
            (self.reduction).fold_strands(&env, total, &rests, 0..len - whole)
        }
    }
}
