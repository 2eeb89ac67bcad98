//! Sliding down neighbouring columns in lane code, row by row.

use std::ops::Range;

use super::padded::Items;
use super::totals::Totals;
use super::windows::Windows;
use crate::lanes::{self, Group, LANES, Lanes, prefetch};
use crate::skeleton::lines::Band;
use crate::skeleton::scratch::SCRATCH_BYTES;
use crate::skeleton::{apply, with_scratch};
use crate::{Element, Kernel};

/// The most scratch for a block of a band's rows. Bands that were narrow enough for the
/// second-level cache would lose more on their short runs of memory.
const BLOCK_BYTES: usize = 2 << 20;

/// The groups in a band, of which `rows` rows are kept.
fn groups<T>(segments: &Range<usize>, rows: usize) -> usize {
    let groups = SCRATCH_BYTES.min(BLOCK_BYTES / rows) / size_of::<Lanes<T>>().max(1);
    groups.min(segments.len().div_ceil(LANES)).max(1)
}

impl<T: Element, K: Kernel<(T, T), Output = T>> Windows<'_, T, K> {
    /// # Safety
    /// As for [`Self::in_scalars`], and the contract of lane code holds. The lines are columns.
    #[inline(never)]
    pub(super) unsafe fn in_bands(&self, segments: Range<usize>, output: *mut T) {
        let rows = self.layout.block + 1;
        let groups = groups::<T>(&segments, rows).min(self.lines.count.div_ceil(LANES));
        with_scratch(rows * groups, |scratch| {
            for band in self.lines.bands(segments, groups * LANES) {
                // SAFETY: by the caller's promise. The scratch has the rows of a band.
                unsafe {
                    lanes::with_simd(
                        #[inline(always)]
                        || self.band(&band, scratch, output),
                    );
                }
            }
        });
    }

    /// A row that enters the prefixes replaces the suffixes that they join. So unless there are
    /// middles, the next block is then in the scratch, and each item is read once.
    ///
    /// # Safety
    /// As for [`Self::in_bands`]. `scratch` has a block of the band's rows, and one more.
    #[inline(always)]
    unsafe fn band(&self, band: &Band, scratch: *mut Lanes<T>, output: *mut T) {
        let (items, operator) = (self.input.on_host(), self.operator);
        let (block, groups) = (self.layout.block, band.lines.len().div_ceil(LANES));
        let (has_middles, ahead) = (self.has_middles(), ahead(&items));
        // SAFETY: the rows lie in the band's windows, and the scratch has their groups.
        unsafe {
            let (env, prefixes) = (operator.bind(), scratch.add(block * groups));
            for start in band.positions.clone().step_by(block) {
                if has_middles || start == band.positions.start {
                    for k in 0..block {
                        let row = Row::new(&items, band, self.first_index(start + k));
                        row.copy(band, scratch.add(k * groups));
                    }
                }
                for index in (0..(block - 1) * groups).rev() {
                    let suffix = scratch.add(index);
                    *suffix = apply(operator, &env, *suffix, *suffix.add(groups));
                }
                if let Some(middles) = self.middle(band.lines.start, start) {
                    Row::Items(middles, 0).copy(band, prefixes);
                    let rows = self.after_middle(start);
                    fold(&items, band, rows, (operator, &env), prefixes);
                }
                for k in 0..block.min(band.positions.end - start) {
                    let entering = Row::new(&items, band, self.last_index(start + k));
                    let to = output.add(self.lines.item(band.lines.start, start + k));
                    for (index, group) in band.groups() {
                        let (item, kept) = (entering.read(group), scratch.add(k * groups + index));
                        let prefix = match k > 0 || has_middles {
                            true => apply(operator, &env, *prefixes.add(index), item),
                            false => item,
                        };
                        prefixes.add(index).write(prefix);
                        let result = apply(operator, &env, kept.replace(item), prefix);
                        result.write(to.add(group.start), group.count);
                        prefetch(to.wrapping_add(group.start + ahead), LANES);
                    }
                }
            }
        }
    }
}

impl<T: Element, K: Kernel<(T, T), Output = T>> Totals<'_, T, K> {
    /// # Safety
    /// As for [`Self::in_scalars`], and the contract of lane code holds. The lines are columns.
    #[inline(never)]
    pub(super) unsafe fn in_bands(&self, blocks: Range<usize>, output: *mut T) {
        let (items, groups) = (self.input.on_host(), groups::<T>(&blocks, 1));
        with_scratch(groups, |totals| {
            for band in self.lines.bands(blocks, groups * LANES) {
                let tail = self.tail(band.positions.start);
                // SAFETY: by the caller's promise. The scratch has a row of a band.
                unsafe {
                    lanes::with_simd(
                        #[inline(always)]
                        || {
                            Row::new(&items, &band, tail.start - 1).copy(&band, totals);
                            let env = self.operator.bind();
                            fold(&items, &band, tail, (self.operator, &env), totals);
                            for (index, group) in band.groups() {
                                let to = output.add(band.first + group.start);
                                totals.add(index).read().write(to, group.count);
                            }
                        },
                    );
                }
            }
        });
    }
}

/// Joins these rows to the band's `totals`, from the left.
///
/// # Safety
/// The contract of lane code holds, the rows are current, and `totals` has the band's groups.
#[inline(always)]
unsafe fn fold<T: Element, K: Kernel<(T, T), Output = T>>(
    items: &Items<'_, T>,
    band: &Band,
    rows: Range<isize>,
    (operator, env): (&K, &K::Env),
    totals: *mut Lanes<T>,
) {
    for row in rows {
        let row = Row::new(items, band, row);
        for (index, group) in band.groups() {
            // SAFETY: by the caller's promise.
            unsafe {
                *totals.add(index) = apply(operator, env, *totals.add(index), row.read(group))
            }
        }
    }
}

/// How many items ahead to prefetch. The hardware does not foresee the jump from one row of a
/// band to the next.
#[inline(always)]
fn ahead<T>(items: &Items<'_, T>) -> usize {
    2 * items.lines.count
}

/// Where a band of columns crosses a row, which may lie beyond an edge.
#[derive(Clone, Copy)]
enum Row<'a, T> {
    /// With how far ahead of them to prefetch.
    Items(*const T, usize),
    Constant(&'a T),
}

impl<'a, T: Element> Row<'a, T> {
    #[inline(always)]
    fn new(items: &Items<'a, T>, band: &Band, index: isize) -> Self {
        match items.find(band.lines.start, index) {
            Ok(first) => Self::Items(first, ahead(items)),
            Err(fill) => Self::Constant(fill),
        }
    }

    /// # Safety
    /// The contract of lane code holds, and the group lies in the band, which is current.
    #[inline(always)]
    unsafe fn read(self, group: Group) -> Lanes<T> {
        // SAFETY: by the caller's promise.
        unsafe {
            match self {
                Self::Items(items, ahead) => {
                    prefetch(items.wrapping_add(group.start + ahead), LANES);
                    match group.count {
                        // `read` would also prefetch along the row, into other bands.
                        LANES => Lanes::read_all(items.add(group.start)),
                        _ => Lanes::read(items, group),
                    }
                }
                Self::Constant(fill) => Lanes::splat(fill),
            }
        }
    }

    /// # Safety
    /// As for [`Self::read`], and `to` has space for the band's groups.
    #[inline(always)]
    unsafe fn copy(self, band: &Band, to: *mut Lanes<T>) {
        for (index, group) in band.groups() {
            // SAFETY: by the caller's promise.
            unsafe { to.add(index).write(self.read(group)) };
        }
    }
}
