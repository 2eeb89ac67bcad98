//! One launch of a schedule, and how its items are shared among threads.

use std::ops::Range;

use crate::Grid;

/// Roughly the number of threads in a block. The driver chooses the real number.
const BLOCK_THREADS: usize = 256;

pub(crate) struct Launch {
    /// An index into the template's entry points.
    pub(crate) entry: usize,
    /// What the entry point gets as `start` and `count`.
    pub(crate) items: Range<usize>,
    pub(crate) mapping: Mapping,
    /// If each item takes so many steps in order, the entry point takes a range of them.
    pub(crate) steps: Option<usize>,
    /// The entry point's own buffers, each with the number of its first item. It writes the first.
    pub(crate) buffers: Vec<(Buffer, usize)>,
    /// Whether the items are the operation's. Only then may a watchdog cut the launch.
    pub(crate) runs_items: bool,
}

impl Launch {
    pub(super) fn new(items: Range<usize>, mapping: Mapping) -> Self {
        Self {
            entry: 0,
            items,
            mapping,
            steps: None,
            buffers: Vec::new(),
            runs_items: true,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Buffer {
    /// An index into the schedule's scratch buffers.
    Scratch(usize),
    /// The one item that a reduction gives.
    Result,
}

/// Each `run` of items gets so many threads, or blocks. A launch may be cut between runs.
#[derive(Clone, Copy)]
pub(crate) enum Mapping {
    Threads {
        run: usize,
        threads: usize,
    },
    /// If there would be more than `most`, blocks loop over the items.
    Blocks {
        run: usize,
        blocks: usize,
        most: usize,
    },
}

impl Mapping {
    pub(super) const THREAD_PER_ITEM: Self = Self::threads_per_item(1);

    pub(super) const fn threads_per_item(threads: usize) -> Self {
        Self::Threads { run: 1, threads }
    }

    pub(super) const fn block_per(run: usize) -> Self {
        Self::Blocks {
            run,
            blocks: 1,
            most: usize::MAX,
        }
    }

    pub(crate) fn grid(self, items: usize) -> Grid {
        match self {
            Self::Threads { run, threads } => Grid::Threads(items.div_ceil(run) * threads),
            Self::Blocks { run, blocks, most } => {
                Grid::Blocks(most.min(items.div_ceil(run) * blocks))
            }
        }
    }

    /// The fewest items, in whole runs, that get about so many threads.
    pub(crate) fn items_for(self, wanted: usize) -> usize {
        match self {
            Self::Threads { run, threads } => wanted.div_ceil(threads) * run,
            Self::Blocks { run, blocks, .. } => wanted.div_ceil(blocks * BLOCK_THREADS) * run,
        }
    }
}
