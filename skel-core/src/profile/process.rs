//! The profile of the whole process, which the variable `SKEL_PROFILE` asks for.

use std::ffi::c_int;
use std::io::{self, Write};
use std::path::{self, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use super::log::{Entry, Log};

const VARIABLE: &str = "SKEL_PROFILE";

struct Process {
    path: PathBuf,
    /// `None` once it has been written.
    log: Mutex<Option<Log>>,
}

static PROCESS: LazyLock<Option<Process>> = LazyLock::new(|| {
    let path = std::env::var_os(VARIABLE).filter(|path| !path.is_empty())?;
    write_at_exit();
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

pub(super) fn push(entry: Entry) {
    if let Some(process) = &*PROCESS
        && let Some(log) = &mut *process.log()
    {
        log.push(entry);
    }
}

/// Has the profile written before the drivers that are loaded by now shut down, as it
/// needs their timers. Exit handlers run from the last registered to the first.
pub(crate) fn outlast_drivers() {
    if is_on() {
        write_at_exit();
    }
}

fn write_at_exit() {
    // SAFETY: this is the signature of C's `atexit`, which takes any such function.
    unsafe extern "C" {
        safe fn atexit(handler: extern "C" fn()) -> c_int;
    }
    atexit(write);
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
