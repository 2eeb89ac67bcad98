//! Sliding down neighbouring columns in lane code.

use std::ops::Range;

use super::pass::Sliding;
use crate::lanes::{self, Group, LANES, Lanes, prefetch};
use crate::skeleton::lines::Band;
use crate::skeleton::scratch::SCRATCH_BYTES;
use crate::skeleton::{Source, apply, with_scratch};
use crate::window::fold;
use crate::{Edge, Element, Kernel};

impl<S, T, A, R> Sliding<S, T, A, R>
where
    S: Source<Item: Element>,
    T: Element,
    A: Kernel<(T, S::Item), Output = T>,
    R: Kernel<(T, S::Item), Output = T>,
{
    /// # Safety
    /// As for [`Self::in_scalars`], and the contract of lane code holds. The lines are columns.
    pub(super) unsafe fn in_bands(&self, items: Range<usize>, output: *mut T) {
        let groups = (SCRATCH_BYTES / size_of::<Lanes<T>>()).max(1);
        with_scratch(groups, |totals| {
            for band in self.lines.bands(items, groups * LANES) {
                // SAFETY: by the caller's promise. The scratch has a place for each group.
                unsafe {
                    lanes::with_simd(
                        #[inline(always)]
                        || self.side_by_side(band, totals, output),
                    );
                }
            }
        });
    }

    /// A band of columns, row by row.
    ///
    /// # Safety
    /// As for [`Self::in_bands`], and `totals` has room for the band's groups.
    #[inline(always)]
    unsafe fn side_by_side(&self, band: Band, totals: *mut Lanes<T>, output: *mut T) {
        let (add, remove) = (&self.total.add, &self.total.remove);
        let start = self.first_index(band.positions.start);
        // The hardware does not foresee the jump from one row of a band to the next.
        let ahead = 2 * self.lines.count;
        // SAFETY: the groups lie in the band, and `totals` has room for them.
        unsafe {
            let (adding, removing) = (add.bind(), remove.bind());
            for (index, _) in band.groups() {
                totals.add(index).write(Lanes::splat(&self.total.initial));
            }
            for step in 0..self.width - 1 + band.positions.len() {
                let entering = self.row(&band, start + step as isize);
                let leaving = (step.checked_sub(self.width))
                    .map(|step| self.row(&band, start + step as isize));
                let to = (step + 1).checked_sub(self.width).map(|done| {
                    output.add(
                        self.lines
                            .item(band.lines.start, band.positions.start + done),
                    )
                });
                for (index, group) in band.groups() {
                    let mut total = totals.add(index).read();
                    if let Some(leaving) = leaving {
                        total = apply(remove, &removing, total, leaving.read(group, ahead));
                    }
                    total = apply(add, &adding, total, entering.read(group, ahead));
                    totals.add(index).write(total);
                    if let Some(to) = to {
                        total.write(to.add(group.start), group.count);
                        prefetch(to.wrapping_add(group.start + ahead), LANES);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn row(&self, band: &Band, index: isize) -> Row<'_, S::Item> {
        match (fold(self.axis, index), &self.edge) {
            (..0, Edge::Constant(fill)) => Row::Constant(fill),
            (row, _) => {
                let first = self.inputs.item(band.lines.start, row as usize);
                Row::Items(self.input.address().wrapping_add(first))
            }
        }
    }
}

/// Where a band of columns crosses a row, which may lie beyond an edge.
#[derive(Clone, Copy)]
enum Row<'a, T> {
    Items(*const T),
    Constant(&'a T),
}

impl<T: Element> Row<'_, T> {
    /// Also asks for the items that lie `ahead` further on.
    ///
    /// # Safety
    /// The contract of lane code holds, and the group lies in the band, which is current.
    #[inline(always)]
    unsafe fn read(self, group: Group, ahead: usize) -> Lanes<T> {
        // SAFETY: the caller's group lies in the band, which is current.
        unsafe {
            match self {
                Self::Items(items) => {
                    prefetch(items.wrapping_add(group.start + ahead), LANES);
                    Lanes::read(items, group)
                }
                Self::Constant(fill) => Lanes::splat(fill),
            }
        }
    }
}
