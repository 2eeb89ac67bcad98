//! Sliding over one segment at a time.

use std::ops::Range;

use super::pass::Sliding;
use crate::plan::Mode;
use crate::skeleton::{Source, in_scalars};
use crate::{Element, Kernel};

impl<S, T, A, R> Sliding<S, T, A, R>
where
    S: Source<Item: Element>,
    T: Element,
    A: Kernel<(T, S::Item), Output = T>,
    R: Kernel<(T, S::Item), Output = T>,
{
    /// # Safety
    /// The operands are current, the CPU supports the mode, and the outputs of these segments are
    /// the caller's.
    #[inline(never)]
    pub(super) unsafe fn in_scalars(&self, items: Range<usize>, mode: Mode, output: *mut T) {
        // SAFETY: by the caller's promise.
        unsafe {
            in_scalars(
                mode,
                #[inline(always)]
                || {
                    for band in self.lines.bands(items, usize::MAX) {
                        for line in band.lines {
                            self.segment(line, band.positions.clone(), output);
                        }
                    }
                },
            );
        }
    }

    /// # Safety
    /// As for [`Self::in_scalars`], for this one segment.
    #[inline(always)]
    unsafe fn segment(&self, line: usize, positions: Range<usize>, output: *mut T) {
        let (add, remove) = (&self.total.add, &self.total.remove);
        let (start, mut total) = (self.first_index(positions.start), self.total.initial);
        // SAFETY: the segment's footprint is current, and holds the stretches' items.
        unsafe {
            let (adding, removing) = (add.bind(), remove.bind());
            let (mut index, end) = (start, start + self.width as isize);
            while index < end {
                let entering = self.stretch(line, index);
                let steps = entering.len.min(end.abs_diff(index)) as isize;
                for k in 0..steps {
                    total = add.one(&adding, (total, *entering.first.offset(k * entering.step)));
                }
                index += steps;
            }
            output
                .add(self.lines.item(line, positions.start))
                .write(total);

            let mut position = positions.start + 1;
            while position < positions.end {
                let index = self.first_index(position - 1);
                let leaving = self.stretch(line, index);
                let entering = self.stretch(line, index + self.width as isize);
                for k in 0..leaving.len.min(entering.len).min(positions.end - position) as isize {
                    total = remove.one(&removing, (total, *leaving.first.offset(k * leaving.step)));
                    total = add.one(&adding, (total, *entering.first.offset(k * entering.step)));
                    output.add(self.lines.item(line, position)).write(total);
                    position += 1;
                }
            }
        }
    }
}
