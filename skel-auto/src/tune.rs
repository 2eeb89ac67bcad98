//! Whether a thread is tuning.

use std::cell::Cell;

use skel_runtime::scoped::Scoped;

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
