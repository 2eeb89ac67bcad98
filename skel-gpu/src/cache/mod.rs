//! Compiled programs on disk, which processes share with no lock.
//!
//! An entry is written under a name of its own and then renamed, so a reader sees all of
//! it or none. Whatever else goes wrong, the entry counts as missing.
//!
//! Entries are code that gets run, so the cache keeps out of a folder that is not [private].

mod entry;
mod private;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

pub(super) use entry::digest;
use skel_runtime::files;

const VARIABLE: &str = "SKEL_CACHE";

/// The most bytes that the entries take.
const LIMIT: u64 = 256 << 20;

/// The cache removes no file whose name ends otherwise.
const SUFFIX: &str = ".skel-program";

pub(super) struct Cache {
    folder: PathBuf,
    limit: u64,
}

impl Cache {
    /// The process's cache, unless it is switched off or there is no folder for it.
    pub(super) fn get() -> Option<&'static Self> {
        static CACHE: LazyLock<Option<Cache>> = LazyLock::new(|| {
            let (folder, limit) = (files::folder(VARIABLE, "skel/programs")?, LIMIT);
            Some(Cache { folder, limit })
        });
        CACHE.as_ref()
    }

    fn path(&self, key: &str) -> PathBuf {
        let name = format!("{:016x}{SUFFIX}", digest(key.as_bytes()));
        self.folder.join(name)
    }

    /// The binary that was written under exactly this key, if it is undamaged.
    pub(super) fn read(&self, key: &str) -> Option<Vec<u8>> {
        let (path, mut contents) = (self.path(key), Vec::new());
        if !private::holds_for_folder(&self.folder) || !private::holds_for_file(&path) {
            return None;
        }
        let mut file = File::open(&path).ok()?.take(self.limit);
        file.read_to_end(&mut contents).ok()?;
        let binary = entry::decode(&contents, key)?.to_vec();
        // The modification time shows which entries are in use. A read-only cache works without it.
        let file = File::options().write(true).open(path);
        _ = file.and_then(|file| file.set_modified(SystemTime::now()));
        Some(binary)
    }

    /// A driver may take long to give a binary, so it is asked only if the folder takes files.
    pub(super) fn write(
        &self,
        key: &str,
        binary: impl FnOnce() -> Option<Vec<u8>>,
    ) -> io::Result<()> {
        files::create_private(&self.folder)?;
        if !private::holds_for_folder(&self.folder) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let (draft, mut file) = self.create_draft()?;
        let contents = binary().map(|binary| entry::encode(key, &binary));
        let written = match contents {
            Some(contents) if contents.len() as u64 <= self.limit => file.write_all(&contents),
            _ => Err(io::ErrorKind::InvalidData.into()),
        };
        drop(file);
        written
            .and_then(|()| fs::rename(&draft, self.path(key)))
            .inspect_err(|_| _ = fs::remove_file(&draft))?;
        self.trim()
    }

    /// A name may be taken by a killed process that had the same id, as is usual in containers.
    fn create_draft(&self) -> io::Result<(PathBuf, File)> {
        static DRAFTS: AtomicU64 = AtomicU64::new(0);
        loop {
            let number = DRAFTS.fetch_add(1, Ordering::Relaxed);
            let name = format!("draft-{}-{number}{SUFFIX}", process::id());
            let draft = self.folder.join(name);
            match private::create_file(&draft) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                file => return Ok((draft, file?)),
            }
        }
    }

    /// Removes the entries that were used longest ago, until the rest fit. The drafts of killed
    /// processes are removed by the same rule.
    fn trim(&self) -> io::Result<()> {
        let mut files: Vec<_> = fs::read_dir(&self.folder)?
            .flatten()
            .filter(|file| file.file_name().to_string_lossy().ends_with(SUFFIX))
            .filter_map(|file| {
                let metadata = file.metadata().ok()?;
                Some((metadata.modified().ok()?, metadata.len(), file.path()))
            })
            .collect();
        files.sort_unstable();
        let mut newer = 0_u64;
        for (_, bytes, path) in files.into_iter().rev() {
            newer = newer.saturating_add(bytes);
            if newer > self.limit {
                _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}
