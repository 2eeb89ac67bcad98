//! Whether a file or a folder is private: no other user but the administrator can change it,
//! or put another in its place.

pub(super) use system::{create_file, holds_for_file, holds_for_folder};

#[cfg(unix)]
mod system {
    use std::fs::{self, File, Metadata};
    use std::io;
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
    use std::path::{Path, PathBuf};

    /// Write access for the group or for all. An access list that grants any sets the group's bit.
    const SHARED: u32 = 0o022;

    /// In such a folder, as in `/tmp`, nobody can rename or remove what is another's.
    const STICKY: u32 = 0o1000;

    /// Links that lead to more links than this count as a loop.
    const DEEPEST_LINK: u32 = 8;

    // SAFETY: this is the signature of POSIX's `geteuid`, which always succeeds.
    unsafe extern "C" {
        safe fn geteuid() -> u32;
    }

    fn has_trusted_owner(metadata: &Metadata) -> bool {
        [0, geteuid()].contains(&metadata.uid())
    }

    fn is_private(metadata: &Metadata) -> bool {
        has_trusted_owner(metadata) && metadata.mode() & SHARED == 0
    }

    /// Whether nobody else can change where an absolute path leads. It goes down from the root, so
    /// no step can be swapped after it has been checked.
    fn is_fixed(path: &Path, links: u32) -> io::Result<bool> {
        let mut step = PathBuf::new();
        for component in path.components() {
            let parent = step.clone();
            step.push(component);
            let metadata = fs::symlink_metadata(&step)?;
            let is_safe = if !has_trusted_owner(&metadata) {
                false
            } else if metadata.is_symlink() {
                links < DEEPEST_LINK && is_fixed(&parent.join(fs::read_link(&step)?), links + 1)?
            } else {
                is_private(&metadata) || metadata.mode() & STICKY != 0
            };
            if !is_safe {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn holds_for_folder(folder: &Path) -> bool {
        is_fixed(folder, 0).unwrap_or(false) && fs::metadata(folder).is_ok_and(|it| is_private(&it))
    }

    /// For a file in a private folder. Another user may have left it before the folder was private.
    pub fn holds_for_file(file: &Path) -> bool {
        fs::symlink_metadata(file).is_ok_and(|it| it.is_file() && is_private(&it))
    }

    /// A new file, which is private whatever the umask.
    pub fn create_file(path: &Path) -> io::Result<File> {
        let mut options = File::options();
        options.write(true).create_new(true).mode(0o600).open(path)
    }
}

/// Windows keeps the user's own folders private, and what is made in them inherits that.
#[cfg(not(unix))]
mod system {
    use std::fs::{self, File};
    use std::path::{Path, PathBuf};
    use std::{env, io};

    pub fn holds_for_folder(folder: &Path) -> bool {
        let own = [
            env::var_os("LOCALAPPDATA").map(PathBuf::from),
            env::home_dir(),
        ];
        let is_inside = |own: PathBuf| {
            let real = (fs::canonicalize(folder), fs::canonicalize(&own));
            folder.starts_with(own) && matches!(real, (Ok(real), Ok(own)) if real.starts_with(&own))
        };
        own.into_iter().flatten().any(is_inside)
    }

    pub fn holds_for_file(file: &Path) -> bool {
        fs::symlink_metadata(file).is_ok_and(|it| it.is_file())
    }

    pub fn create_file(path: &Path) -> io::Result<File> {
        File::create_new(path)
    }
}
