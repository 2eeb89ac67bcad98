//! The process's `auto` backend, and saving its history when the process ends.

use std::sync::OnceLock;

use skel_auto::{Auto, HistoryFile, Named, Open, Settings};

use super::{Backend, registry};

pub(super) const NAME: &str = "auto";

static MADE: OnceLock<(Backend, Auto)> = OnceLock::new();

/// It opens and measures nothing, as `auto` does that once the work could repay it.
pub(crate) fn get() -> &'static (Backend, Auto) {
    MADE.get_or_init(|| {
        let settings = Settings {
            file: HistoryFile::of_user(),
            starts_aside: true,
            ..Settings::default()
        };
        let has_devices = cfg!(any(feature = "opencl", feature = "cuda"));
        let open = has_devices.then(|| Box::new(|| backends(true)) as Open);
        let auto = Auto::new(backends(false), open, settings);
        skel_runtime::files::at_exit(save);
        (Backend::from_executor(NAME, auto.clone()), auto)
    })
}

fn backends(are_devices: bool) -> Vec<Named> {
    let all = registry::all_where(|family| family.has_devices == are_devices);
    all.map(|it| (it.name, &*it.executor)).collect()
}

extern "C" fn save() {
    if let Some((_, auto)) = MADE.get() {
        auto.save();
    }
}
