//! Cutting a pass's items into strips that write different items.

mod partials;

use std::ops::Range;
use std::time::Instant;

pub use partials::{Partials, halve_node};
use smallvec::SmallVec;

use crate::Result;
use crate::plan::{Action, Executor, Pass};
use crate::profile::attach_time;

fn written(pass: &Pass<'_>, items: &Range<usize>) -> SmallVec<[Range<usize>; 4]> {
    let mut ranges = SmallVec::new();
    pass.outputs(items.clone(), |_, range| ranges.push(range));
    ranges
}

/// Whether each strip writes every output beyond where the strip before it does.
fn are_apart(pass: &Pass<'_>, strips: &[Range<usize>]) -> bool {
    let strips = strips.iter().filter(|strip| !strip.is_empty());
    let ranges = Vec::from_iter(strips.map(|strip| written(pass, strip)));
    let in_order = |pair: &[SmallVec<_>]| {
        let mut outputs = pair[0].iter().zip(&pair[1]);
        outputs.all(|(first, second): (&Range<usize>, &Range<usize>)| first.end <= second.start)
    };
    matches!(pass.action, Action::Reduce(_)) || ranges.windows(2).all(in_order)
}

/// Cuts `rows` into a strip for each share, of which some may be empty. The shares add up to 1.
/// `None` if strips would write among each other's items.
pub fn cut(pass: &Pass<'_>, rows: Range<usize>, shares: &[f64]) -> Option<Vec<Range<usize>>> {
    let aligned = |unit: usize| {
        let (mut start, mut sum) = (rows.start, 0.0);
        let strips = shares.iter().enumerate().map(|(index, share)| {
            sum += share;
            let near = rows.start as f64 + sum * rows.len() as f64;
            let end = match index + 1 == shares.len() {
                true => rows.end,
                false => ((near / unit as f64).round() as usize * unit).clamp(start, rows.end),
            };
            pass.items(std::mem::replace(&mut start, end)..end)
        });
        Some(Vec::from_iter(strips)).filter(|strips| are_apart(pass, strips))
    };
    // Some passes interleave the outputs of a grain's items.
    aligned(1).or_else(|| aligned(pass.grain.max(1)))
}

/// Runs items of a pass whose launch is timed by a device's clock, also if they run on the host.
///
/// # Safety
/// As [`Executor::run`].
pub unsafe fn run_timed(
    backend: &dyn Executor,
    pass: &Pass<'_>,
    items: Range<usize>,
) -> Result<()> {
    let start = backend.host_threads().map(|_| Instant::now());
    // SAFETY: the caller's promise is passed on.
    unsafe { backend.run(pass, items)? };
    start.inspect(|start| attach_time(start.elapsed()));
    Ok(())
}
