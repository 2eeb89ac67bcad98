//! How a program uses one chain's containers, which says how many calls will share a copy.
//!
//! A chain that has been called `k` times for each new input is charged `1/k` of an upload. So a
//! loop moves to a device once the time that it has lost would have paid for the move.

use std::sync::atomic::Ordering;

use smallvec::smallvec;

use crate::candidate::Each;
use crate::survey::Survey;

/// A chain's first loop is expected to reach this multiple of its length so far. A wrong guess
/// costs one round trip, which is no more than waiting for certainty costs a long loop.
const OPTIMISM: f64 = 4.0;

/// How often something happens. Each time that it does, the past counts half as much.
#[derive(Clone, Copy)]
struct Frequency {
    events: f64,
    chances: f64,
    has_recurred: bool,
}

impl Frequency {
    /// `event` is from 0 to 1.
    fn note(&mut self, event: f64) {
        let kept = 1.0 - event / 2.0;
        self.events = self.events * kept + event;
        self.chances = self.chances * kept + 1.0;
        self.has_recurred |= event > 0.01;
    }

    fn share(&self) -> f64 {
        match self.has_recurred {
            true => self.events / self.chances,
            false => self.events / (1.0 + OPTIMISM * (self.chances - 1.0)),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Reuse {
    /// How often the inputs are new.
    fresh: Frequency,
    /// How often the program reads the outputs.
    read: Frequency,
    reads_counted: u64,
    /// How often each candidate lacks the inputs although it ran the call before. That
    /// happens when another chain takes the containers elsewhere.
    missing: Each<Frequency>,
    last_winner: Option<usize>,
}

impl Reuse {
    pub(crate) fn new(candidates: usize) -> Self {
        let once = |events| Frequency {
            events,
            chances: 1.0,
            has_recurred: false,
        };
        Self {
            fresh: once(1.0),
            read: once(1.0),
            reads_counted: 0,
            missing: smallvec![once(0.0); candidates],
            last_winner: None,
        }
    }

    /// Notes a call that is about to be placed.
    pub(crate) fn note(&mut self, survey: &Survey) {
        let reads =
            (survey.passes.last()).map_or(0, |last| last.program.reads.load(Ordering::Relaxed));
        let was_read = std::mem::replace(&mut self.reads_counted, reads) != reads;
        if let Some(winner) = self.last_winner {
            let inputs = survey.inputs.max(1.0);
            self.fresh.note(survey.fresh / inputs);
            self.read.note(u8::from(was_read).into());
            self.missing[winner].note(survey.stale[winner] / inputs);
        }
    }

    pub(crate) fn ran(&mut self, winner: usize) {
        self.last_winner = Some(winner);
    }

    /// Notes that the last call stood for this many steps.
    pub(crate) fn stepped(&mut self, steps: usize) {
        let missing = self.last_winner.map(|winner| &mut self.missing[winner]);
        for frequency in missing.into_iter().chain([&mut self.fresh]) {
            frequency.chances += (steps - 1) as f64;
        }
    }

    /// The shares of the copies to and from a candidate that fall on each of the next `steps`.
    pub(crate) fn shares(
        &self,
        survey: &Survey,
        candidate: usize,
        steps: Option<usize>,
    ) -> [f64; 2] {
        let renewed = self.fresh.share().max(self.missing[candidate].share());
        let inward = (renewed * survey.inputs / survey.stale[candidate].max(1.0)).min(1.0);
        match steps {
            // The containers of `iterate` swap after each step, so reads of them go unnoticed.
            Some(steps) => [inward, renewed].map(|share| share.min(1.0 / steps as f64)),
            None => [
                inward,
                self.read
                    .share()
                    .max(survey.returned / survey.outputs.max(1.0)),
            ],
        }
    }
}
