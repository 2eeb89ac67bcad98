//! Sliding down neighbouring columns in lane code, row by row.

use std::ops::Range;

use skel_kernel::lanes::{self, Gang, LANES, Lanes, prefetch};
use skel_kernel::{Element, Kernel};

use super::padded::Items;
use super::totals::Totals;
use super::windows::Windows;
use crate::chain::{SCRATCH_BYTES, apply, with_scratch};
use crate::skeleton::lines::Band;

/// The most scratch for a section of a band's rows. Bands narrow enough for the second-level cache
/// would lose more, by reading memory in short runs, than they gain.
const SECTION_BYTES: usize = 2 << 20;

/// How many gangs wide a band is, if the scratch keeps `rows` of its rows.
fn gangs<T>(segments: &Range<usize>, rows: usize) -> usize {
    let gangs = SCRATCH_BYTES.min(SECTION_BYTES / rows) / size_of::<Lanes<T>>().max(1);
    gangs.min(segments.len().div_ceil(LANES)).max(1)
}

impl<T: Element, K: Kernel<(T, T), Output = T>> Windows<'_, T, K> {
    /// # Safety
    /// As for [`Self::in_scalars`], and the contract of lane code holds. The lines are columns.
    #[inline(never)]
    pub(super) unsafe fn in_bands(&self, segments: Range<usize>, output: *mut T) {
        let rows = self.layout.section + 1;
        let gangs = gangs::<T>(&segments, rows).min(self.lines.count.div_ceil(LANES));
        with_scratch(rows * gangs, |scratch| {
            for band in self.lines.bands(segments, gangs * LANES) {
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

    /// A row that is joined to the prefixes takes the place of the suffixes just used. So unless
    /// there are middles, the next section is then in the scratch, and each item is read once.
    ///
    /// # Safety
    /// As for [`Self::in_bands`]. `scratch` has a section of the band's rows, and one more.
    #[inline(always)]
    unsafe fn band(&self, band: &Band, scratch: *mut Lanes<T>, output: *mut T) {
        let (items, operator) = (self.input.on_host(), self.operator);
        let (section, gangs) = (self.layout.section, band.lines.len().div_ceil(LANES));
        let (has_middles, ahead) = (self.has_middles(), ahead(&items));
        // SAFETY: the rows lie in the band's windows, and the scratch has their gangs.
        unsafe {
            let (env, prefixes) = (operator.bind(), scratch.add(section * gangs));
            for start in band.positions.clone().step_by(section) {
                if has_middles || start == band.positions.start {
                    for k in 0..section {
                        let row = Row::new(&items, band, self.first_index(start + k));
                        row.copy(band, scratch.add(k * gangs));
                    }
                }
                for index in (0..(section - 1) * gangs).rev() {
                    let suffix = scratch.add(index);
                    *suffix = apply(operator, &env, *suffix, *suffix.add(gangs));
                }
                if let Some(middles) = self.middle(band.lines.start, start) {
                    Row::Items(middles, 0).copy(band, prefixes);
                    let rows = self.after_middle(start);
                    fold(&items, band, rows, (operator, &env), prefixes);
                }
                for k in 0..section.min(band.positions.end - start) {
                    let entering = Row::new(&items, band, self.last_index(start + k));
                    let to = output.add(self.lines.item(band.lines.start, start + k));
                    for (index, gang) in band.gangs() {
                        let (item, kept) = (entering.read(gang), scratch.add(k * gangs + index));
                        let prefix = match k > 0 || has_middles {
                            true => apply(operator, &env, *prefixes.add(index), item),
                            false => item,
                        };
                        prefixes.add(index).write(prefix);
                        let result = apply(operator, &env, kept.replace(item), prefix);
                        result.write(to.add(gang.start), gang.count);
                        prefetch(to.wrapping_add(gang.start + ahead), LANES);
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
    pub(super) unsafe fn in_bands(&self, sections: Range<usize>, output: *mut T) {
        let (items, gangs) = (self.input.on_host(), gangs::<T>(&sections, 1));
        with_scratch(gangs, |totals| {
            for band in self.lines.bands(sections, gangs * LANES) {
                let tail = self.tail(band.positions.start);
                // SAFETY: by the caller's promise. The scratch has a row of a band.
                unsafe {
                    lanes::with_simd(
                        #[inline(always)]
                        || {
                            Row::new(&items, &band, tail.start - 1).copy(&band, totals);
                            let env = self.operator.bind();
                            fold(&items, &band, tail, (self.operator, &env), totals);
                            for (index, gang) in band.gangs() {
                                let to = output.add(band.first + gang.start);
                                totals.add(index).read().write(to, gang.count);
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
/// The contract of lane code holds, the rows are current, and `totals` has the band's gangs.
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
        for (index, gang) in band.gangs() {
            // SAFETY: by the caller's promise.
            unsafe { *totals.add(index) = apply(operator, env, *totals.add(index), row.read(gang)) }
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
    /// The row's first item in the band, and how many items ahead to prefetch.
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
    /// The contract of lane code holds, and the gang lies in the band, which is current.
    #[inline(always)]
    unsafe fn read(self, gang: Gang) -> Lanes<T> {
        // SAFETY: by the caller's promise.
        unsafe {
            match self {
                Self::Items(items, ahead) => {
                    prefetch(items.wrapping_add(gang.start + ahead), LANES);
                    match gang.count {
                        // `read` would also prefetch along the row, into other bands.
                        LANES => Lanes::read_all(items.add(gang.start)),
                        _ => Lanes::read(items, gang),
                    }
                }
                Self::Constant(fill) => Lanes::splat(fill),
            }
        }
    }

    /// # Safety
    /// As for [`Self::read`], and `to` has space for the band's gangs.
    #[inline(always)]
    unsafe fn copy(self, band: &Band, to: *mut Lanes<T>) {
        for (index, gang) in band.gangs() {
            // SAFETY: by the caller's promise.
            unsafe { to.add(index).write(self.read(gang)) };
        }
    }
}
