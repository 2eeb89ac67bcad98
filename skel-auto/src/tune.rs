//! Whether a thread is tuning, and undoing its trials.

use std::cell::Cell;

use skel_core::container::Saved;
use skel_core::plan::Plan;
use skel_core::scoped::Scoped;

use crate::survey::rehearse;

thread_local! {
    static IS_TUNING: Cell<bool> = const { Cell::new(false) };
}

pub(crate) fn is_tuning() -> bool {
    IS_TUNING.get()
}

/// Runs `work`. Meanwhile this thread's calls on `auto` first fill the gaps in its history.
pub fn while_tuning<R>(work: impl FnOnce() -> R) -> R {
    let _tuning = Scoped::set(&IS_TUNING, true);
    work()
}

/// The items that a plan writes, in the order in which it does. Some may not exist yet.
pub(crate) struct Snapshot(Vec<Option<Saved>>);

impl Snapshot {
    /// `None` if the items cannot be read, or there is no room for them.
    pub(crate) fn take(plan: Plan<'_>) -> Option<Self> {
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

    /// Takes the same plan.
    pub(crate) fn restore(&self, plan: Plan<'_>) {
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
