//! Placing one call: choosing a backend, explaining why, running the call and learning from it.

use std::ops::Range;
use std::sync::Arc;

use skel_runtime::plan::{Advance, Plan, Readiness};
use skel_runtime::profile::{self, Call, Choice};
use skel_runtime::{ErrorKind, Result};

use super::fallback::Fallback;
use super::placer::Placer;
use crate::chooser::{Explanation, Request, Standing, Verdict};
use crate::history::Subject;
use crate::measure::{Timing, timed};
use crate::outlook::{Outlook, Prospect, Stage};
use crate::survey::{Survey, rehearse_for};
use crate::tune::is_tuning;
use crate::work::Work;

/// The steps of `iterate` that are timed together, before the rest are placed anew.
const TIMED_STEPS: usize = 16;

/// A first launch of up to so many seconds may be mostly the driver's compiler.
const LONGEST_FIRST_LAUNCH: f64 = 1.0;

/// Whether this call has compiled or loaded programs, and the seconds that it took to.
pub(super) type Built = Option<(Subject, f64)>;

pub(super) enum Placed {
    Took(usize),
    /// Nothing has run, as the work now repays this later stage.
    Repays(Stage),
}

struct Decision {
    winner: usize,
    is_timed: bool,
    /// What was built so that the winner has its programs.
    built: Built,
    prospect: Prospect,
}

impl Placer {
    /// Runs a call, or some of its `steps`, through `advance`.
    pub(super) fn place(
        &self,
        plan: Plan<'_>,
        steps: Option<Range<usize>>,
        advance: Advance<'_>,
        outlook: &Outlook,
    ) -> Result<Placed> {
        let done = steps.as_ref().map_or(0, |steps| steps.start);
        let (steps, is_sequel) = (steps.map(|steps| steps.len()), done > 0);
        let (all, is_starting) = (steps.unwrap_or(1), self.stage() < Stage::All);
        if is_tuning() {
            self.fill_gaps(plan, steps.is_some());
        }
        let Some(survey) = &self.surveyor.survey(plan, steps.is_some()) else {
            let _call = Call::hand_to(self.host().name);
            return advance(self.host().executor, all).map(|()| Placed::Took(all));
        };
        let Decision {
            winner: index,
            is_timed,
            built,
            prospect,
        } = self.decide(
            plan,
            Request {
                survey,
                steps,
                is_sequel,
            },
        );
        if is_starting && let Some(stage) = outlook.repays(prospect, all, self.opening) {
            return Ok(Placed::Repays(stage));
        }
        let winner = &self.candidates[index];
        self.note_winner(winner);
        let is_timed = (is_timed || built.is_some()) && self.learns && winner.is_as_calibrated();
        let taken = if is_timed { all.min(TIMED_STEPS) } else { all };
        let (_call, fallback) = (
            Call::hand_to(winner.name),
            Fallback::new(winner, self.host()),
        );
        let run = || advance(winner.device.map_or(winner.executor, |_| &fallback), taken);
        let timing = match is_timed {
            true => winner.measure(&self.candidates, self.clock, plan, &run),
            false => run().map(|()| None),
        }?;
        if is_starting {
            let predicted = prospect.seconds * taken as f64;
            outlook.note(prospect, timing.as_ref().map_or(predicted, |it| it.run));
        }
        match timing {
            _ if fallback.was_full() => self.chooser().ran_out_of_memory(survey, index),
            Some(timing) => self.learn(index, survey, timing, taken, built),
            None => {}
        }
        if steps == Some(taken) {
            self.chooser().stepped(survey, done + taken);
        }
        Ok(Placed::Took(taken))
    }

    fn decide(&self, plan: Plan<'_>, request: Request<'_>) -> Decision {
        let explains = profile::is_on();
        if explains {
            (0..self.candidates.len()).for_each(|index| self.ask(plan, request.survey, index));
        }
        let (mut is_new, mut built) = (true, None);
        loop {
            let mut chooser = self.chooser();
            let verdict = chooser.choose(&self.candidates, request, std::mem::take(&mut is_new));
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
                Verdict::Run {
                    winner,
                    is_timed,
                    prospect,
                } => {
                    let built = built.filter(|built| built.1 == winner).map(|built| built.0);
                    return Decision {
                        winner,
                        is_timed,
                        built,
                        prospect,
                    };
                }
            }
        }
    }

    /// Finds out whether a device can run the call's programs, and how ready they are.
    pub(super) fn ask(&self, plan: Plan<'_>, survey: &Survey, index: usize) {
        let Some(device) = self.candidates[index].device else {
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
        let candidate = &self.candidates[index];
        let (outcome, seconds) = timed(self.clock, || candidate.prepare(plan));
        if outcome
            .as_ref()
            .is_err_and(|error| error.kind() == ErrorKind::OutOfMemory)
        {
            self.chooser().ran_out_of_memory(survey, index);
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
        let mut explanation = standing.explain(&self.chooser().model, &self.candidates, request);
        explanation.1.extend(self.left_out.iter().cloned());
        explanation
    }

    fn explain(&self, request: Request<'_>, winner: usize, standing: Standing) {
        let (explanation, steps) = (self.explanation(&standing, request), request.steps);
        let (placer, survey, standing) = (
            self.clone(),
            request.survey.clone(),
            standing.without_forecasts(),
        );
        let call = (survey.chain, survey.items);
        let resize = move |items| {
            let survey = &survey.resized(items);
            placer.explanation(
                &standing,
                Request {
                    survey,
                    steps,
                    is_sequel: false,
                },
            )
        };
        let name = self.candidates[winner].name;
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
        let (candidates, mut chooser) = (&self.candidates, self.chooser());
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
                (seconds + excess) / survey.programs(),
            );
        }
        if excess == 0.0 {
            chooser.learn(index, Subject::Chain(survey.chain), work, run);
        }
        drop(chooser);
        self.note_news();
    }
}
