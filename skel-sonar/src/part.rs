//! Files that appear whole or not at all.

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::error::{Error, Result};
use crate::inputs::Inputs;

/// What Ctrl-C must clear away. Files are made and renamed only under its lock.
static UNFINISHED: Mutex<Unfinished> = Mutex::new(Unfinished {
    paths: Vec::new(),
    is_too_late: false,
});

struct Unfinished {
    paths: Vec<PathBuf>,
    /// Whether files have been published.
    is_too_late: bool,
}

fn unfinished() -> MutexGuard<'static, Unfinished> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every unfinished file and calls `end`, before which no other can be made or published.
/// Does nothing once the run has published its files.
pub fn abandon(end: impl FnOnce()) {
    let unfinished = unfinished();
    if !unfinished.is_too_late {
        for path in &unfinished.paths {
            // The next run replaces one that stays.
            let _ = fs::remove_file(path);
        }
        end();
    }
}

/// An unfinished file, `NAME.part`, which is removed unless it is published.
///
/// Its name is fixed, so that the next run replaces what a killed run leaves, and it is
/// locked, so that two runs cannot share it.
pub struct Part {
    file: File,
    path: PathBuf,
    target: PathBuf,
    published: bool,
}

const NOWHERE: &str = if cfg!(windows) { "NUL" } else { "/dev/null" };

impl Part {
    /// Makes the directory if it is missing. On a cluster, only the first rank's bytes are kept.
    pub fn claim(directory: &Path, name: &str, inputs: &Inputs) -> Result<Self> {
        if skel::Backend::current()?.rank() > 0 {
            let file = File::options().write(true).open(NOWHERE);
            return Ok(Self {
                file: file.map_err(|e| Error::file("write", NOWHERE.as_ref(), e))?,
                path: NOWHERE.into(),
                target: NOWHERE.into(),
                published: true,
            });
        }
        fs::create_dir_all(directory)
            .map_err(|e| Error::file("create the directory", directory, e))?;
        let (target, path) = (directory.join(name), directory.join(format!("{name}.part")));
        if target.is_dir() {
            return Err(Error::file("write", &target, "it is a directory"));
        }
        for output in [&target, &path] {
            if let Some(input) = inputs.find(output) {
                let cause = format!("it is the input {}; choose another --out", input.display());
                return Err(Error::file("write", output, cause));
            }
        }
        // Opening it would empty the file that it leads to, or wait on a pipe.
        if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
            return Err(Error::file(
                "write",
                &path,
                "it is not a plain file; remove it",
            ));
        }

        let mut unfinished = unfinished();
        let file = (File::options().write(true).create(true).truncate(false))
            .open(&path)
            .map_err(|e| Error::file("write", &path, e))?;
        // A file system that has no locks is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::file("write", &target, "another run is writing it"));
        }
        unfinished.paths.push(path.clone());
        drop(unfinished);

        let part = Self {
            file,
            path,
            target,
            published: false,
        };
        part.file.set_len(0).map_err(|e| part.error(e))?;
        Ok(part)
    }

    /// Writes to the file. The caller flushes it before the file is published.
    pub fn writer(&self) -> Result<BufWriter<File>> {
        let file = self.file.try_clone().map_err(|e| self.error(e))?;
        Ok(BufWriter::with_capacity(1 << 16, file))
    }

    /// A failure to write, under the name that the user knows.
    pub fn error(&self, cause: impl Display) -> Error {
        Error::file("write", &self.target, cause)
    }

    /// Gives the files their names, once all are on the disk. Some file systems say only
    /// then that it is full.
    pub fn publish(mut parts: Vec<Self>) -> Result<()> {
        parts.retain(|part| !part.published);
        for part in &parts {
            part.file.sync_all().map_err(|e| part.error(e))?;
        }
        let mut unfinished = unfinished();
        unfinished.is_too_late = true;
        for part in &mut parts {
            fs::rename(&part.path, &part.target).map_err(|e| part.error(e))?;
            unfinished.paths.retain(|path| *path != part.path);
            part.published = true;
        }
        Ok(())
    }
}

impl Drop for Part {
    fn drop(&mut self) {
        if !self.published {
            let mut unfinished = unfinished();
            unfinished.paths.retain(|path| *path != self.path);
            // The run has already failed, with an error that matters more.
            let _ = fs::remove_file(&self.path);
        }
    }
}
