//! The history on disk, which processes share.
//!
//! A writer reads the file, adds its own measurements, and renames a draft into its place. So a
//! reader sees the old file or the new one, and a killed writer loses only its own measurements.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{process, thread};

use skel_runtime::files;

use super::{History, format};

const VARIABLE: &str = "SKEL_HISTORY";
pub(super) const NAME: &str = "skel-history.txt";
const DRAFT: &str = "skel-history.draft-";

/// The most points of chains that a file keeps.
pub(super) const MOST_POINTS: usize = 4096;

/// No history comes near this size.
const MOST_BYTES: u64 = 16 << 20;

/// How often a writer asks for the lock, and how long it waits each time.
const PATIENCE: (u32, Duration) = (100, Duration::from_millis(5));

#[derive(Clone)]
pub struct HistoryFile {
    folder: PathBuf,
}

/// Never writes to an existing file: in a shared folder, a link to one of the user's other files
/// may have the draft's name.
pub(super) fn write_anew(draft: &Path, text: &str) -> io::Result<()> {
    _ = fs::remove_file(draft);
    File::create_new(draft)?.write_all(text.as_bytes())
}

impl HistoryFile {
    /// The user's file, unless it is switched off or there is no folder for it.
    pub fn of_user() -> Option<Self> {
        files::folder(VARIABLE, "skel").map(Self::inside)
    }

    pub(crate) fn inside(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// The bytes that there are to read.
    pub(crate) fn len(&self) -> u64 {
        fs::metadata(self.folder.join(NAME)).map_or(0, |file| file.len().min(MOST_BYTES))
    }

    /// An error if there is something in the file's place that must not be replaced.
    pub(crate) fn read(&self) -> io::Result<History> {
        let (path, mut bytes) = (self.folder.join(NAME), Vec::new());
        match fs::metadata(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(History::default()),
            // Opening a pipe would block.
            Ok(metadata) if !metadata.is_file() => return Err(io::ErrorKind::InvalidInput.into()),
            _ => File::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes)?,
        };
        format::read(&String::from_utf8_lossy(&bytes)).ok_or(io::ErrorKind::Unsupported.into())
    }

    /// Adds `history` to what the file has.
    pub(crate) fn add(&self, history: &History) -> io::Result<()> {
        files::create_private(&self.folder)?;
        let lock = self.lock()?;
        let mut all = self.read()?;
        all.merge(history);
        all.trim(MOST_POINTS);
        if lock.is_some() {
            self.remove_drafts()?;
        }
        let draft = self.folder.join(format!("{DRAFT}{}", process::id()));
        write_anew(&draft, &format::write(&all))
            .and_then(|()| fs::rename(&draft, self.folder.join(NAME)))
            .inspect_err(|_| _ = fs::remove_file(&draft))
    }

    /// `None` on a system that cannot lock a folder. There, if two processes write at once, the new
    /// measurements of one are lost.
    fn lock(&self) -> io::Result<Option<File>> {
        let Ok(folder) = File::open(&self.folder) else {
            return Ok(None);
        };
        for _ in 0..PATIENCE.0 {
            match folder.try_lock() {
                Ok(()) => return Ok(Some(folder)),
                Err(TryLockError::Error(_)) => return Ok(None),
                Err(TryLockError::WouldBlock) => thread::sleep(PATIENCE.1),
            }
        }
        Err(io::ErrorKind::WouldBlock.into())
    }

    /// Under the lock, any draft is that of a writer that was killed.
    fn remove_drafts(&self) -> io::Result<()> {
        for file in fs::read_dir(&self.folder)?.flatten() {
            if file.file_name().to_string_lossy().starts_with(DRAFT) {
                _ = fs::remove_file(file.path());
            }
        }
        Ok(())
    }
}
