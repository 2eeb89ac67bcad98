//! Trial runs, which fill the gaps in the history while a thread is tuning.

use skel_runtime::plan::{Plan, Readiness};
use skel_runtime::profile::Call;
use skel_runtime::storage::Saved;

use super::placer::Placer;
use crate::survey::rehearse;

/// The samples of a call may never agree.
const MOST_TRIALS: usize = 10;

impl Placer {
    /// Times the call on each candidate that lacks samples of it. Each trial is undone.
    pub(super) fn fill_gaps(&self, plan: Plan<'_>, is_step: bool) {
        let mut snapshot = None;
        let usable = self
            .candidates
            .iter()
            .enumerate()
            .filter(|each| each.1.is_as_calibrated());
        for (index, candidate) in usable {
            let _call = Call::hand_to(candidate.name);
            for trial in 0..MOST_TRIALS {
                let Some(survey) = &self.surveyor.survey(plan, is_step) else {
                    return;
                };
                self.ask(plan, survey, index);
                let Some(readiness) =
                    self.chooser()
                        .gap(&self.candidates, survey, index, trial > 0)
                else {
                    break;
                };
                let built = match readiness {
                    Readiness::Loaded => None,
                    _ => match self.prepare(plan, survey, index, readiness) {
                        None => break,
                        built => built,
                    },
                };
                let Some(snapshot) = snapshot.get_or_insert_with(|| Snapshot::take(plan)) else {
                    return;
                };
                // An earlier fault must be left for the user's program to find.
                if !self.candidates.iter().all(|candidate| candidate.drain()) {
                    return;
                }
                let Some(survey) = &self.surveyor.survey(plan, is_step) else {
                    return;
                };
                let run = || candidate.executor.execute(plan);
                let timing = candidate.measure(&self.candidates, self.clock, plan, &run);
                // SAFETY: the snapshot was taken of this plan.
                unsafe { snapshot.restore(plan) };
                let Ok(Some(timing)) = timing else {
                    // The call itself will meet any fault again.
                    _ = candidate.executor.wait();
                    break;
                };
                self.learn(index, survey, timing, 1, built);
            }
        }
    }
}

/// Copies of the items that a plan writes, in the order of writing. Some may not exist yet.
struct Snapshot(Vec<Option<Saved>>);

impl Snapshot {
    /// `None` if the items cannot be read, or there is no memory for their copies.
    fn take(plan: Plan<'_>) -> Option<Self> {
        let mut saved = Vec::new();
        let outcome = rehearse(plan, |pass| {
            pass.outputs(pass.all(), |storage, items| {
                saved.push(storage.has(&items).then(|| storage.save(items)).transpose());
            });
            Ok(())
        });
        outcome
            .and_then(|()| saved.into_iter().collect())
            .ok()
            .map(Self)
    }

    /// # Safety
    /// The snapshot was taken of `plan`.
    unsafe fn restore(&self, plan: Plan<'_>) {
        let mut saved = self.0.iter();
        _ = rehearse(plan, |pass| {
            pass.outputs(pass.all(), |storage, _| {
                if let Some(Some(saved)) = saved.next() {
                    // SAFETY: a plan visits the same outputs each time, and has them to itself.
                    unsafe { storage.restore(saved) };
                }
            });
            Ok(())
        });
    }
}
