//! The passes that reduce lines. Each folds segments, and the next folds their results.

use std::ops::Range;

use skel_kernel::lanes::{LANES, is_light};
use skel_kernel::{Element, Kernel, storage};
use skel_runtime::Result;
use skel_runtime::op::{self, Footprint, Op, OpKind, SUM_ACCUMULATORS};
use skel_runtime::plan::{Action, Mode, Pass, Runner};
use skel_runtime::storage::{Extent, Storage};

use super::Reduction;
use crate::chain::{Load, Reader, Sink, Source};
use crate::skeleton::lines::{Along, Lines};

/// Lines are cut until there are about this many segments, enough to fill a device.
/// This number also bounds the partial results, however large the matrix.
const SEGMENTS: usize = 1 << 18;

/// Items of more bytes than this get an eighth as many segments.
const LARGEST_SMALL: usize = 64;

const SHORTEST_SEGMENT: usize = 256;

/// A sum along rows takes one segment at a time, and memory streams best in long runs.
const SHORTEST_SUMMED_ROW: usize = 4096;

/// Shorter rows do not repay joining a sum's accumulators.
const SHORTEST_INTERLEAVED: usize = 64;

/// A device keeps the accumulators of a block in shared memory, which larger items would not fit.
const LARGEST_INTERLEAVED: usize = 32;

const _: () = assert!(SUM_ACCUMULATORS == LANES);

impl<T, S, K> Reduction<'_, S, K>
where
    T: Element,
    S: Source<Item = T>,
    K: Kernel<(T, T), Output = T>,
{
    /// Fills `output` with a result for each line.
    pub(super) fn lines<const SUM: bool>(
        self,
        along: Along,
        output: &Storage,
        runner: Runner<'_>,
    ) -> Result<()> {
        let Self {
            initial, operator, ..
        } = self;
        let mut partials = Fold::<_, _, SUM>::new(self, along).pass(output, runner)?;
        while let Some(storage) = &partials {
            let source = &Load::<T, _, _>::new(storage, ());
            let rest = Reduction {
                source,
                initial,
                operator,
            };
            partials = Fold::<_, _, SUM>::new(rest, Along::Cols).pass(output, runner)?;
        }
        Ok(())
    }
}

/// One pass over the segments. The schedules group the items as this CPU code does.
pub(super) struct Fold<'a, S: Source, K, const SUM: bool> {
    pub(super) reduction: Reduction<'a, S, K>,
    pub(super) lines: Lines,
}

impl<'a, T, S, K, const SUM: bool> Fold<'a, S, K, SUM>
where
    T: Element,
    S: Source<Item = T>,
    K: Kernel<(T, T), Output = T>,
{
    fn new(reduction: Reduction<'a, S, K>, along: Along) -> Self {
        let shortest = match along {
            Along::Rows if SUM => SHORTEST_SUMMED_ROW,
            _ => SHORTEST_SEGMENT,
        };
        let lines = Lines::new(reduction.source.extent(), along, |count, len| {
            let segments = SEGMENTS / if size_of::<T>() > LARGEST_SMALL { 8 } else { 1 };
            let segment = len.div_ceil(segments.div_ceil(count.max(1)));
            segment.max(shortest).next_multiple_of(LANES)
        });
        Self { reduction, lines }
    }

    /// What a segment's fold starts from, if not from its first item.
    #[inline(always)]
    pub(super) fn seed(&self) -> Option<T> {
        (SUM || self.lines.len <= self.lines.segment).then_some(self.reduction.initial)
    }

    /// Whether the whole gangs of a segment go to an accumulator for each lane.
    #[inline(always)]
    pub(super) fn is_interleaved(&self) -> bool {
        SUM && self.lines.along == Along::Rows
            && self.lines.len >= SHORTEST_INTERLEAVED
            && size_of::<T>() <= LARGEST_INTERLEAVED
    }

    /// Whether a reader can hold a gang of whole rows.
    #[inline(always)]
    pub(super) fn has_short_rows(&self) -> bool {
        let longest = self.lines.segment.min(Reader::<S>::CAPACITY / LANES);
        self.lines.along == Along::Rows && self.lines.len <= longest
    }

    /// Writes `output` if each line is one segment. Otherwise it gives a row of
    /// partial results for each segment.
    fn pass(&self, output: &Storage, runner: Runner<'_>) -> Result<Option<Storage>> {
        let lines = self.lines;
        let partials = match lines.segments() {
            1 => None,
            segments => Some(storage::vacant::<T>(Extent::of((segments, lines.count))?)),
        };
        let output = partials.as_ref().unwrap_or(output);
        let in_order = partials.is_none() && (self.is_interleaved() || self.has_short_rows());
        self.reduction.source.earlier(runner.reading(in_order))?;
        let kind = OpKind::Reduce(op::Reduction::Segments(op::Segments {
            lines: lines.describe(),
            len: lines.segment,
            is_sum: SUM,
            is_interleaved: self.is_interleaved(),
        }));
        let extent = (partials.as_ref()).map_or(Extent::column(lines.count), Storage::extent);
        runner.run(&Pass {
            op: Op::new::<Self>(kind, extent, &|items, operands| {
                let (rows, width) = (
                    lines.rows(items.clone()),
                    self.reduction.source.extent().cols(),
                );
                let wanted = Footprint::among(rows.start * width..rows.end * width);
                self.reduction.describe(wanted, operands);
                let store = Sink::<T>::describe(&output, items, operands);
                operands.name_output("output", T::TYPE, store);
            }),
            grain: match lines.along {
                Along::Rows if self.is_interleaved() && !S::HAS_COLUMNS => 1,
                _ => lines.grain(runner),
            }
            .max(self.reduction.source.grain() / lines.segment),
            calls_per_item: lines.segment,
            // SAFETY: the executor has made the operands ready, and these items of the output ours.
            action: Action::Each(&|items, mode| unsafe { self.run(items, mode, output.host()) }),
        })?;
        Ok(partials)
    }

    /// # Safety
    /// The operands are current, the CPU supports the mode, and these items of `output` are the
    /// caller's.
    unsafe fn run(&self, items: Range<usize>, mode: Mode, output: *mut T) {
        let is_wide = mode == Mode::Lanes && is_light::<T>();
        // SAFETY: the caller has made the operands current, and these items of the output ours.
        unsafe {
            if self.lines.len == 0 {
                return items.for_each(|item| output.add(item).write(self.reduction.initial));
            }
            if S::HAS_COLUMNS
                && is_wide
                && self.lines.along == Along::Rows
                && self.lines.count >= LANES / 2
            {
                return self.by_columns(items, output);
            }
            Reader::with(self.reduction.source, mode, |reader| {
                if const { SUM } && is_wide && self.is_interleaved() {
                    return self.interleaved(reader, items, output);
                }
                if is_wide {
                    return self.in_lanes(reader, items, output);
                }
                self.in_scalars(reader, items, mode, output);
            });
        }
    }
}
