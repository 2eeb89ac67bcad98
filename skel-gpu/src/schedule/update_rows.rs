//! An update of rows. A thread owns a row, and works on it in global memory.

use super::{Mapping, Schedule, Task, template};

pub(super) fn schedule(task: &Task<'_>, offset: usize, stride: usize, cols: usize) -> Schedule {
    task.in_one_launch(template!("update_rows.cl"), Mapping::THREAD_PER_ITEM)
        .with_numbers(&[("offset", offset), ("stride", stride), ("cols", cols)])
}
