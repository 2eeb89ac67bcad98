//! The files that a run has read.

use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inputs {
    paths: Vec<PathBuf>,
    /// What was assumed or passed over in reading them, for the report.
    pub notes: Vec<String>,
}

impl Inputs {
    pub fn add(&mut self, path: &Path, notes: impl IntoIterator<Item = String>) {
        self.paths.push(path.to_owned());
        let named = |note| format!("{}: {note}", path.display());
        self.notes.extend(notes.into_iter().map(named));
    }

    /// The input that `path` leads to, by whatever name or link.
    pub fn find(&self, path: &Path) -> Option<&Path> {
        // Comparing opens both, and opening a pipe would wait for a writer.
        let is_same = |input: &&Path| {
            path.is_file()
                && input.is_file()
                && same_file::is_same_file(input, path).unwrap_or(false)
        };
        self.paths.iter().map(PathBuf::as_path).find(is_same)
    }
}
