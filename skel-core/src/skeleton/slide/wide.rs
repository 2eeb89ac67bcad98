//! Sliding in lane code. Each lane has a segment of its own.

use std::ops::Range;

use super::pass::Sliding;
use crate::lanes::{self, Group, LANES, Lanes, QUAD, Strands};
use crate::plan::Mode;
use crate::skeleton::lines::{Along, Band, Bundle};
use crate::skeleton::scratch::SCRATCH_BYTES;
use crate::skeleton::{Source, apply, with_scratch};
use crate::window::fold;
use crate::{Edge, Element, Kernel};

/// The callers have made the operands current, and own the outputs of their segments.
/// The contract of lane code holds.
impl<S, T, A, R> Sliding<S, T, A, R>
where
    S: Source<Item: Element>,
    T: Element,
    A: Kernel<(T, S::Item), Output = T>,
    R: Kernel<(T, S::Item), Output = T>,
{
    pub(super) unsafe fn in_lanes(&self, items: Range<usize>, output: *mut T) {
        let lines = self.lines;
        // SAFETY: by the caller's promise. The scratch has a place for each group of a band.
        unsafe {
            if lines.along == Along::Cols && lines.count >= LANES {
                let groups = (SCRATCH_BYTES / size_of::<Lanes<T>>()).max(1);
                return with_scratch(groups, |totals| {
                    for band in lines.bands(items, groups * LANES) {
                        lanes::with_simd(
                            #[inline(always)]
                            || self.side_by_side(band, totals, output),
                        );
                    }
                });
            }
            for bundle in lines.bundles(items) {
                if bundle.is_sparse() {
                    self.in_scalars(bundle.items, Mode::Scalar, output);
                } else {
                    lanes::with_simd(
                        #[inline(always)]
                        || self.far_apart(bundle, output),
                    );
                }
            }
        }
    }

    /// A band of columns, row by row.
    #[inline(always)]
    unsafe fn side_by_side(&self, band: Band, totals: *mut Lanes<T>, output: *mut T) {
        let (add, remove) = (&self.total.add, &self.total.remove);
        let start = self.first_index(band.positions.start);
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
                        total = apply(remove, &removing, total, leaving.read(group));
                    }
                    total = apply(add, &adding, total, entering.read(group));
                    totals.add(index).write(total);
                    if let Some(to) = to {
                        total.write(to.add(group.start), group.count);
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

    /// The lanes' stretches that start `offset` into their first windows, and the shortest's length.
    #[inline(never)]
    fn stretches(&self, bundle: &Bundle, offset: usize) -> (Strands<S::Item>, usize) {
        let (mut firsts, mut steps, mut len) = ([std::ptr::null(); LANES], [0; LANES], usize::MAX);
        for (lane, &(line, position)) in bundle.starts.iter().enumerate() {
            let stretch = self.stretch(line, self.first_index(position) + offset as isize);
            (firsts[lane], steps[lane]) = (stretch.first, stretch.step);
            len = len.min(stretch.len);
        }
        (Strands::with_steps(firsts, steps), len)
    }

    /// Segments of rows, or of too few columns to fill a group.
    #[inline(always)]
    unsafe fn far_apart(&self, bundle: Bundle, output: *mut T) {
        let (add, remove, lines) = (&self.total.add, &self.total.remove, self.lines);
        let firsts = (bundle.starts)
            .map(|(line, position)| output.wrapping_add(lines.item(line, position)).cast_const());
        let outputs = Strands::new(firsts, lines.strides().1);
        // SAFETY: no step goes past the shortest stretch, or past the segments. Spare
        // lanes write what the last one does, to the same place.
        unsafe {
            let (adding, removing) = (add.bind(), remove.bind());
            let (mut total, mut done) = (Lanes::splat(&self.total.initial), 0);
            while done < self.width {
                let (entering, len) = self.stretches(&bundle, done);
                let len = len.min(self.width - done);
                entering.for_each(
                    0..len,
                    #[inline(always)]
                    |items| total = apply(add, &adding, total, items),
                );
                done += len;
            }
            outputs.set(0, total);

            done = 1;
            while done < bundle.len {
                let (leaving, first) = self.stretches(&bundle, done - 1);
                let (entering, second) = self.stretches(&bundle, done - 1 + self.width);
                let (len, mut k) = (first.min(second).min(bundle.len - done), 0);
                if const { Strands::<S::Item>::HAS_QUADS } {
                    while k + QUAD <= len {
                        let (old, new, mut totals) =
                            (leaving.quad(k), entering.quad(k), [total; QUAD]);
                        for n in 0..QUAD {
                            total = apply(remove, &removing, total, old[n]);
                            total = apply(add, &adding, total, new[n]);
                            totals[n] = total;
                        }
                        outputs.set_quad(done + k, totals);
                        k += QUAD;
                    }
                }
                for k in k..len {
                    total = apply(remove, &removing, total, leaving.get(k));
                    total = apply(add, &adding, total, entering.get(k));
                    outputs.set(done + k, total);
                }
                done += len;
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
    #[inline(always)]
    unsafe fn read(self, group: Group) -> Lanes<T> {
        // SAFETY: the caller's group lies in the band, which is current.
        unsafe {
            match self {
                Self::Items(items) => Lanes::read(items, group),
                Self::Constant(fill) => Lanes::splat(fill),
            }
        }
    }
}
