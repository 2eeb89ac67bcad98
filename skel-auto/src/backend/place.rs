//! Placing one call: choosing a backend, explaining why, running the call and learning from it.

use std::ops::Range;
use std::sync::Arc;

use skel_runtime::plan::{Advance, Plan, Readiness};
use skel_runtime::profile::{self, Call, Choice};
use skel_runtime::{ErrorKind, Result};

use super::Auto;
use super::fallback::Fallback;
use crate::chooser::{Explanation, Request, Standing, Verdict};
use crate::history::Subject;
use crate::measure::{Timing, timed};
use crate::survey::{Survey, rehearse_for};
use crate::tune::is_tuning;
use crate::work::Work;

/// The steps of `iterate` that are timed together, before the rest are placed anew.
const TIMED_STEPS: usize = 16;

/// A first launch of up to so many seconds may be mostly the driver's compiler.
const LONGEST_FIRST_LAUNCH: f64 = 1.0;

/// Whether this call has compiled or loaded programs, and the seconds that it took to.
pub(super) type Built = Option<(Subject, f64)>;

impl Auto {
    /// Runs a call, or some of its `steps`, through `advance`. Gives the number of steps taken.
    pub(super) fn place(
        &self,
        plan: Plan<'_>,
        steps: Option<Range<usize>>,
        advance: Advance<'_>,
    ) -> Result<usize> {
        let done = steps.as_ref().map_or(0, |steps| steps.start);
        let (steps, is_sequel) = (steps.map(|steps| steps.len()), done > 0);
        let (shared, all) = (&*self.0, steps.unwrap_or(1));
        if is_tuning() {
            self.fill_gaps(plan, steps.is_some());
        }
        let Some(survey) = &shared.surveyor.survey(plan, steps.is_some()) else {
            let _call = Call::hand_to(shared.host().name);
            return advance(shared.host().executor, all).map(|()| all);
        };
        let (index, is_timed, built) = self.decide(
            plan,
            Request {
                survey,
                steps,
                is_sequel,
            },
        );
        let winner = &shared.candidates[index];
        let is_timed = (is_timed || built.is_some()) && shared.learns && winner.is_as_calibrated();
        let taken = if is_timed { all.min(TIMED_STEPS) } else { all };
        let (_call, fallback) = (
            Call::hand_to(winner.name),
            Fallback::new(winner, shared.host()),
        );
        let run = || advance(winner.device.map_or(winner.executor, |_| &fallback), taken);
        let timing = match is_timed {
            true => winner.measure(&shared.candidates, shared.clock, plan, &run),
            false => run().map(|()| None),
        };
        match timing? {
            _ if fallback.was_full() => shared.chooser().ran_out_of_memory(survey, index),
            Some(timing) => self.learn(index, survey, timing, taken, built),
            None => {}
        }
        if steps == Some(taken) {
            shared.chooser().stepped(survey, done + taken);
        }
        Ok(taken)
    }

    /// Gives the winner, whether to time it, and what was built so that it has its programs.
    fn decide(&self, plan: Plan<'_>, request: Request<'_>) -> (usize, bool, Built) {
        let (shared, explains) = (&*self.0, profile::is_on());
        if explains {
            (0..shared.candidates.len()).for_each(|index| self.ask(plan, request.survey, index));
        }
        let (mut is_new, mut built) = (true, None);
        loop {
            let mut chooser = shared.chooser();
            let verdict = chooser.choose(&shared.candidates, request, std::mem::take(&mut is_new));
            let standing = explains.then(|| chooser.standing(request.survey));
            drop(chooser);
            // After a compilation, the choice that led to it is the one to show.
            if let (
                Verdict::Prepare(winner, _) | Verdict::Run { winner, .. },
                Some(standing),
                None,
            ) = (&verdict, standing, built)
            {
                self.explain(request, *winner, standing);
            }
            match verdict {
                Verdict::Ask(index) => self.ask(plan, request.survey, index),
                Verdict::Prepare(index, readiness) => {
                    built = self
                        .prepare(plan, request.survey, index, readiness)
                        .zip(Some(index));
                }
                Verdict::Run { winner, is_timed } => {
                    let built = built.filter(|built| built.1 == winner).map(|built| built.0);
                    return (winner, is_timed, built);
                }
            }
        }
    }

    /// Finds out whether a device can run the call's programs, and how ready they are.
    pub(super) fn ask(&self, plan: Plan<'_>, survey: &Survey, index: usize) {
        let Some(device) = self.0.candidates[index].device else {
            return;
        };
        let mut answers = Vec::new();
        _ = rehearse_for(Some(device), plan, |pass| {
            answers.push(device.readiness(pass));
            Ok(())
        });
        // Where the device takes fewer passes for the work, each is as ready as the least ready.
        if answers.len() != survey.passes.len() {
            let each = answers.into_iter().collect::<Result<Vec<_>>>();
            let least = each.map(|each| each.into_iter().max().unwrap_or(Readiness::Loaded));
            answers = vec![least; survey.passes.len()];
        }
        for (pass, answer) in survey.passes.iter().zip(answers) {
            pass.program.readiness()[index].get_or_insert(answer);
        }
    }

    /// Compiles or loads the call's programs on a device. If that fails, the device is ruled out.
    pub(super) fn prepare(
        &self,
        plan: Plan<'_>,
        survey: &Survey,
        index: usize,
        readiness: Readiness,
    ) -> Built {
        let candidate = &self.0.candidates[index];
        let (outcome, seconds) = timed(self.0.clock, || candidate.prepare(plan));
        if outcome
            .as_ref()
            .is_err_and(|error| error.kind() == ErrorKind::OutOfMemory)
        {
            self.0.chooser().ran_out_of_memory(survey, index);
            return None;
        }
        for pass in &survey.passes {
            pass.program.readiness()[index] = Some(outcome.clone().map(|()| Readiness::Loaded));
        }
        let subject = match readiness {
            Readiness::Uncompiled => Subject::Compile,
            Readiness::Cached | Readiness::Loaded => Subject::Load,
        };
        outcome.ok().map(|()| (subject, seconds))
    }

    fn explanation(&self, standing: &Standing, request: Request<'_>) -> Explanation {
        let shared = &*self.0;
        let mut explanation =
            standing.explain(&shared.chooser().model, &shared.candidates, request);
        explanation.1.extend(shared.left_out.iter().cloned());
        explanation
    }

    fn explain(&self, request: Request<'_>, winner: usize, standing: Standing) {
        let (explanation, steps) = (self.explanation(&standing, request), request.steps);
        let (auto, survey, standing) = (
            self.clone(),
            request.survey.clone(),
            standing.without_forecasts(),
        );
        let call = (survey.chain, survey.items);
        let resize = move |items| {
            let survey = &survey.resized(items);
            auto.explanation(
                &standing,
                Request {
                    survey,
                    steps,
                    is_sequel: false,
                },
            )
        };
        let name = self.0.candidates[winner].name;
        profile::record_choice(&Choice::new(call, name, explanation, Arc::new(resize)));
    }

    pub(super) fn learn(
        &self,
        index: usize,
        survey: &Survey,
        timing: Timing,
        steps: usize,
        built: Built,
    ) {
        let (candidates, mut chooser) = (&self.0.candidates, self.0.chooser());
        let (work, mut run) = (survey.work(), timing.run / steps as f64);
        let (stale, is_device) = (survey.stale[index], candidates[index].device.is_some());
        let mut devices = (0..candidates.len()).filter(|&other| candidates[other].device.is_some());
        if is_device {
            if survey.slices > 0.0 {
                run =
                    (run - chooser.model.overheads(index).upload.at(survey.slices)).max(run / 10.0);
            }
            if stale > survey.slices && survey.stale_on_host == 0.0 {
                chooser.learn(
                    index,
                    Subject::Upload,
                    Work::copy(stale - survey.slices),
                    timing.transfer,
                );
            }
        } else if let Some(holder) =
            devices.find(|&device| stale > 0.0 && survey.stale[device] == 0.0)
        {
            chooser.learn(
                holder,
                Subject::Download,
                Work::copy(stale),
                timing.transfer,
            );
        }
        let mut excess = 0.0;
        if let Some((subject, seconds)) = built {
            if timing.run < LONGEST_FIRST_LAUNCH {
                let expected = chooser.model.forecast(survey.chain, &work)[index]
                    .terms
                    .total();
                excess = (timing.run - expected * steps as f64).max(0.0);
            }
            chooser.learn(
                index,
                subject,
                Work::default(),
                (seconds + excess) / work.passes,
            );
        }
        if excess == 0.0 {
            chooser.learn(index, Subject::Chain(survey.chain), work, run);
        }
        drop(chooser);
        self.note_news();
    }
}
