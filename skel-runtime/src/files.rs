//! The folders in which skel keeps things between runs, and writing them as the process ends.

use std::ffi::c_int;
use std::fs::DirBuilder;
use std::path::{self, Path, PathBuf};
use std::{env, io};

/// The folder that `variable` names, or else `default` among the user's caches. `None` if the
/// variable says `off`, or there is no such place.
pub fn folder(variable: &str, default: &str) -> Option<PathBuf> {
    match env::var_os(variable).filter(|value| !value.is_empty()) {
        Some(value) if value.eq_ignore_ascii_case("off") => None,
        Some(folder) => path::absolute(folder).ok(),
        None => Some(user_caches()?.join(default)),
    }
}

fn user_caches() -> Option<PathBuf> {
    let named = |name| env::var_os(name).map(PathBuf::from);
    let folder = if cfg!(windows) {
        named("LOCALAPPDATA")
    } else if cfg!(target_os = "macos") {
        env::home_dir().map(|home| home.join("Library/Caches"))
    } else {
        let named = named("XDG_CACHE_HOME").filter(|folder| folder.is_absolute());
        named.or_else(|| Some(env::home_dir()?.join(".cache")))
    };
    folder.filter(|folder| folder.is_absolute())
}

/// Makes a folder and any missing ancestors, for this user alone.
pub fn create_private(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Has `handler` run when the process exits. Handlers run from the last registered to the first.
pub fn at_exit(handler: extern "C" fn()) {
    // SAFETY: this is the signature of C's `atexit`, which takes any such function.
    unsafe extern "C" {
        safe fn atexit(handler: extern "C" fn()) -> c_int;
    }
    atexit(handler);
}
