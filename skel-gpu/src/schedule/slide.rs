//! A sliding window. A thread has one section of one line, and groups its items as the CPU code
//! does.

use skel_runtime::op::{Lines, Slide};

use super::{Mapping, Schedule, Task, template};

pub(super) fn schedule(task: &Task<'_>, input: Lines, step: Slide) -> Schedule {
    let launch =
        |template, threads| task.in_one_launch(template, Mapping::threads_per_item(threads));
    let schedule = match step {
        Slide::Totals { first, section } => {
            launch(template!("slide_lines.cl", "slide_totals.cl"), 1)
                .with_numbers(&[("first", first.cast_unsigned()), ("section", section)])
        }
        Slide::Repeats {
            first,
            row,
            whole,
            rest,
            times,
        } => launch(template!("slide_lines.cl", "slide_repeats.cl"), 1).with_numbers(&[
            ("first", first.cast_unsigned()),
            ("row", row),
            ("whole", whole),
            ("rest", rest),
            ("times", times),
            ("bits", times.ilog2() as usize),
        ]),
        Slide::Windows {
            output,
            first,
            span,
            section,
            sections,
        } => launch(template!("slide_lines.cl", "slide_windows.cl"), sections).with_numbers(&[
            ("first", first.cast_unsigned()),
            ("span", span),
            ("section", section),
            ("sections", sections),
            ("length", output.len),
            ("output_across", output.across),
        ]),
    };
    schedule.with_numbers(&[
        ("lines", input.count),
        ("across", input.across),
        ("along", input.along),
    ])
}
