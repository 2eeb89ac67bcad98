//! The operations whose items go to places that depend on the data.

/// The bits of a key by which one sweep of a device sorts.
pub const DIGIT_BITS: usize = 8;

/// The most items of this size that a block sorts or merges. Twice as many fit in shared memory.
/// A thread has nine, as an odd number keeps threads in different banks.
pub const fn sort_tile(item_size: usize) -> usize {
    match item_size {
        ..=7 => 9 * 256,
        8..=256 => 9 << (1800 / item_size).ilog2(),
        _ => 1,
    }
}

/// The passes of a stable sort of `len` items: by merging, with the kernel `precedes`, or by radix.
///
/// A merge sort keeps its sorted *runs* in two containers, `evens` and `odds`, in turn. So a strip of
/// a merge needs one range of each. It fills `new_evens` and `new_odds`.
#[derive(Clone, Copy, Debug)]
pub enum Sort {
    /// Sorts each tile of `input` into a run. If the order `is_total`, nothing checks that.
    Tiles {
        len: usize,
        tile: usize,
        is_total: bool,
    },
    /// Finds how many of `evens` lie before each tile, once the runs are merged in pairs, for `splits`.
    /// If it `is_near`, each lies within a tile of so many tiles as `near` says.
    Split {
        len: usize,
        tile: usize,
        run: usize,
        is_near: bool,
    },
    /// Merges the runs in pairs, by `splits`. An item is a tile.
    Merge {
        len: usize,
        tile: usize,
        run: usize,
        is_total: bool,
    },
    /// Adds to `counts`, for each of so many digits of each item of `input`. The kernel `bits` gives
    /// an item's key from a bit on.
    Digits { digits: usize },
    /// Moves `input` to `output`, in the order of one of those digits.
    Sweep { digit: usize },
}

/// A segment folds runs of this many items from the left: the first from its initial value, and each
/// other by itself. The others' totals then join the first's in order.
pub const SEGMENT_RUN: usize = 256;

/// The numbers that a slot has in `marks`. If a segment of several runs starts there: its number,
/// and how many runs follow its first. If such a later run starts there: its first item, and its
/// length. What is absent is zero.
pub const MARKS: usize = 4;

/// Segments of `len` items in all, by `offsets`, which are cut into tiles of equal work.
///
/// Item `i` of segment `s` lies at *step* `i + s`, so an empty segment is work too. A tile has the runs
/// that start in its `steps` steps, and a *slot* for each [`SEGMENT_RUN`] of them. `cuts` has two numbers for
/// each tile: the first segment that starts there, and its first item.
#[derive(Clone, Copy, Debug)]
pub struct Tiles {
    pub len: usize,
    pub segments: usize,
    pub steps: usize,
}

/// The passes over [`Tiles`]. An item is a tile.
#[derive(Clone, Copy, Debug)]
pub enum Segmented {
    /// Checks the offsets, and finds the cuts. It has one more item, for the end.
    Cut { must_cover: bool },
    /// Folds each run of `input`, the first from its item of the chain `initials` if it `has_initials`.
    /// `output` gets the first run's total, or if it `is_scan` every running total. The totals of a
    /// segment of several runs go to its slots of `heads`, for the first, and of `tails`.
    Fold { is_scan: bool, has_initials: bool },
    /// Joins each head with its tails, for `output`. A scan instead turns each tail into its run's carry.
    Join { is_scan: bool },
    /// Joins each of `tails` to the front of its run's items of `output`.
    Carry,
    /// Fills a segment's items of `output` by the kernel `item`, from its item of `input` and their indices.
    Expand,
}

/// Each item folds a `chunk` of the `len` pairs of `input` into its row of `tables`. A pair is a bin
/// and what joins that bin. Bins fold from the left, from `initial`.
#[derive(Clone, Copy, Debug)]
pub struct Bins {
    pub len: usize,
    pub bins: usize,
    pub chunk: usize,
}
