//! How many threads a launch has, and how many of them run as a block.

use std::cell::Cell;
use std::fmt;
use std::num::NonZeroUsize;

use skel_runtime::scoped::Scoped;

/// The threads of a launch.
#[derive(Clone, Copy, Debug)]
pub enum Grid {
    /// At least this many threads, in blocks of a size that the device chooses. Surplus threads
    /// return by themselves.
    Threads(usize),
    /// Exactly so many blocks along each axis, of so many threads.
    Blocks { blocks: [usize; 3], threads: usize },
}

impl Grid {
    pub(crate) fn threads(self) -> usize {
        match self {
            Self::Threads(threads) => threads,
            Self::Blocks { blocks, threads } => blocks.iter().product::<usize>() * threads,
        }
    }

    /// The blocks, and the size of each. If that is open, it is the kernel's `best` within the
    /// user's limit. A short grid then gets smaller blocks, down to `least`, until there are two
    /// for each of the device's `multiprocessors`.
    pub fn blocks(self, best: usize, least: usize, multiprocessors: usize) -> ([usize; 3], usize) {
        let (threads, mut size) = match self {
            Self::Threads(threads) => (threads, best),
            Self::Blocks { blocks, threads } => return (blocks, threads),
        };
        while size / 2 >= least && threads.div_ceil(size) < 2 * multiprocessors {
            size /= 2;
        }
        size = size.min(thread_limit());
        ([threads.div_ceil(size), 1, 1], size)
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Threads(threads) => write!(f, "{threads} threads"),
            Self::Blocks { blocks, threads } => {
                let axes = 1 + blocks.iter().rposition(|len| *len > 1).unwrap_or(0);
                let lens = Vec::from_iter(blocks[..axes].iter().map(usize::to_string));
                write!(f, "{} blocks of {threads} threads", lens.join(" × "))
            }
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

pub(crate) fn thread_limit() -> usize {
    LIMIT.get().get()
}
