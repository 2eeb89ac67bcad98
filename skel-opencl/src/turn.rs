//! Taking turns at a driver that is not thread-safe, although OpenCL requires it.

use std::cell::Cell;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use opencl3::platform::Platform;

static IS_NEEDED: AtomicBool = AtomicBool::new(false);
static LOCK: Mutex<()> = Mutex::new(());

thread_local! {
    static HAS_TURN: Cell<bool> = const { Cell::new(false) };
}

/// While it lives, no other thread calls into such a driver.
pub(crate) struct Turn {
    _lock: MutexGuard<'static, ()>,
}

impl Turn {
    /// Has threads take turns from now on if `platform` needs that.
    pub(crate) fn require_for(platform: &Platform) {
        if platform.name().is_ok_and(|name| name == "Oclgrind") {
            IS_NEEDED.store(true, Relaxed);
        }
    }

    /// Waits for this thread's turn, unless it has it already or needs none.
    #[must_use]
    pub(crate) fn take() -> Option<Self> {
        if !IS_NEEDED.load(Relaxed) || HAS_TURN.replace(true) {
            return None;
        }
        let _lock = LOCK.lock().unwrap_or_else(PoisonError::into_inner);
        Some(Self { _lock })
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        HAS_TURN.set(false);
    }
}
