//! An unfold. A thread keeps one state in registers through its steps.

use super::{Mapping, Schedule, Task, template};

pub(super) fn schedule(task: &Task<'_>, steps: usize, width: usize) -> Schedule {
    let mut schedule = task.in_one_launch(template!("unfold.cl"), Mapping::THREAD_PER_ITEM);
    schedule.launches[0].steps = Some(steps);
    schedule.with_numbers(&[("steps", steps), ("width", width)])
}
