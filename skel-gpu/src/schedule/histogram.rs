//! A histogram. Each block counts the first bins in shared memory, and the others with global
//! atomics.

use skel_codegen::Template;
use skel_runtime::fault::Cause;
use skel_runtime::op::HISTOGRAM_RUN;

use super::{Mapping, Schedule, Task, template};

/// Enough blocks to fill a device. Each has to add its bins to the output.
const MOST_BLOCKS: usize = 1024;

/// The most items that a block counts, as its counts have 32 bits.
const MOST_ITEMS: usize = 1 << 30;

pub(super) fn schedule(task: &Task<'_>, len: usize, bins: usize) -> Schedule {
    let private_bins = task.target.shared / size_of::<u32>();
    let template = Template {
        faults: &[("NO_SUCH_BIN", Cause::Bin)],
        ..template!("histogram.cl")
    };
    let mapping = Mapping::Blocks {
        run: private_bins / HISTOGRAM_RUN,
        blocks: 1,
        most: MOST_BLOCKS.max(task.items.len().div_ceil(MOST_ITEMS / HISTOGRAM_RUN)),
    };
    task.in_one_launch(template, mapping)
        .with_constants(&[
            ("PRIVATE_BINS", private_bins),
            ("RUN", HISTOGRAM_RUN),
            ("LOW_HALF", cfg!(target_endian = "big").into()),
        ])
        .with_numbers(&[("length", len), ("bins", bins)])
}
