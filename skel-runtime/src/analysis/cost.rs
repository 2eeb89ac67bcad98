//! The work of one call, with loops whose lengths may depend on its inputs.

use super::formula::{Formula, Probe, Substitute};

/// The length of a loop of which nothing is known.
const GUESS: f64 = 8.0;

/// A loop with more rounds than this counts as having no known bound.
const LONGEST: f64 = 4e9;

/// Beyond this many loops, lengths are guessed, as inlining can multiply loops without bound.
const MOST_LOOPS: usize = 256;

/// Numbers of operations. Each side of a branch counts half.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    /// Arithmetic in functions that have no `f64`.
    pub single: f64,
    /// Arithmetic in functions that have an `f64`.
    pub double: f64,
    pub branches: f64,
    pub reads: f64,
    pub writes: f64,
}

impl Counts {
    fn add(&mut self, other: Self, times: f64) {
        self.single += other.single * times;
        self.double += other.double * times;
        self.branches += other.branches * times;
        self.reads += other.reads * times;
        self.writes += other.writes * times;
    }
}

#[derive(Clone, Debug, Default)]
pub struct Cost {
    pub(super) once: Counts,
    /// The loops whose cost depends on a probe.
    loops: Vec<Loop>,
    /// The number of `loops`, with the loops nested in them.
    all_loops: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Loop {
    /// How likely the loop is to be reached.
    pub(super) chance: f64,
    pub(super) rounds: Option<Rounds>,
    pub(super) body: Cost,
}

/// A counter goes from `start` towards `bound`.
#[derive(Clone, Debug)]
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

    /// Whether the body runs at most once, as that of an `Option`'s `map` does.
    pub(super) fn is_single(&self) -> bool {
        self.is_exact
            && self
                .count(&|_| f64::NAN)
                .is_some_and(|rounds| rounds <= 1.0)
    }

    fn formulas(&self) -> [&Formula; 3] {
        [&self.start, &self.bound, &self.step]
    }

    fn substituted(&self, substitute: Substitute<'_>) -> Option<Self> {
        Some(Self {
            start: self.start.substituted(substitute)?,
            bound: self.bound.substituted(substitute)?,
            step: self.step.substituted(substitute)?,
            ..*self
        })
    }
}

impl Loop {
    fn add_to(&self, counts: &mut Counts, read: &dyn Fn(&Probe) -> f64) {
        let rounds = self.rounds.as_ref().and_then(|rounds| rounds.count(read));
        counts.add(
            self.body.counts(read),
            self.chance * rounds.unwrap_or(GUESS),
        );
    }
}

impl Cost {
    /// The counts, with each loop's body multiplied by its rounds. `read` gives a probe's number,
    /// or NaN.
    pub fn counts(&self, read: &dyn Fn(&Probe) -> f64) -> Counts {
        let mut counts = self.once;
        (self.loops.iter()).for_each(|each| each.add_to(&mut counts, read));
        counts
    }

    /// Adds the probes that are not yet in the list.
    pub fn list_probes(&self, probes: &mut Vec<Probe>) {
        for Loop { rounds, body, .. } in &self.loops {
            let formulas = rounds.iter().flat_map(Rounds::formulas);
            formulas.for_each(|formula| formula.list_probes(probes));
            body.list_probes(probes);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.once == Counts::default() && self.loops.is_empty()
    }

    pub(super) fn add_loop(&mut self, new: Loop) {
        let is_known = new.body.loops.is_empty()
            && (new.rounds.iter().flat_map(Rounds::formulas)).all(Formula::is_known);
        let all_loops = self.all_loops + new.body.all_loops + 1;
        if is_known || all_loops > MOST_LOOPS {
            return new.add_to(&mut self.once, &|_| f64::NAN);
        }
        self.all_loops = all_loops;
        self.loops.push(new);
    }

    /// Adds a call that is made with this chance. `substitute` gives the callee's probes.
    pub(super) fn add_call(&mut self, callee: &Self, chance: f64, substitute: Substitute<'_>) {
        self.once.add(callee.once, chance);
        for each in &callee.loops {
            let mut body = Self::default();
            body.add_call(&each.body, 1.0, substitute);
            self.add_loop(Loop {
                chance: chance * each.chance,
                rounds: (each.rounds.as_ref()).and_then(|rounds| rounds.substituted(substitute)),
                body,
            });
        }
    }
}
