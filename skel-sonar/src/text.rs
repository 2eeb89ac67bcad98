//! The user's text files: reading them as editors save them, and quoting them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result};

const MOST_MEBIBYTES: u64 = 16;
const LONGEST_QUOTE: usize = 60;

/// Bytes that are not UTF-8, such as a Latin-1 `µ` in a comment, become U+FFFD.
pub fn read(path: &Path) -> Result<String> {
    let most = MOST_MEBIBYTES << 20;
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most + 1).read_to_end(&mut bytes))
        .map_err(|e| Error::file("read", path, e))?;
    if bytes.len() as u64 > most {
        let cause = format!("a text file may be at most {MOST_MEBIBYTES} MiB");
        return Err(Error::file("read", path, cause));
    }
    Ok(match bytes.as_slice() {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => String::from_utf8_lossy(rest).into_owned(),
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units)
}

/// The user's own text, cut to fit in one line, with invisible characters spelled out.
pub fn quote(text: &str) -> String {
    let mut quoted = String::new();
    for (count, letter) in text.trim_ascii().chars().enumerate() {
        match letter {
            _ if count == LONGEST_QUOTE => return quoted + "...",
            ' ' | '\t' => quoted.push(' '),
            _ if letter.is_whitespace() || letter.is_control() => {
                quoted.extend(letter.escape_default());
            }
            _ => quoted.push(letter),
        }
    }
    quoted
}
