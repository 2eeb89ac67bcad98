//! Starting the process's `auto` backend, and saving its history when the process ends.

use std::sync::OnceLock;
use std::{panic, thread};

use skel_auto::{Auto, HistoryFile, Settings};

use super::{Backend, registry};
use crate::Result;

pub(super) const NAME: &str = "auto";

static STARTED: OnceLock<Result<(Backend, Auto)>> = OnceLock::new();

pub(crate) fn start() -> Result<(Backend, Auto)> {
    // A thread of its own keeps a calibration out of the caller's profile and rayon pool.
    let aside = || match thread::Builder::new().spawn(open) {
        Ok(thread) => thread
            .join()
            .unwrap_or_else(|payload| panic::resume_unwind(payload)),
        Err(_) => open(),
    };
    STARTED.get_or_init(aside).clone()
}

fn open() -> Result<(Backend, Auto)> {
    let backends =
        Vec::from_iter(registry::all().map(|started| (started.name, &*started.executor)));
    let settings = Settings {
        file: HistoryFile::of_user(),
        ..Settings::default()
    };
    let auto = Auto::new(&backends, settings)?;
    skel_runtime::files::at_exit(save);
    Ok((Backend::from_executor(NAME, auto.clone()), auto))
}

extern "C" fn save() {
    if let Some(Ok((_, auto))) = STARTED.get() {
        auto.save();
    }
}
