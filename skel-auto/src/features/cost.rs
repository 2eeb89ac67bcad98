//! The work of one kernel call, with loops whose lengths may depend on captures.

use super::formula::{Formula, Probe};
use crate::work::Work;

/// The length of a loop of which nothing is known.
const GUESS: f64 = 8.0;

/// A larger bound stands for none.
const LONGEST: f64 = 4e9;

#[derive(Debug, Default)]
pub(super) struct Cost {
    pub(super) once: Work,
    pub(super) loops: Vec<Loop>,
}

#[derive(Debug)]
pub(super) struct Loop {
    /// How likely it is to be reached.
    pub(super) chance: f64,
    pub(super) rounds: Option<Rounds>,
    pub(super) body: Cost,
}

/// A counter goes from `start` towards `bound`.
#[derive(Debug)]
pub(super) struct Rounds {
    pub(super) start: Formula,
    pub(super) bound: Formula,
    pub(super) step: Formula,
    /// The rounds that are run when the counter starts at the bound.
    pub(super) least: f64,
    /// Whether the loop has no other way out.
    pub(super) is_exact: bool,
}

impl Rounds {
    fn count(&self, read: &dyn Fn(&Probe) -> f64) -> Option<f64> {
        let distance = self.bound.value(read) - self.start.value(read);
        let most = (distance / self.step.value(read)).ceil() + self.least;
        // A loop that can end early seldom gets near a generous limit.
        (most <= LONGEST).then(|| match (most.max(0.0), self.is_exact) {
            (most, true) => most,
            (most, false) => most.min(4.0 * most.sqrt()),
        })
    }
}

impl Cost {
    pub(super) fn work(&self, read: &dyn Fn(&Probe) -> f64) -> Work {
        let mut work = self.once;
        for each in &self.loops {
            let rounds = each.rounds.as_ref().and_then(|rounds| rounds.count(read));
            work.add(&each.body.work(read), each.chance * rounds.unwrap_or(GUESS));
        }
        work
    }

    pub(super) fn list_probes(&self, probes: &mut Vec<Probe>) {
        for Loop { rounds, body, .. } in &self.loops {
            let formulas = rounds
                .iter()
                .flat_map(|it| [&it.start, &it.bound, &it.step]);
            formulas.for_each(|formula| formula.list_probes(probes));
            body.list_probes(probes);
        }
    }
}
