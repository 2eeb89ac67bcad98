//! Why a run fails. Every message is one line.

use std::fmt;
use std::path::{Path, PathBuf};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug)]
pub enum Error {
    /// A scenario or an option that cannot be simulated.
    Input(String),
    /// A file or directory that cannot be read or written.
    File {
        action: &'static str,
        path: PathBuf,
        cause: String,
    },
    Skel(skel::Error),
}

impl Error {
    pub fn file(action: &'static str, path: &Path, cause: impl fmt::Display) -> Self {
        Self::File {
            action,
            path: path.to_owned(),
            cause: cause.to_string(),
        }
    }
}

impl From<skel::Error> for Error {
    fn from(error: skel::Error) -> Self {
        Self::Skel(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(message) => f.write_str(message),
            Self::File {
                action,
                path,
                cause,
            } => write!(f, "cannot {action} {}: {cause}", path.display()),
            Self::Skel(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}
