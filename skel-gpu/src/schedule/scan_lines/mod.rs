//! A scan of lines. A thread owns a span. Neighbouring threads have neighbouring columns, and the
//! spans of rows come through shared memory. Rows that fit there move only once.

use skel_runtime::op::ScanLines;

use super::task::THREADS;
use super::{Mapping, Schedule, Task, template};

/// A thread has up to so many loads under way.
const IN_FLIGHT: usize = 8;

/// The bytes of a span that are in a tile at once: two sectors. Larger items get no tile.
const CHUNK_BYTES: usize = 64;
const LARGEST_IN_TILES: usize = 16;

pub(super) fn schedule(task: &Task<'_>, scan: ScanLines) -> Schedule {
    let (lines, size) = (scan.lines, task.item_size("input"));
    let work = lines.count * lines.len;
    let in_tiles =
        scan.is_along_rows && !scan.is_one_fold && size <= LARGEST_IN_TILES && task.is_large(work);
    let start = |template| {
        Schedule::new(task, template, work)
            .with_numbers(&[
                ("LINES", lines.count),
                ("LENGTH", lines.len),
                ("SPAN", scan.span),
                ("SPANS", lines.len.div_ceil(scan.span)),
            ])
            .reaching(work)
            .with_constants(&[
                ("ALONG_ROWS", scan.is_along_rows.into()),
                ("IS_ONE_FOLD", scan.is_one_fold.into()),
                ("GIVES_TOTALS", scan.gives_totals.into()),
                ("HAS_CARRIES", scan.has_carries.into()),
            ])
    };
    if in_tiles {
        let chunk = 1 << (CHUNK_BYTES / size.max(2)).ilog2();
        return start(template!(
            "../join.cl",
            "spans.cl",
            "spans_through_tiles.cl"
        ))
        .in_blocks(task, THREADS)
        .with_barriers(true)
        .with_constants(&[("CHUNK", chunk)])
        .launching(task, Mapping::block_per(THREADS));
    }
    let in_flight = if task.is_large(work) {
        task.unrolled(IN_FLIGHT)
    } else {
        1
    };
    start(template!("../join.cl", "spans.cl", "spans_in_threads.cl"))
        .with_constants(&[("IN_FLIGHT", in_flight)])
        .launching(task, Mapping::THREAD_PER_ITEM)
}

/// The threads of a block that holds whole rows, and its most spans, which one warp scans.
const ROW_THREADS: usize = 128;
const MOST_SPANS: usize = 32;
const LONGEST_PACK: usize = 4;

/// How many spans a block holds. Each has a spare pack, a carry and two numbers.
fn spans_held(task: &Task<'_>, span: usize) -> usize {
    (task.target.shared / ((span + LONGEST_PACK + 1) * task.item_size("input") + 16))
        .min(MOST_SPANS)
}

pub(super) fn accepts_rows(task: &Task<'_>, len: usize, span: usize) -> bool {
    len.div_ceil(span) <= spans_held(task, span)
}

pub(super) fn whole_rows(task: &Task<'_>, len: usize, span: usize) -> Schedule {
    let (work, spans, held) = (
        task.op.extent.items() * len,
        len.div_ceil(span),
        spans_held(task, span),
    );
    let longest = if task.is_large(work) {
        LONGEST_PACK.min(1 << len.trailing_zeros())
    } else {
        1
    };
    Schedule::new(task, template!("../join.cl", "whole_rows.cl"), work)
        .in_packs(task.pack(longest, &[task.item_size("input")]))
        .in_blocks(task, ROW_THREADS)
        .with_barriers(true)
        .reaching(work)
        .with_numbers(&[("LENGTH", len), ("SPANS", spans), ("ROWS", held / spans)])
        .with_constants(&[
            ("SPAN", span),
            ("HELD", held),
            ("IN_FLIGHT", task.unrolled(IN_FLIGHT)),
        ])
        .launching(task, Mapping::block_per(held / spans))
}
