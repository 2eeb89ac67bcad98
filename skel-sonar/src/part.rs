//! Files that appear whole or not at all.

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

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
    pub fn claim(directory: &Path, name: &str) -> Result<Self> {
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
        let file = (File::options().write(true).create(true).truncate(false))
            .open(&path)
            .map_err(|e| Error::file("write", &path, e))?;
        // A file system that has no locks is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::file("write", &target, "another run is writing it"));
        }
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
        for mut part in parts {
            fs::rename(&part.path, &part.target).map_err(|e| part.error(e))?;
            part.published = true;
        }
        Ok(())
    }
}

impl Drop for Part {
    fn drop(&mut self) {
        if !self.published {
            // The run has already failed, with an error that matters more.
            let _ = fs::remove_file(&self.path);
        }
    }
}
