//! Sorts. A block sorts or merges a tile in shared memory, where each thread finds its own few items
//! by a binary search. On CUDA short keys go by radix instead, with one sweep for each digit.

use skel_codegen::Template;
use skel_runtime::fault::Cause;
use skel_runtime::op::{DIGIT_BITS, Sort, sort_tile};

use super::task::THREADS;
use super::{Mapping, Schedule, Task, look_back, template};

/// The items that a thread merges.
const MERGED: usize = 9;

/// The most bytes and the most items that a thread moves in a sweep.
const SWEPT_BYTES: usize = 64;
const MOST_SWEPT: usize = 16;

/// A sweep's board has 30 bits for a count.
const LONGEST_SWEEP: usize = (1 << 30) - 1;

const _: () = assert!(
    THREADS == 1 << DIGIT_BITS,
    "each value of a digit has a thread"
);

pub(super) fn accepts_radix(task: &Task<'_>, digits: usize) -> bool {
    look_back::is_possible(task)
        && task.target.block >= THREADS
        && digits * DIGIT_BITS <= u64::BITS as usize
        && task.items.len() <= LONGEST_SWEEP
        && task.item_size("input") <= SWEPT_BYTES
}

pub(super) fn schedule(task: &Task<'_>, step: Sort) -> Schedule {
    match step {
        Sort::Tiles {
            len,
            tile,
            is_total,
        } => {
            let template = template!("merge.cl", "sort_tiles.cl");
            in_tiles(task, template, [len, tile, tile], is_total)
        }
        Sort::Merge {
            len,
            tile,
            run,
            is_total,
        } => {
            let template = template!("merge.cl", "merge_runs.cl");
            in_tiles(task, template, [len, tile, 2 * run], is_total)
        }
        Sort::Split {
            len,
            tile,
            run,
            is_near,
        } => Schedule::new(task, template!("split_runs.cl"), 0)
            .with_numbers(&[("LENGTH", len), ("TILE", tile), ("RUN", run)])
            .reaching(2 * len)
            .with_constants(&[("IS_NEAR", is_near.into())])
            .launching(task, Mapping::THREAD_PER_ITEM),
        Sort::Digits { digits } => {
            // Each block has to add its counts to the output, so there are just enough to fill the device.
            let mapping = Mapping::Blocks {
                run: THREADS * MOST_SWEPT,
                blocks: 1,
                most: task.target.threads() / THREADS,
            };
            Schedule::new(task, template!("count_digits.cl"), 0)
                .in_blocks(task, THREADS)
                .with_barriers(true)
                .with_constants(&[("DIGITS", digits)])
                .launching(task, mapping)
        }
        Sort::Sweep { digit } => {
            let items = (SWEPT_BYTES / task.item_size("input")).min(MOST_SWEPT);
            let items = if task.is_large(task.items.len()) {
                task.unrolled(items)
            } else {
                1
            };
            Schedule::new(
                task,
                template!("../warp.cl", "../look_back.cl", "sweep.cl"),
                0,
            )
            .in_blocks(task, THREADS)
            .with_barriers(true)
            .with_constants(&[("ITEMS", items)])
            .with_numbers(&[("LENGTH", task.items.len()), ("DIGIT", digit)])
            .with_board(task, THREADS * items, THREADS / 2, 0)
        }
    }
}

/// The new runs have `run` items.
fn in_tiles(
    task: &Task<'_>,
    template: Template,
    [len, tile, run]: [usize; 3],
    is_total: bool,
) -> Schedule {
    let faults = if is_total {
        &[][..]
    } else {
        &[("DISORDER", Cause::Disorder)]
    };
    let longest = sort_tile(task.item_size("new_evens"));
    let schedule = Schedule::new(task, Template { faults, ..template }, 0)
        .with_numbers(&[("LENGTH", len), ("TILE", tile), ("NEW_RUN", run)])
        .reaching(2 * len)
        .with_constants(&[("LONGEST", longest), ("MERGED", MERGED)]);
    match longest {
        1 => schedule.launching(task, Mapping::THREAD_PER_ITEM),
        _ => (schedule
            .in_blocks(task, (longest / MERGED).max(32))
            .with_barriers(true))
        .launching(task, Mapping::block_per(1)),
    }
}
