//! How each operation runs on a device: which template, and which launches.
//!
//! A schedule is plain data. It is made anew for each pass, and only its program is kept.

mod bins;
mod builder;
mod filter;
mod fourier;
mod histogram;
mod launch;
mod look_back;
mod map;
mod product;
mod reduce;
mod scan;
mod scan_lines;
mod segmented;
mod slide;
mod sort;
mod task;
#[cfg(test)]
mod tests;
mod tiles;
mod unfold;
mod update_rows;

pub(crate) use builder::Schedule;
use builder::template;
pub(crate) use launch::{Buffer, Launch, Mapping};
pub(crate) use reduce::scratch_bytes;
use skel_runtime::op::{Filter, OpKind, Reduction, Scan, Sort};
pub(crate) use task::{Target, Task};

/// # Panics
/// If the device would not accept the operation, or only the host can run it.
pub(crate) fn schedule(task: &Task<'_>) -> Schedule {
    let schedule = match task.op.kind {
        OpKind::Map => map::schedule(task, 1),
        OpKind::Steps { depth, .. } => map::schedule(task, depth),
        OpKind::Reduce(Reduction::All { is_commutative }) => reduce::all(task, is_commutative),
        OpKind::Reduce(Reduction::Segments(segments)) => reduce::segments(task, segments),
        OpKind::Scan(step) => scan::schedule(task, step),
        OpKind::ScanLines(scan) => scan_lines::schedule(task, scan),
        OpKind::ScanRows { len, span } => scan_lines::whole_rows(task, len, span),
        OpKind::Filter(step) => filter::schedule(task, step),
        OpKind::Slide(lines, step) => slide::schedule(task, lines, step),
        OpKind::Sort(step) => sort::schedule(task, step),
        OpKind::Segmented(tiles, step) => segmented::schedule(task, tiles, step),
        OpKind::Bins(bins) => bins::schedule(task, bins),
        OpKind::Product(product) => product::schedule(task, product),
        OpKind::Fourier(fourier) => fourier::schedule(task, fourier),
        OpKind::Unfold { steps, width } => unfold::schedule(task, steps, width),
        OpKind::Histogram { len, bins } => histogram::schedule(task, len, bins),
        OpKind::UpdateRows { matrices } => update_rows::schedule(task, matrices),
        OpKind::Host => panic!("a device was handed an operation of the host"),
    };
    schedule.finish(task)
}

/// Whether there is a schedule that pays, for an operation that a plan could do without.
pub(crate) fn accepts(task: &Task<'_>) -> bool {
    match task.op.kind {
        OpKind::Map => map::accepts(task, 1, 1),
        OpKind::Steps { depth, launches } => map::accepts(task, depth, launches),
        OpKind::Scan(Scan::Whole { .. }) => scan::accepts_whole(task),
        OpKind::Filter(Filter::Whole) => filter::accepts_whole(task),
        OpKind::Sort(Sort::Digits { digits }) => sort::accepts_radix(task, digits),
        OpKind::ScanRows { len, span } => scan_lines::accepts_rows(task, len, span),
        _ => true,
    }
}
