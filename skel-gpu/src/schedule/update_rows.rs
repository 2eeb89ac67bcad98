//! An update of rows. A thread owns a row of each matrix, and works on it in global memory.

use super::{Mapping, Schedule, Task, template};

pub(super) fn schedule(task: &Task<'_>, matrices: usize) -> Schedule {
    Schedule::new(task, template!("update_rows.cl"), 0)
        .with_constants(&[("MATRICES", matrices)])
        .launching(task, Mapping::THREAD_PER_ITEM)
}
