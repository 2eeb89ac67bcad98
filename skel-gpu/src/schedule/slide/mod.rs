//! A sliding window. A thread has one section of one line, and groups its items as the CPU code
//! does. Neighbouring threads have neighbouring columns, or get a row's items through shared memory.

use skel_runtime::op::{Lines, Slide};

use super::builder::LONGEST_NARROW;
use super::task::{SHARED, THREADS};
use super::{Mapping, Schedule, Task, template};

/// Up to these, the length of a section may be a constant, and its suffixes are HELD in registers.
const SHORT_SECTION: usize = 512;
const BYTES_IN_REGISTERS: usize = 128;

/// Larger items get no tile.
const LARGEST_IN_TILES: usize = 16;

pub(super) fn schedule(task: &Task<'_>, input: Lines, step: Slide) -> Schedule {
    let (size, work) = (
        task.item_size("input"),
        input.count.saturating_mul(input.len),
    );
    let has_tiles = input.along == 1 && size <= LARGEST_IN_TILES && task.is_large(work);
    let new = |template| Schedule::new(task, template, work);
    let schedule = match step {
        Slide::Totals { first, section } => {
            let schedule = match has_tiles {
                true => (new(template!("lines.cl", "slide_totals_of_rows.cl"))
                    .in_blocks(task, THREADS))
                .with_barriers(true)
                .with_constants(&[("CHUNK", (64 / size).min(16))])
                .launching(task, Mapping::block_per(THREADS)),
                false => new(template!("lines.cl", "slide_totals.cl"))
                    .launching(task, Mapping::THREAD_PER_ITEM),
            };
            schedule.with_numbers(&[("FIRST", first.cast_unsigned()), ("SECTION", section)])
        }
        Slide::Repeats {
            first,
            row,
            whole,
            rest,
            times,
        } => new(template!("lines.cl", "slide_repeats.cl"))
            .with_numbers(&[
                ("FIRST", first.cast_unsigned()),
                ("ROW", row),
                ("WHOLE", whole),
                ("REST", rest),
                ("TIMES", times),
                ("BITS", times.ilog2() as usize),
            ])
            .reaching(LONGEST_NARROW + 1)
            .launching(task, Mapping::THREAD_PER_ITEM),
        Slide::Windows {
            output,
            first,
            span,
            section,
            sections,
        } => {
            // A tile has a row for each section's results, and for its items on either side.
            let (stride, copies) = (
                section + usize::from(section % 4 == 0),
                if span > section { 3 } else { 2 },
            );
            let most = (SHARED / size / stride).saturating_sub(2) / copies;
            let schedule = match has_tiles && most > 0 {
                true => of_rows(
                    task,
                    new(template!("lines.cl", "slide_rows.cl")),
                    [section, stride],
                    sections,
                    most,
                ),
                false => of_columns(
                    task,
                    new(template!("lines.cl", "slide_columns.cl")),
                    sections,
                ),
            };
            let holds = schedule.specialises()
                && section * size <= BYTES_IN_REGISTERS
                && task.unrolled(16) == 16;
            let mut schedule = (schedule.with_size("SECTION", section, SHORT_SECTION))
                .with_constants(&[("HELD", if holds { section } else { 1 })]);
            let rest = if span > section {
                schedule.number(span % section)
            } else {
                skel_codegen::Size::Known(0)
            };
            schedule.with("REST", rest).with_numbers(&[
                ("FIRST", first.cast_unsigned()),
                ("SPAN", span),
                ("SECTIONS", sections),
                ("LENGTH", output.len),
                ("OUTPUT_ACROSS", output.across),
            ])
        }
    };
    // A window that is cut short still reaches a few lengths beyond its line.
    schedule
        .reaching(input.len.saturating_mul(16))
        .with_numbers(&[
            ("LINES", input.count),
            ("INPUT_LENGTH", input.len),
            ("ACROSS", input.across),
            ("ALONG", input.along),
        ])
}

/// A block has up to `most` of an item's sections. A short item gets a small block.
fn of_rows(
    task: &Task<'_>,
    schedule: Schedule,
    [section, stride]: [usize; 2],
    sections: usize,
    most: usize,
) -> Schedule {
    let blocks = sections.div_ceil(most.min(THREADS));
    let mapping = Mapping::Blocks {
        run: 1,
        blocks,
        most: usize::MAX,
    };
    let fitting = SHARED / task.item_size("input");
    let (threads, capacity) = match sections * section {
        ..=SHORT_SECTION => (64, fitting.min(6 * SHORT_SECTION)),
        _ => (THREADS, fitting),
    };
    (schedule.in_blocks(task, threads).with_barriers(true))
        .with_constants(&[("CAPACITY", capacity)])
        .with_size("STRIDE", stride, SHORT_SECTION)
        .with_size("IN_BLOCKS", sections.div_ceil(blocks), THREADS)
        .launching(task, mapping)
}

fn of_columns(task: &Task<'_>, schedule: Schedule, sections: usize) -> Schedule {
    let mapping = Mapping::Blocks {
        run: THREADS / 2,
        blocks: sections,
        most: usize::MAX,
    };
    schedule
        .in_blocks(task, THREADS / 2)
        .launching(task, mapping)
}
