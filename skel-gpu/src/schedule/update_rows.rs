//! An update of rows. A thread owns a row, and works on it in global memory.

use super::{Mapping, Schedule, Task, template};

pub(super) fn schedule(task: &Task<'_>, offset: usize, stride: usize, cols: usize) -> Schedule {
    Schedule::new(task, template!("update_rows.cl"), 0)
        .with_numbers(&[("OFFSET", offset), ("STRIDE", stride), ("COLS", cols)])
        .launching(task, Mapping::THREAD_PER_ITEM)
}
