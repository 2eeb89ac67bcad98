//! Folds into few bins. A warp has a chunk, and as many of its bins as fit in shared memory. It takes
//! an item for each lane, and one lane joins all those of a bin, in order.

use skel_runtime::op::Bins;

use super::{Mapping, Schedule, Task, template};

const WARP: usize = 32;

/// The most bytes of a warp's bins. With more, too few warps would fit on a multiprocessor.
const TABLE_BYTES: usize = 16 << 10;

/// Lanes find each other through so many words, by their bins' low bits.
const GROUPS: usize = 256;

pub(super) fn schedule(task: &Task<'_>, Bins { len, bins, chunk }: Bins) -> Schedule {
    let own = bins
        .next_power_of_two()
        .max(WARP)
        .min(TABLE_BYTES / task.item_size("tables"));
    let mapping = Mapping::Blocks {
        run: 1,
        blocks: bins.div_ceil(own),
        most: usize::MAX,
    };
    Schedule::new(task, template!("bins.cl"), len)
        .in_blocks(task, WARP)
        .with_barriers(true)
        .with_constants(&[("OWN_BINS", own), ("GROUPS", GROUPS)])
        .with_numbers(&[("LENGTH", len), ("BINS", bins), ("CHUNK", chunk)])
        .launching(task, mapping)
}
