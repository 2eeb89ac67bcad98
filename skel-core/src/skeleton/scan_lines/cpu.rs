//! The CPU code of a scan of lines. The chain runs in lanes, and the operator in scalar code, which
//! the optimiser vectorises across neighbouring columns.

use std::convert::identity;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::slice;

use skel_kernel::{Element, Kernel};
use skel_runtime::plan::Mode;

use super::pass::{Step, Sweep};
use crate::chain::{Reader, Source, in_scalars, with_scratch};
use crate::skeleton::lines::{Along, Lines};

/// A band has at least a few cache lines of each row.
const NARROWEST_BAND: usize = 64;

impl<T, S, K> Sweep<'_, S, T, K>
where
    T: Element,
    S: Source<Item = T>,
    K: Kernel<(T, T), Output = T>,
{
    /// How many of so many neighbouring columns are scanned together: a power of two.
    pub(super) fn band(cols: usize) -> usize {
        1 << cols
            .clamp(NARROWEST_BAND, Reader::<S>::CAPACITY / 2)
            .ilog2()
    }

    /// # Safety
    /// The operands are current, the CPU supports the mode, and what these spans write is the caller's.
    pub(super) unsafe fn compute(
        &self,
        step: Step<'_>,
        items: Range<usize>,
        mode: Mode,
        output: *mut T,
    ) {
        // SAFETY: the caller's promise is passed on.
        unsafe {
            let env = self.operator.bind();
            let join = identity(
                #[inline(always)]
                |a, b| self.operator.one(&env, (a, b)),
            );
            Reader::with(self.input, mode, |reader| match self.lines.along {
                Along::Rows => in_scalars(
                    mode,
                    #[inline(always)]
                    || self.rows(reader, step, items, join, output),
                ),
                Along::Cols => with_scratch(2 * Self::band(items.len()), |scratch| {
                    in_scalars(
                        mode,
                        #[inline(always)]
                        || self.cols(reader, step, items, join, [scratch, output]),
                    );
                }),
            });
        }
    }

    /// What a span that starts at `position` of its line starts from.
    ///
    /// # Safety
    /// The span's operands are current.
    #[inline(always)]
    unsafe fn carry(&self, step: Step<'_>, item: usize, position: usize) -> T {
        match step {
            // SAFETY: the line has a span before this one, whose carry is in the footprint.
            Step::Segments(carries) if position > 0 => unsafe {
                carries.host::<T>().add(item - self.distance()).read()
            },
            _ => self.initial,
        }
    }

    /// # Safety
    /// As for [`Self::compute`].
    #[inline(always)]
    unsafe fn rows(
        &self,
        reader: &mut Reader<'_, S>,
        step: Step<'_>,
        items: Range<usize>,
        join: impl Fn(T, T) -> T,
        output: *mut T,
    ) {
        let (limit, Lines { len, segment, .. }) = (self.hull(&items).end, self.lines);
        let (line, positions) = self.locate(items.start);
        let (mut at, mut position) = (self.lines.item(line, positions.start), positions.start);
        // SAFETY: the spans lie side by side, up to `limit`. No run is longer than the reader allows.
        unsafe {
            for item in items {
                let (mut carry, end) = (
                    self.carry(step, item, position),
                    len.min(position + self.span),
                );
                while position < end {
                    let (first, last) = (at, at + segment.min(end - position));
                    let mut own = reader.run(at..at + 1, limit).read();
                    while at < last {
                        let run = at..last.min(at + Reader::<S>::CAPACITY);
                        let values =
                            slice::from_raw_parts(reader.run(run.clone(), limit), run.len());
                        let rest = &values[usize::from(at == first)..];
                        if let Step::Totals = step {
                            own = rest.iter().copied().fold(own, &join);
                        } else {
                            if at == first {
                                output.add(at).write(join(carry, own));
                            }
                            for (place, &value) in (run.end - rest.len()..).zip(rest) {
                                own = join(own, value);
                                output.add(place).write(join(carry, own));
                            }
                        }
                        at = run.end;
                    }
                    position += last - first;
                    match step {
                        Step::Totals => output.add(item).write(own),
                        _ => carry = output.add(last - 1).read(),
                    }
                }
                if position == len {
                    position = 0;
                }
            }
        }
    }

    /// # Safety
    /// As for [`Self::compute`], and `scratch` has two items for each column of a band.
    #[inline(always)]
    unsafe fn cols(
        &self,
        reader: &mut Reader<'_, S>,
        step: Step<'_>,
        mut items: Range<usize>,
        join: impl Fn(T, T) -> T,
        [scratch, output]: [*mut T; 2],
    ) {
        let (widest, Lines { count, segment, .. }) = (Self::band(items.len()), self.lines);
        // SAFETY: a band's items in a row lie side by side, fit in the reader, and are the caller's in
        // the output. The scratch is written before it is read.
        unsafe {
            while !items.is_empty() {
                let (line, positions) = self.locate(items.start);
                let width = widest.min(items.len()).min(count - line);
                for k in 0..2 * width {
                    scratch.add(k).write(self.carry(
                        step,
                        items.start + k % width,
                        positions.start,
                    ));
                }
                let (carries, own) =
                    slice::from_raw_parts_mut(scratch, 2 * width).split_at_mut(width);
                // Whole rows can be computed ahead.
                let limit = if width == count {
                    positions.end * count
                } else {
                    0
                };
                for start in positions.clone().step_by(segment) {
                    let end = positions.end.min(start + segment);
                    for position in start..end {
                        let first = position * count + line;
                        let values =
                            slice::from_raw_parts(reader.run(first..first + width, limit), width);
                        let results = || slice::from_raw_parts_mut(output.add(first).cast(), width);
                        match (position == start, step) {
                            (true, Step::Totals) => own.copy_from_slice(values),
                            (false, Step::Totals) => join_each(own, values, &join),
                            (true, _) => {
                                scan_row(results(), carries, own, values, |_, value| value, &join)
                            }
                            (false, _) => scan_row(results(), carries, own, values, &join, &join),
                        }
                    }
                    match step {
                        Step::Totals => output
                            .add(items.start)
                            .copy_from_nonoverlapping(own.as_ptr(), width),
                        _ => join_each(carries, own, &join),
                    }
                }
                items.start += width;
            }
        }
    }
}

#[inline(always)]
fn join_each<T: Copy>(totals: &mut [T], values: &[T], join: impl Fn(T, T) -> T) {
    for (total, &value) in totals.iter_mut().zip(values) {
        *total = join(*total, value);
    }
}

/// Advances each column's own total by its value, and writes that total after the column's carry.
#[inline(always)]
fn scan_row<T: Copy>(
    results: &mut [MaybeUninit<T>],
    carries: &[T],
    own: &mut [T],
    values: &[T],
    advance: impl Fn(T, T) -> T,
    join: impl Fn(T, T) -> T,
) {
    for ((result, &carry), (own, &value)) in results
        .iter_mut()
        .zip(carries)
        .zip(own.iter_mut().zip(values))
    {
        *own = advance(*own, value);
        result.write(join(carry, *own));
    }
}
