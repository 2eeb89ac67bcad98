//! How many threads a launch has, and how many of them run as a block.

use std::cell::Cell;
use std::fmt;
use std::num::NonZeroUsize;

use skel_runtime::scoped::Scoped;

/// The threads of a launch. Entry points work with blocks of any size, which the device chooses.
#[derive(Clone, Copy, Debug)]
pub enum Grid {
    /// At least this many threads. Surplus threads return by themselves.
    Threads(usize),
    /// Exactly so many blocks.
    Blocks(usize),
}

impl Grid {
    /// The number of blocks of this size.
    pub fn blocks(self, size: usize) -> usize {
        match self {
            Self::Threads(threads) => threads.div_ceil(size),
            Self::Blocks(blocks) => blocks,
        }
    }

    /// The size of a block: the kernel's `best`, within the user's limit. A short grid gets
    /// smaller blocks, down to `least`, until there are two for each of the device's
    /// `multiprocessors`.
    pub fn block_size(self, best: usize, least: usize, multiprocessors: usize) -> usize {
        let mut size = best;
        if let Self::Threads(_) = self {
            while size / 2 >= least && self.blocks(size) < 2 * multiprocessors {
                size /= 2;
            }
        }
        size.min(LIMIT.get().get())
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Threads(threads) => write!(f, "{threads} threads"),
            Self::Blocks(blocks) => write!(f, "{blocks} blocks of threads"),
        }
    }
}

thread_local! {
    static LIMIT: Cell<NonZeroUsize> = const { Cell::new(NonZeroUsize::MAX) };
}

/// Runs `work` with at most `limit` threads in each block, or work-group, that this thread
/// launches on a device. The results stay the same. CPU backends have no blocks.
///
/// ```
/// use std::num::NonZeroUsize;
///
/// use skel::prelude::*;
///
/// let limit = NonZeroUsize::new(64).unwrap();
/// let sum = skel::limit_threads_per_block(limit, || Vector::filled(1000, 1).sum())?;
/// assert_eq!(sum, 1000);
/// # Ok::<(), skel::Error>(())
/// ```
pub fn limit_threads_per_block<R>(limit: NonZeroUsize, work: impl FnOnce() -> R) -> R {
    let _limit = Scoped::set(&LIMIT, limit);
    work()
}

/// Runs `work` with at most `limit` threads in a block, or the user's limit if that is lower.
pub(crate) fn with_blocks_within<R>(limit: NonZeroUsize, work: impl FnOnce() -> R) -> R {
    limit_threads_per_block(limit.min(LIMIT.get()), work)
}
