//! The rows or the columns of a matrix, cut into segments that can run side by side.

use std::ops::Range;

use skel_kernel::lanes::{Gang, LANES};
use skel_runtime::op;
use skel_runtime::plan::Runner;
use skel_runtime::storage::Extent;

/// Which lines of a matrix a skeleton works along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Along {
    Rows,
    Cols,
}

/// A pass over lines has one item for each segment of each line: first segment 0 of
/// all lines, then segment 1, and so on. So the short segments come last.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lines {
    pub(super) along: Along,
    pub(super) count: usize,
    pub(super) len: usize,
    /// The length of every segment but the last. It is not zero.
    pub(super) segment: usize,
}

/// The same segment of neighbouring lines.
pub(super) struct Band {
    /// The pass's item for the first of the lines.
    pub(super) first: usize,
    pub(super) lines: Range<usize>,
    pub(super) positions: Range<usize>,
}

/// Segments of one length, at most one for each lane.
pub(super) struct Bundle {
    pub(super) items: Range<usize>,
    pub(super) len: usize,
    /// Each lane's line, and its first position. Spare lanes repeat the last segment.
    pub(super) starts: [(usize, usize); LANES],
}

impl Band {
    /// The numbered gangs that cover the band's lines, counted from its first line. The last gang
    /// overlaps the one before it, so as to be full.
    #[inline(always)]
    pub(super) fn gangs(&self) -> impl Iterator<Item = (usize, Gang)> {
        let (width, count) = (self.lines.len(), self.lines.len().min(LANES));
        (0..width.div_ceil(LANES)).map(move |index| {
            let start = (index * LANES).min(width - count);
            (index, Gang { start, count })
        })
    }
}

impl Bundle {
    /// Whether the bundle has so few segments that they run faster one by one.
    pub(super) fn is_sparse(&self) -> bool {
        self.items.len() < LANES / 4
    }
}

impl Lines {
    /// `segment` gives the length of segments from the number of lines and their length.
    pub(super) fn new(
        extent: Extent,
        along: Along,
        segment: impl FnOnce(usize, usize) -> usize,
    ) -> Self {
        let (count, len) = match along {
            Along::Rows => (extent.rows(), extent.cols()),
            Along::Cols => (extent.cols(), extent.rows()),
        };
        Self {
            along,
            count,
            len,
            segment: segment(count, len).min(len).max(1),
        }
    }

    /// How many segments a line has. An empty line has one.
    pub(super) fn segments(self) -> usize {
        self.len.div_ceil(self.segment).max(1)
    }

    /// Whether the lines are columns, and enough to fill a gang from neighbouring items.
    pub(super) fn has_wide_bands(self) -> bool {
        self.along == Along::Cols && self.count >= LANES
    }

    /// The fewest segments for a thread: enough to fill its lanes. As memory is read fastest in
    /// long runs, columns come in the widest bands that leave a band for each thread.
    pub(super) fn grain(self, runner: Runner<'_>) -> usize {
        let share = self.segments() * self.count / runner.host_threads.unwrap_or(1);
        match self.has_wide_bands() {
            true => 1 << share.clamp(2 * LANES, 4096).ilog2(),
            false => LANES,
        }
    }

    /// How far apart the matrix's items lie: from line to line, and along a line.
    #[inline(always)]
    pub(super) fn strides(self) -> (usize, usize) {
        match self.along {
            Along::Rows => (self.len, 1),
            Along::Cols => (1, self.count),
        }
    }

    pub(super) fn describe(self) -> op::Lines {
        let (across, along) = self.strides();
        op::Lines {
            count: self.count,
            len: self.len,
            across,
            along,
        }
    }

    /// The number, in the matrix, of the item at `position` of `line`.
    #[inline(always)]
    pub(super) fn item(self, line: usize, position: usize) -> usize {
        let (across, along) = self.strides();
        line * across + position * along
    }

    #[inline(always)]
    fn positions(self, segment: usize) -> Range<usize> {
        segment * self.segment..self.len.min((segment + 1) * self.segment)
    }

    /// The whole rows of the matrix that hold the segments of these items of the pass.
    pub(super) fn rows(self, items: Range<usize>) -> Range<usize> {
        if items.is_empty() {
            return 0..0;
        }
        let (first, last) = (items.start / self.count, (items.end - 1) / self.count);
        match self.along {
            Along::Rows if first == last => {
                items.start - first * self.count..items.end - first * self.count
            }
            Along::Rows => 0..self.count,
            Along::Cols => self.positions(first).start..self.positions(last).end,
        }
    }

    /// The bands of at most `width` lines that cover these items of the pass.
    #[inline(always)]
    pub(super) fn bands(self, mut items: Range<usize>, width: usize) -> impl Iterator<Item = Band> {
        std::iter::from_fn(move || {
            let first = (!items.is_empty()).then_some(items.start)?;
            let (segment, line) = (first / self.count, first % self.count);
            let lines = line..self.count.min(line + items.len().min(width));
            items.start += lines.len();
            Some(Band {
                first,
                lines,
                positions: self.positions(segment),
            })
        })
    }

    /// The bundles that cover these items of the pass.
    #[inline(always)]
    pub(super) fn bundles(self, mut items: Range<usize>) -> impl Iterator<Item = Bundle> {
        let short = self.len / self.segment * self.count;
        std::iter::from_fn(move || {
            let first = (!items.is_empty()).then_some(items.start)?;
            let end = if first < short { short } else { usize::MAX };
            items.start = end.min(items.end).min(first + LANES);
            let positions = self.positions(first / self.count);
            let mut starts = [(first % self.count, positions.start); LANES];
            for lane in 1..LANES {
                starts[lane] = match starts[lane - 1] {
                    last if first + lane >= items.start => last,
                    (line, position) if line + 1 < self.count => (line + 1, position),
                    (_, position) => (0, position + self.segment),
                };
            }
            Some(Bundle {
                items: first..items.start,
                len: positions.len(),
                starts,
            })
        })
    }
}
