//! A filter. On CUDA a block counts its items by ballots, and looks back for their place. Elsewhere
//! a block marks some words of items, and after the scan a thread moves one item.

use skel_runtime::op::{Filter, WORD};

use super::task::THREADS;
use super::{Mapping, Schedule, Task, look_back, template};

/// The most items that a thread keeps while it waits for their place, and their most bytes.
const MOST_ITEMS: usize = 16;
const MOST_BYTES: usize = 128;

/// The words that a block marks.
const WORDS: usize = 32;

pub(super) fn accepts_whole(task: &Task<'_>) -> bool {
    look_back::is_possible(task) && task.item_size("input") <= MOST_BYTES
}

pub(super) fn schedule(task: &Task<'_>, step: Filter) -> Schedule {
    match step {
        Filter::Whole => {
            let (len, threads) = (task.items.len(), task.target.block_for(THREADS));
            let most = if task.is_large(len) {
                MOST_BYTES / task.item_size("input")
            } else {
                1
            };
            let items = task.unrolled(most.min(MOST_ITEMS));
            Schedule::new(
                task,
                template!("../warp.cl", "../look_back.cl", "filter_whole.cl"),
                len,
            )
            .in_blocks(task, threads)
            .with_barriers(true)
            .with_constants(&[("ITEMS", items)])
            .with_numbers(&[("LENGTH", len)])
            .looking_back(task, threads * items, size_of::<usize>())
        }
        Filter::Mark { len } => Schedule::new(task, template!("filter_mark.cl"), len)
            .in_blocks(task, THREADS)
            .with_barriers(true)
            .with_constants(&[("WORD", WORD), ("WORDS", WORDS)])
            .with_numbers(&[("LENGTH", len)])
            .launching(task, Mapping::block_per(WORDS)),
        Filter::Compact => {
            let len = task.op.extent.items() * WORD;
            Schedule::new(task, template!("filter_compact.cl"), len)
                .reaching(len)
                .with_constants(&[("WORD", WORD)])
                .launching(task, Mapping::threads_per_item(WORD))
        }
    }
}
