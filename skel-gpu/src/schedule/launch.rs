//! One launch of a schedule, and how its items are shared among threads.

use std::ops::Range;

use super::task::THREADS;
use crate::Grid;

/// The most blocks that CUDA allows along a grid's second and third axes.
pub(super) const MOST_BLOCKS_ALONG: usize = 65_535;

pub(crate) struct Launch {
    /// An index into the template's entry points.
    pub(crate) entry: usize,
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
    /// Runs lie along the grid's first axis, and a run's blocks along its second. If there would be
    /// more than `most` runs, blocks loop over the items.
    Blocks {
        run: usize,
        blocks: usize,
        most: usize,
    },
    /// Each item has so many parts, and each block so many of all those.
    Parts {
        of_item: usize,
        in_block: usize,
    },
    /// A block has a tile of a shape, and the grid's axes are its columns, rows and layers. `start`
    /// and `count` are along the shape's first axis.
    Tiles {
        tile: [usize; 3],
        lens: [usize; 3],
        first_axis: usize,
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

    /// The items for each step of `start` and `count`.
    pub(crate) fn unit(self) -> usize {
        match self {
            Self::Tiles {
                lens, first_axis, ..
            } => lens[first_axis + 1..].iter().product(),
            _ => 1,
        }
    }

    /// `threads` is the size of a block, if the program fixes that.
    pub(crate) fn grid(self, items: usize, threads: usize) -> Grid {
        let blocks = match self {
            Self::Threads { run, threads } => return Grid::Threads(items.div_ceil(run) * threads),
            Self::Blocks { run, blocks, most } => [most.min(items.div_ceil(run)), blocks, 1],
            Self::Parts { of_item, in_block } => [(items * of_item).div_ceil(in_block), 1, 1],
            Self::Tiles {
                tile,
                mut lens,
                first_axis,
            } => {
                lens[first_axis] = items / self.unit();
                [2, 1, 0].map(|axis| lens[axis].div_ceil(tile[axis]))
            }
        };
        Grid::Blocks { blocks, threads }
    }

    /// The fewest items, in whole runs, that get about so many threads.
    pub(crate) fn items_for(self, wanted: usize) -> usize {
        let run = match self {
            Self::Threads { run, .. } | Self::Blocks { run, .. } => run,
            Self::Parts { of_item, in_block } => in_block.div_ceil(of_item),
            Self::Tiles {
                tile, first_axis, ..
            } => tile[first_axis] * self.unit(),
        };
        wanted.div_ceil(self.grid(run, THREADS).threads()) * run
    }
}
