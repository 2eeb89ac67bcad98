//! The profile of the whole process, which the variable `SKEL_PROFILE` asks for.

use std::io::{self, Write};
use std::path::{self, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use super::log::Log;
use super::recorder::OPEN_PROFILES;
use crate::files::at_exit;

const VARIABLE: &str = "SKEL_PROFILE";

struct Process {
    path: PathBuf,
    /// `None` once the profile has been written.
    log: Mutex<Option<Log>>,
}

static PROCESS: LazyLock<Option<Process>> = LazyLock::new(|| {
    let Some(path) = std::env::var_os(VARIABLE).filter(|path| !path.is_empty()) else {
        OPEN_PROFILES.fetch_sub(1, Ordering::Relaxed);
        return None;
    };
    at_exit(write);
    Some(Process {
        // The program may change its directory before it ends.
        path: path::absolute(&path).unwrap_or(path.into()),
        log: Mutex::new(Some(Log::default())),
    })
});

impl Process {
    fn log(&self) -> MutexGuard<'_, Option<Log>> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[inline]
pub(super) fn is_on() -> bool {
    PROCESS.is_some()
}

pub(super) fn add(to: &dyn Fn(&mut Log)) {
    if let Some(process) = &*PROCESS
        && let Some(log) = &mut *process.log()
    {
        to(log);
    }
}

/// Arranges to write the profile before the drivers loaded so far shut down, as writing it needs
/// their timers.
pub fn outlast_drivers() {
    if is_on() {
        at_exit(write);
    }
}

extern "C" fn write() {
    let Some(process) = &*PROCESS else { return };
    let Some(log) = process.log().take() else {
        return;
    };
    let (report, path) = (log.finish(), process.path.display());
    let outcome = match report.save_trace(&process.path) {
        Ok(()) => format!("the trace is in {path}"),
        Err(error) => format!("could not write {path}: {error}"),
    };
    // Unlike `eprintln!`, this cannot panic.
    _ = writeln!(io::stderr(), "{report}\n{VARIABLE}: {outcome}");
}
