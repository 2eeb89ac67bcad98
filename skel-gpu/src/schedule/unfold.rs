//! An unfold. A thread keeps one state in registers through its steps.

use super::{Mapping, Schedule, Task, template};

pub(super) fn schedule(task: &Task<'_>, steps: usize, width: usize) -> Schedule {
    let mut schedule = Schedule::new(task, template!("unfold.cl"), 0)
        .with_numbers(&[("STEPS", steps), ("WIDTH", width)])
        .launching(task, Mapping::THREAD_PER_ITEM);
    schedule.launches[0].steps = Some(steps);
    schedule
}
