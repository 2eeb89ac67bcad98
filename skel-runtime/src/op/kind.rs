//! The operations, the names of their operands, and the groupings that fix their bits.
//!
//! `input` is always a chain and `combine` a kernel of two items.

use super::fourier::Fourier;
use super::irregular::{Bins, Segmented, Sort, Tiles};
use super::product::Product;

/// A reduction's leaves are this many consecutive items. They join in a binary
/// tree that is aligned on powers of two, so the tree depends on the length alone.
pub const LEAF: usize = 4096;

/// In a commutative leaf, item `i` joins accumulator `i % ACCUMULATORS`. Then the
/// upper half of the accumulators joins the lower, until one is left.
pub const ACCUMULATORS: usize = 128;

/// An ordered leaf folds runs of this many items from the left, and joins neighbours.
pub const RUN: usize = 16;

/// An interleaved sum of a segment has this many accumulators. The items that do not fill a last
/// round of the accumulators join the total from the left.
pub const SUM_ACCUMULATORS: usize = 16;

/// The segments in a tile of a scan.
pub const SCAN_TILE: usize = 32;

/// The length of a scan's segments, for items of this size. A tile then fits in 32 KiB of shared
/// memory. Odd multiples of 16 keep neighbouring segments in different sets of a CPU's cache.
pub const fn scan_segment(item_size: usize) -> usize {
    match item_size {
        ..=4 => 240,
        5..=8 => 112,
        9..=16 => 48,
        _ => 16,
    }
}

/// The items that share one of a filter's masks.
pub const WORD: usize = u64::BITS as usize;

/// An item of a histogram's pass counts this many items of its input.
pub const HISTOGRAM_RUN: usize = 16;

#[derive(Clone, Copy, Debug)]
pub enum OpKind {
    /// Stores each item of `input` in `output`.
    Map,
    /// A map whose chain reads `previous`, run `depth * launches` times, each on the result of the
    /// last. `launches` is odd, and each takes `depth` steps. It leaves `previous` in no useful state.
    Steps {
        depth: usize,
        launches: usize,
    },
    Reduce(Reduction),
    Scan(Scan),
    ScanLines(ScanLines),
    /// The same for rows of `len` items, in one pass. An item is a row, whose spans have `span` items.
    ScanRows {
        len: usize,
        span: usize,
    },
    Filter(Filter),
    Slide(Lines, Slide),
    Sort(Sort),
    Segmented(Tiles, Segmented),
    Bins(Bins),
    Product(Product),
    Fourier(Fourier),
    /// Each item of `states` takes `steps` steps of the kernel `advance`, which also gets the
    /// chain `index`. The states are in rows of `width`, and each row fills a layer of `output`.
    Unfold {
        steps: usize,
        width: usize,
    },
    /// Adds to `counts`, at each of the `len` numbers of `input`. Each row of items has its own `bins`.
    Histogram {
        len: usize,
        bins: usize,
    },
    /// The kernel `update` gets a row of each of so many matrices. That of matrix 0 is `cols0` of
    /// `items0`, from `offset0 + row * stride0` on.
    UpdateRows {
        matrices: usize,
    },
    /// The operation has only CPU code.
    Host,
}

/// The rows or the columns of a matrix. Item `k` of a line lies at `line * across + k * along`.
#[derive(Clone, Copy, Debug)]
pub struct Lines {
    pub count: usize,
    pub len: usize,
    pub across: usize,
    pub along: usize,
}

/// Folds `input` with `combine`, from `initial`.
#[derive(Clone, Copy, Debug)]
pub enum Reduction {
    /// All items join in the tree of [`LEAF`]s.
    All {
        is_commutative: bool,
    },
    Segments(Segments),
}

/// Each item of `output` is the total of one segment of one line: first segment 0 of all lines,
/// then segment 1.
#[derive(Clone, Copy, Debug)]
pub struct Segments {
    pub lines: Lines,
    /// The length of all segments but the last.
    pub len: usize,
    /// Whether this is a sum. If not, `initial` joins only a line that has one segment.
    pub is_sum: bool,
    pub is_interleaved: bool,
}

/// A scan with `combine`: in one pass, or in three. An item of the first two kinds is a tile.
#[derive(Clone, Copy, Debug)]
pub enum Scan {
    /// Scans the `len` items of `input` into `output`, from `initial`.
    Whole { len: usize, is_exclusive: bool },
    /// Scans each tile of `input` by itself into `output`, and notes its total in `totals`.
    Tiles { len: usize, is_exclusive: bool },
    /// Replaces each of `totals` with the carry into its tile, from `initial`.
    Totals { count: usize },
    /// Joins each tile's item of `carries` to the front of its items of `output`.
    Carries { is_exclusive: bool },
}

/// A scan of each line of `input` with `combine`. An item is `span` items of a line, and the items
/// are numbered row by row. Each result in `output` joins a carry to the span's own running total.
#[derive(Clone, Copy, Debug)]
pub struct ScanLines {
    pub lines: Lines,
    pub is_along_rows: bool,
    pub span: usize,
    /// Whether each result is instead the one before it, joined with an item.
    pub is_one_fold: bool,
    /// Whether `output` gets only the total of each span.
    pub gives_totals: bool,
    /// Whether a span's carry is the item of `carries` for the span before it. The first of a line
    /// has `initial`.
    pub has_carries: bool,
}

/// A filter: in one pass, or in two with a scan between them. An item of those two is one word of
/// the masks.
#[derive(Clone, Copy, Debug)]
pub enum Filter {
    /// Moves the items of `input` that the kernel `keeps` to the start of `output`, and leaves
    /// their number in `kept`.
    Whole,
    /// Sets a bit of `masks` for each of the `len` items of `input` that the kernel `keeps`.
    Mark { len: usize },
    /// Moves the marked items to `output`, where those of each word end at its item of `ends`.
    Compact,
}

/// The passes of a sliding window, over lines of `input` that are cut into sections.
///
/// The kernel `locate` applies the edge's rule to an index, and gives -1 for the value `fill`.
#[derive(Clone, Copy, Debug)]
pub enum Slide {
    /// Folds each section, from the index `first` on, into an item of `output`.
    Totals { first: isize, section: usize },
    /// Joins a period, `times` over, to the front of each line's item in row `row` of `totals`.
    /// The period is `whole` totals from there on, and `rest` items from the index `first` on.
    Repeats {
        first: isize,
        row: usize,
        whole: usize,
        rest: usize,
        times: usize,
    },
    /// Fills the lines of `output`. Result `k` joins the indices from `first + k` to
    /// `first + k + span`. An item is `sections` sections of a line. If windows hold whole
    /// sections, `middles` has their totals.
    Windows {
        output: Lines,
        first: isize,
        span: usize,
        section: usize,
        sections: usize,
    },
}

impl OpKind {
    /// Whether only a device that [accepts](crate::plan::Accelerator::accepts) it runs it, and then
    /// only in one piece.
    pub fn is_offered(self) -> bool {
        matches!(
            self,
            Self::Steps { .. }
                | Self::ScanRows { .. }
                | Self::Scan(Scan::Whole { .. })
                | Self::Filter(Filter::Whole)
                | Self::Sort(Sort::Digits { .. } | Sort::Sweep { .. })
        )
    }

    /// How many of an item's `calls` of a kernel must follow each other, however many threads
    /// there are.
    pub fn serial_calls(self, calls: usize) -> f64 {
        match self {
            Self::Scan(_) | Self::Filter(Filter::Compact) | Self::Histogram { .. } => 1.0,
            Self::Slide(_, Slide::Windows { sections, .. }) => calls as f64 / sections as f64,
            Self::Sort(Sort::Tiles { .. } | Sort::Merge { .. }) | Self::Segmented(..) => {
                calls.min(super::SEGMENT_RUN) as f64
            }
            Self::Product(product) => product.depth as f64,
            Self::Fourier(it) => (RUN * calls) as f64 / it.sweep.len as f64,
            _ => calls as f64,
        }
    }
}
