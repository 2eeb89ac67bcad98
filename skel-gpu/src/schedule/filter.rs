//! A filter. A thread marks a word of items, and after the scan a thread moves one item.

use skel_runtime::op::{Filter, WORD};

use super::{Mapping, Schedule, Task, template};

pub(super) fn schedule(task: &Task<'_>, step: Filter) -> Schedule {
    let schedule = match step {
        Filter::Mark { len } => task
            .in_one_launch(template!("filter_mark.cl"), Mapping::THREAD_PER_ITEM)
            .with_numbers(&[("length", len)]),
        Filter::Compact => task.in_one_launch(
            template!("filter_compact.cl"),
            Mapping::threads_per_item(WORD),
        ),
    };
    schedule.with_constants(&[("WORD", WORD)])
}
