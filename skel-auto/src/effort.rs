//! What an operation does beyond a map of as many items.
//!
//! A survey meets the passes that any backend can run, while each backend has its own way to sort
//! or to scatter. The counts here are those that all the ways have in common.
//!
//! An access to a place that depends on the data moves more than its item, and stalls. It counts
//! as so many more bytes, on a CPU for a cache line and on a GPU for a sector.

use skel_runtime::op::{
    Filter, OpKind, Reduction, Scan, ScanLines, Segmented, Segments, Slide, Sort,
};
use skel_runtime::plan::Pass;

/// The bytes that an access counts as: in a table that the cache holds, and in a larger one.
const NEAR: f64 = 8.0;
const FAR: f64 = 32.0;

/// The most counts of a histogram that the cache holds.
const NEAR_BINS: usize = 1 << 15;

/// The bytes that the end of a segment counts as. No branch predictor foresees it.
const SEGMENT_END: f64 = 64.0;

/// How often a radix sort moves the items, whatever their number.
const SWEEPS: f64 = 4.0;

/// A sort has this many programs on a device.
const SORT_PROGRAMS: f64 = 3.0;

#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// How often the kernels are called.
    pub(crate) calls: f64,
    /// The calls of one thread on a device.
    pub(crate) serial_calls: f64,
    pub(crate) launches: f64,
    pub(crate) programs: f64,
    /// How often the items of the operands are moved.
    pub(crate) sweeps: f64,
    /// The bytes that irregular accesses count as.
    pub(crate) irregular: f64,
    /// The items, if they are sorted by comparison. The work then grows with their logarithm too.
    pub(crate) merged: Option<f64>,
}

/// The rounds in which so many items are merged.
pub(crate) fn levels(items: f64) -> f64 {
    items.max(2.0).log2()
}

impl Effort {
    /// `None` for the later passes of a sort, as its first stands for all.
    pub(crate) fn of(pass: &Pass<'_>) -> Option<Self> {
        let (kind, each) = (pass.op.kind, pass.calls_per_item);
        // The last item of a pass may be a tile that is mostly empty.
        let plain = |calls: usize, irregular: f64| Self {
            calls: calls as f64,
            serial_calls: kind.serial_calls(each).min(calls as f64),
            launches: 1.0,
            programs: 1.0,
            sweeps: 1.0,
            irregular,
            merged: None,
        };
        let all = pass.all().len().saturating_mul(each);
        Some(match kind {
            OpKind::Sort(Sort::Split { .. } | Sort::Merge { .. }) => return None,
            OpKind::Sort(Sort::Tiles {
                len,
                tile,
                is_total,
            }) => Self::sort(len as f64, tile as f64, is_total, plain(len, 0.0)),
            OpKind::Bins(bins) => plain(bins.len, NEAR * bins.len as f64),
            OpKind::Histogram { len, bins } => {
                plain(len, len as f64 * if bins > NEAR_BINS { FAR } else { NEAR })
            }
            OpKind::Segmented(tiles, Segmented::Fold { .. } | Segmented::Expand) => plain(
                tiles.len.saturating_add(tiles.segments),
                SEGMENT_END * tiles.segments as f64,
            ),
            // These touch only the ends of long segments, or most often nothing.
            OpKind::Segmented(_, Segmented::Join { .. } | Segmented::Carry) => Self {
                sweeps: 0.0,
                ..plain(pass.all().len(), 0.0)
            },
            OpKind::Scan(Scan::Tiles { len, .. }) | OpKind::Filter(Filter::Mark { len }) => {
                plain(len, 0.0)
            }
            OpKind::ScanLines(ScanLines { lines, .. })
            | OpKind::Reduce(Reduction::Segments(Segments { lines, .. })) => {
                plain(lines.count.saturating_mul(lines.len), 0.0)
            }
            OpKind::Slide(_, Slide::Windows { output, .. }) => {
                plain((output.count * output.len).saturating_mul(3), 0.0)
            }
            _ => plain(all, 0.0),
        })
    }

    /// Keys have a total order, and go by radix.
    fn sort(len: f64, tile: f64, has_keys: bool, first: Self) -> Self {
        let (rounds, launches) = match has_keys {
            true => (SWEEPS, 2.0 + SWEEPS),
            false => (levels(len), 1.0 + 2.0 * levels(len / tile).ceil()),
        };
        Self {
            calls: rounds * len,
            launches,
            programs: SORT_PROGRAMS,
            sweeps: rounds,
            irregular: NEAR * rounds * len,
            merged: (!has_keys).then_some(len),
            ..first
        }
    }
}
