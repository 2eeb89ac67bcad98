//! Deep halos: `iterate` with one exchange for several steps.
//!
//! Each strip also computes a margin of its neighbours' rows, which shrinks from step to step.
//! Nothing else is needed: the first step finds the deep halo missing, and the rest find it there.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use skel_runtime::Result;
use skel_runtime::op::Operand;
use skel_runtime::plan::{Action, Advance, Executor, Pass, Plan, Resources, Runner};
use skel_runtime::scoped::Scoped;

use super::Part;

/// The steps before the depth is chosen. The first copies and allocates, and the second is timed.
const PLAIN_STEPS: usize = 2;

const DEEPEST: usize = 64;

thread_local! {
    static DEPTH: Cell<Option<usize>> = const { Cell::new(None) };
}

/// Runs `work` with halos of this many steps, whatever has been measured. For tests.
pub fn with_halo_depth<R>(depth: usize, work: impl FnOnce() -> R) -> R {
    let _depth = Scoped::set(&DEPTH, Some(depth));
    work()
}

/// Devices or ranks that share passes.
pub(super) trait Members: Executor {
    /// Each member's rows, as a share of all.
    fn shares(&self) -> Vec<f64>;

    /// The seconds of an exchange of few bytes.
    fn latency(&self) -> f64;

    /// Waits for all members, and gives the most seconds that any has taken since `start`.
    fn elapsed(&self, start: Instant) -> Result<f64>;

    /// Runs a step's pass. The parts are whole rows, and may overlap. Unless it `is_last`,
    /// an error may be held back until a later pass.
    fn run_parts(&self, pass: &Pass<'_>, parts: &[Part], is_last: bool) -> Result<()>;
}

/// How far a pass's rows reach into those of its inputs.
#[derive(Clone, Copy, Default)]
struct Reach {
    rows: usize,
    wraps: bool,
}

impl Reach {
    /// `None` unless the pass has this many rows, overwrites only its own rows, and reads only
    /// nearby.
    fn of(pass: &Pass<'_>, rows: usize) -> Option<Self> {
        let (cols, len) = (pass.op.extent.cols(), pass.op.extent.items());
        if pass.op.extent.rows() != rows || len == 0 || matches!(pass.action, Action::Reduce(_)) {
            return None;
        }
        let (mut reach, mut is_plain) = (Self::default(), true);
        let first = pass.items(0..1);
        pass.op.visit(first.clone(), &mut |operand| match operand {
            Operand::Reads(storage, footprint) if storage.all().len() == len => {
                let Some(Range { start, end }) = footprint.unclipped else {
                    return is_plain = false;
                };
                let overhang = start.unsigned_abs().max(end as usize - cols);
                reach.wraps |= footprint.items.end > end as usize;
                reach.rows = reach.rows.max(overhang.div_ceil(cols).min(rows));
            }
            Operand::Writes(_, items) => is_plain &= items == first,
            Operand::Changes(..) => is_plain = false,
            _ => {}
        });
        is_plain.then_some(reach)
    }
}

/// The passes of one step.
struct Step {
    rows: usize,
    /// How many rows each pass reaches.
    reaches: Vec<usize>,
    wraps: bool,
}

impl Step {
    fn of(plan: Plan<'_>, shaping: Resources) -> Option<Self> {
        let (rows, reaches) = (Cell::new(None), RefCell::new(Vec::new()));
        let note = |pass: &Pass<'_>| {
            let first = rows.get().unwrap_or(pass.op.extent.rows());
            rows.set(Some(first));
            reaches.borrow_mut().push(Reach::of(pass, first));
            Ok(())
        };
        plan(Runner::new(&note, shaping)).ok()?;
        let reaches: Vec<Reach> = reaches.into_inner().into_iter().collect::<Option<_>>()?;
        let step = Self {
            rows: rows.get()?,
            wraps: reaches.iter().any(|reach| reach.wraps),
            reaches: reaches.iter().map(|reach| reach.rows).collect(),
        };
        (1..step.rows).contains(&step.reach()).then_some(step)
    }

    fn reach(&self) -> usize {
        self.reaches.iter().sum()
    }

    /// A strip of rows with a margin on both sides.
    fn widen(&self, Range { start, end }: Range<usize>, margin: usize) -> Part {
        let (rows, mut part) = (self.rows, Part::new());
        if start < end && self.wraps && end - start + 2 * margin >= rows {
            part.push(0..rows);
        } else if start < end {
            part.push(start.saturating_sub(margin)..rows.min(end + margin));
            if self.wraps {
                part.push((rows + start).saturating_sub(margin)..rows);
                part.push(0..(end + margin).saturating_sub(rows));
            }
        }
        part.retain(|rows| rows.start < rows.end);
        part
    }
}

/// The depth at which the time saved on latency equals that spent on margins.
fn best_depth(latency: f64, seconds_per_row: f64, reach: usize) -> usize {
    (latency / (2.0 * seconds_per_row * reach as f64))
        .sqrt()
        .round() as usize
}

/// Runs one step on all members, with the margins that the steps after it need.
struct Margins<'a> {
    members: &'a dyn Members,
    step: &'a Step,
    shares: &'a [f64],
    steps_after: usize,
    is_last: bool,
    passes_run: AtomicUsize,
}

impl Executor for Margins<'_> {
    unsafe fn run(&self, pass: &Pass<'_>, _: Range<usize>) -> Result<()> {
        let (step, cols) = (self.step, pass.op.extent.cols());
        let later = &step.reaches[self.passes_run.fetch_add(1, Ordering::Relaxed) + 1..];
        let margin = self.steps_after * step.reach() + later.iter().sum::<usize>();
        let strips = skel_runtime::strips::cut(pass, 0..step.rows, self.shares)
            .expect("it writes its own rows");
        let parts = strips.into_iter().map(|items| {
            let rows = step.widen(items.start / cols..items.end / cols, margin);
            rows.into_iter().map(|rows| pass.items(rows)).collect()
        });
        self.members.run_parts(
            pass,
            &Vec::from_iter(parts),
            self.is_last && later.is_empty(),
        )
    }

    fn resources(&self) -> Resources {
        self.members.resources()
    }

    fn description(&self) -> String {
        self.members.description()
    }
}

/// See [`Executor::repeat`]. It gives `None` for a step that gains nothing from margins.
pub(super) fn repeat(
    members: &dyn Members,
    plan: Plan<'_>,
    steps: usize,
    advance: Advance<'_>,
) -> Option<Result<()>> {
    let step = &Step::of(plan, members.resources()).filter(|_| steps > PLAIN_STEPS)?;
    let run = || {
        advance(members, 1)?;
        members.elapsed(Instant::now())?;
        let (start, shares) = (Instant::now(), members.shares());
        advance(members, 1)?;
        let rows = |share: f64| share * step.rows as f64;
        let seconds_per_row =
            members.elapsed(start)? / rows(shares.iter().copied().fold(0.0, f64::max));
        let narrowest = rows(shares.iter().copied().fold(1.0, f64::min)) as usize;
        let best = best_depth(members.latency(), seconds_per_row, step.reach());
        let depth = DEPTH
            .get()
            .unwrap_or(best.min(narrowest / step.reach()).clamp(1, DEEPEST));
        let shares = &members.shares();
        (PLAIN_STEPS..steps).try_for_each(|done| {
            let steps_after = (depth - 1 - (done - PLAIN_STEPS) % depth).min(steps - done - 1);
            let (is_last, passes_run) = (done + 1 == steps, AtomicUsize::new(0));
            advance(
                &Margins {
                    members,
                    step,
                    shares,
                    steps_after,
                    is_last,
                    passes_run,
                },
                1,
            )
        })
    };
    Some(run())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_depth_minimises_the_time_of_a_step() {
        for (latency, per_row, reach) in [(1e-4, 1e-7, 1), (5e-3, 2e-6, 3), (2e-5, 1e-6, 2)] {
            let time =
                |depth: usize| latency / depth as f64 + 2.0 * per_row * (depth * reach) as f64;
            let best = (1..100).min_by(|&a, &b| time(a).total_cmp(&time(b)));
            assert_eq!(Some(super::best_depth(latency, per_row, reach)), best);
        }
    }
}
