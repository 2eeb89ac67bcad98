//! A histogram. Each block counts the first bins in shared memory, and the others with global
//! atomics. The tables lie along the grid's second axis.

use skel_codegen::Template;
use skel_runtime::fault::Cause;
use skel_runtime::op::HISTOGRAM_RUN;

use super::task::THREADS;
use super::{Mapping, Schedule, Task, template};

/// With more, too few blocks would fit on a multiprocessor.
const PRIVATE_BINS: usize = 4096;

/// The most items that a block counts, as its counts have 32 bits.
const MOST_ITEMS: usize = 1 << 30;

pub(super) fn schedule(task: &Task<'_>, len: usize, bins: usize) -> Schedule {
    let template = Template {
        faults: &[("NO_SUCH_BIN", Cause::Bin)],
        ..template!("histogram.cl")
    };
    // Each block has to add its bins to the output, so there are just enough to fill the device.
    let enough = task.target.threads() / THREADS;
    let runs = task.op.extent.cols();
    let mapping = Mapping::Blocks {
        run: PRIVATE_BINS / HISTOGRAM_RUN,
        blocks: task.items.end.div_ceil(runs) - task.items.start / runs,
        most: enough.max(task.items.len().div_ceil(MOST_ITEMS / HISTOGRAM_RUN)),
    };
    let pack = if task.is_large(len) {
        task.pack(HISTOGRAM_RUN, &[])
    } else {
        1
    };
    (Schedule::new(task, template, len)
        .in_packs(pack)
        .in_blocks(task, THREADS))
    .with_barriers(true)
    .with_constants(&[
        ("PRIVATE_BINS", PRIVATE_BINS),
        ("RUN", HISTOGRAM_RUN),
        ("LOW_HALF", cfg!(target_endian = "big").into()),
    ])
    .with_numbers(&[("LENGTH", len), ("RUNS", runs)])
    .with_size("BINS", bins, PRIVATE_BINS)
    .launching(task, mapping)
}
