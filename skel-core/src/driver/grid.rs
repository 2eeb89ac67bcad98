//! How many threads a launch has, and how many of them run as a group.

use std::cell::Cell;
use std::fmt;
use std::num::NonZeroUsize;

use crate::scoped::Scoped;

/// The threads of a launch. Kernels work with groups of any size, which the device chooses.
#[derive(Clone, Copy, Debug)]
pub enum Grid {
    /// At least so many threads. The surplus leave by themselves.
    Threads(usize),
    /// Exactly so many groups.
    Groups(usize),
}

impl Grid {
    /// The number of groups of this size.
    pub fn groups(self, size: usize) -> usize {
        match self {
            Self::Threads(threads) => threads.div_ceil(size),
            Self::Groups(groups) => groups,
        }
    }

    /// The size of a group: the kernel's `best`, within the user's limit. A short grid gets
    /// smaller groups, down to `least`, until there are two for each of the device's `units`.
    pub fn group_size(self, best: usize, least: usize, units: usize) -> usize {
        let mut size = best;
        if let Self::Threads(_) = self {
            while size / 2 >= least && self.groups(size) < 2 * units {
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
            Self::Groups(groups) => write!(f, "{groups} groups of threads"),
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

/// Runs `work` with groups that keep to `limit` as well as to the user's.
pub(crate) fn with_groups_within<R>(limit: NonZeroUsize, work: impl FnOnce() -> R) -> R {
    limit_threads_per_block(limit.min(LIMIT.get()), work)
}
