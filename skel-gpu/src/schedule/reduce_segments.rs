//! A reduction of the segments of lines. Each thread folds one segment by itself.

use skel_runtime::op::{SUM_ACCUMULATORS, Segments};

use super::{Mapping, Schedule, Task, template};

pub(super) fn schedule(task: &Task<'_>, segments: Segments) -> Schedule {
    let lines = segments.lines;
    task.in_one_launch(template!("reduce_segments.cl"), Mapping::THREAD_PER_ITEM)
        .with_constants(&[
            ("SUM", segments.is_sum.into()),
            ("ACCUMULATORS", SUM_ACCUMULATORS),
        ])
        .with_numbers(&[
            ("lines", lines.count),
            ("length", lines.len),
            ("across", lines.across),
            ("along", lines.along),
            ("segment", segments.len),
            ("interleaved", segments.is_interleaved.into()),
        ])
}
