//! The user's text files: reading them as editors save them, and quoting them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result};

/// Parsing takes up to a hundred times a file's size in memory.
const MOST_MEBIBYTES: u64 = 4;
const LONGEST_QUOTE: usize = 60;

/// Bytes that are not UTF-8, such as a Latin-1 `µ` in a comment, become U+FFFD.
pub fn read(path: &Path) -> Result<String> {
    let most = MOST_MEBIBYTES << 20;
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most + 1).read_to_end(&mut bytes))
        .map_err(|e| Error::file("read", path, e))?;
    if bytes.len() as u64 > most {
        let cause = format!("a scenario or array file may be at most {MOST_MEBIBYTES} MiB");
        return Err(Error::file("read", path, cause));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// The user's own text, cut to fit in one line.
pub fn quote(text: &str) -> String {
    let text = text.trim_ascii();
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => visible(&text[..end]) + "...",
        None => visible(text),
    }
}

/// Spells out line breaks and other invisible characters.
pub fn visible(text: &str) -> String {
    let mut shown = String::new();
    for letter in text.chars() {
        match letter {
            ' ' | '\t' => shown.push(' '),
            _ if letter.is_whitespace() || letter.is_control() => {
                shown.extend(letter.escape_default());
            }
            _ => shown.push(letter),
        }
    }
    shown
}
