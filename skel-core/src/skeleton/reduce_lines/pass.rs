//! The passes that reduce lines. Each folds segments, and the next folds their results.

use std::ops::Range;

use crate::container::{Extent, Storage};
use crate::lanes::{LANES, is_light};
use crate::plan::{Action, Description, DeviceCode, Footprint, Mode, Operand, Part, Pass, Runner};
use crate::skeleton::Source;
use crate::skeleton::lines::{Along, Lines};
use crate::skeleton::load::Load;
use crate::skeleton::reader::Reader;
use crate::{Element, Kernel, Result};

/// Lines are cut until there are about this many segments, enough to fill a device.
/// It also bounds the partial results, however large the matrix.
const SEGMENTS: usize = 32768;

const SHORTEST_SEGMENT: usize = 1024;

/// A sum along rows takes one segment at a time, and memory streams best in long runs.
const SHORTEST_SUMMED_ROW: usize = 4096;

/// Shorter rows do not repay joining a sum's accumulators.
const SHORTEST_INTERLEAVED: usize = 64;

/// Fills `output` with a result for each line. If it is a `SUM`, `initial` is zero.
pub(super) fn reduce_lines<S, K, const SUM: bool>(
    source: &S,
    along: Along,
    initial: S::Item,
    operator: &K,
    output: &Storage,
    runner: Runner<'_>,
) -> Result<()>
where
    S: Source<Item: Element>,
    K: Kernel<(S::Item, S::Item), Output = S::Item>,
{
    let mut partials =
        Fold::<_, _, SUM>::new(source, along, initial, operator).pass(output, runner)?;
    while let Some(storage) = &partials {
        let source = Load::<S::Item, _, _>::new(storage, ());
        partials =
            Fold::<_, _, SUM>::new(&source, Along::Cols, initial, operator).pass(output, runner)?;
    }
    Ok(())
}

/// One pass. `emit/templates/reduce_lines.cl` groups the items as its CPU code does.
pub(super) struct Fold<'a, S: Source, K, const SUM: bool> {
    pub(super) source: &'a S,
    pub(super) lines: Lines,
    pub(super) initial: S::Item,
    pub(super) operator: &'a K,
}

impl<'a, T, S, K, const SUM: bool> Fold<'a, S, K, SUM>
where
    T: Element,
    S: Source<Item = T>,
    K: Kernel<(T, T), Output = T>,
{
    fn new(source: &'a S, along: Along, initial: T, operator: &'a K) -> Self {
        let shortest = match along {
            Along::Rows if SUM => SHORTEST_SUMMED_ROW,
            _ => SHORTEST_SEGMENT,
        };
        let lines = Lines::new(source.extent(), along, |count, len| {
            let segment = len.div_ceil(SEGMENTS.div_ceil(count.max(1)));
            segment.max(shortest).next_multiple_of(LANES)
        });
        Self {
            source,
            lines,
            initial,
            operator,
        }
    }

    /// What a segment's fold starts from, if not from its first item.
    #[inline(always)]
    pub(super) fn seed(&self) -> Option<T> {
        (SUM || self.lines.len <= self.lines.segment).then_some(self.initial)
    }

    /// Whether the whole groups of a segment go to an accumulator for each lane.
    #[inline(always)]
    pub(super) fn is_interleaved(&self) -> bool {
        SUM && self.lines.along == Along::Rows && self.lines.len >= SHORTEST_INTERLEAVED
    }

    /// Whether a reader can hold a group of whole rows.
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
            segments => Some(Storage::vacant::<T>(Extent::of((segments, lines.count))?)),
        };
        let output = partials.as_ref().unwrap_or(output);
        let in_order = partials.is_none() && (self.is_interleaved() || self.has_short_rows());
        self.source.earlier(runner.reading(in_order))?;
        runner.run(&Pass {
            extent: (partials.as_ref()).map_or(Extent::column(lines.count), Storage::extent),
            grain: match lines.along {
                Along::Rows if self.is_interleaved() && !S::HAS_COLUMNS => 1,
                _ => lines.grain(runner),
            }
            .max(self.source.grain() / lines.segment),
            calls_per_item: lines.segment,
            operands: &|items, visit| {
                let (rows, width) = (lines.rows(items.clone()), self.source.extent().cols());
                let wanted = Footprint::among(rows.start * width..rows.end * width);
                self.source.operands(wanted, visit);
                self.operator.operands(visit);
                visit(Operand::Writes(output, items));
                visit(Operand::value(&self.initial));
                let (across, along) = lines.strides();
                for number in [lines.count, lines.len, lines.segment, across, along] {
                    visit(Operand::value(&number));
                }
                visit(Operand::value(&u32::from(self.is_interleaved())));
            },
            // SAFETY: the executor has made the operands ready, and these items of the output ours.
            action: Action::Each(&|items, mode| unsafe { self.run(items, mode, output.host()) }),
            device: DeviceCode::of::<Self>(&|| self.describe()),
        })?;
        Ok(partials)
    }

    fn describe(&self) -> Description {
        let mut parts = vec![
            Part::Chain("item", T::TYPE, self.source.describe()),
            Part::operator(self.operator),
            Part::Number("SUM", SUM.into()),
            Part::Number("ACCUMULATORS", LANES),
        ];
        let operands = [
            "OUTPUT", "INITIAL", "LINES", "LENGTH", "SEGMENT", "ACROSS", "ALONG",
        ];
        parts.extend(operands.map(Part::Operand));
        parts.push(Part::Operand("INTERLEAVED"));
        Description {
            template: include_str!("../../emit/templates/reduce_lines.cl"),
            parts,
        }
    }

    /// # Safety
    /// The operands are current, the CPU supports the mode, and these items of `output` are the
    /// caller's.
    unsafe fn run(&self, items: Range<usize>, mode: Mode, output: *mut T) {
        let is_wide = mode == Mode::Lanes && is_light::<T>();
        // SAFETY: the caller has made the operands current, and these items of the output ours.
        unsafe {
            if self.lines.len == 0 {
                return items.for_each(|item| output.add(item).write(self.initial));
            }
            if S::HAS_COLUMNS
                && is_wide
                && self.lines.along == Along::Rows
                && self.lines.count >= LANES / 2
            {
                return self.by_columns(items, output);
            }
            Reader::with(self.source, mode, |reader| {
                if is_wide && !self.is_interleaved() {
                    return self.in_lanes(reader, items, output);
                }
                self.in_scalars(reader, items, mode, output);
            });
        }
    }
}
