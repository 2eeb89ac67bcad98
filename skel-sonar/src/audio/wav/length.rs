//! How many samples a WAV file holds, which its header often does not say.
//!
//! A recorder writes the size last. One that is killed leaves zero or an earlier size, one that
//! writes to a pipe leaves a huge number, and one that passes 4 GiB leaves the low 32 bits. So a
//! size is believed only if nothing but metadata follows it.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use crate::audio::truncated;

const WRAP: u64 = 1 << 32;
/// Placeholders are 2 or 4 GiB, less up to this for the header or to make whole samples.
const PLACEHOLDER_SLACK: u64 = 1 << 17;
/// Chunks that writers put after the samples, and tags that players append.
const METADATA: [&[u8]; 9] = [
    b"LIST",
    b"id3 ",
    b"cue ",
    b"bext",
    b"iXML",
    b"guan",
    b"ID3",
    b"TAG",
    b"APETAGEX",
];
/// How far from the end metadata is sought, where the size does not say.
const LONGEST_METADATA: u64 = 1 << 16;

/// `bytes` run from the first sample to the end of the file, and `row` of them are one sample of
/// every channel. The header gives `size`.
pub fn samples(
    file: &mut (impl Read + Seek),
    bytes: Range<u64>,
    size: u64,
    row: u64,
    notes: &mut Vec<String>,
) -> io::Result<u64> {
    let left = bytes.end - bytes.start;
    let is_placeholder = size == 0
        || size == u64::MAX
        || [WRAP / 2, WRAP]
            .iter()
            .any(|limit| (limit - PLACEHOLDER_SLACK..=*limit).contains(&size));
    if size > left && !is_placeholder {
        return Err(truncated(size.div_ceil(row), left / row));
    }

    for whole in (size..=left).step_by(WRAP as usize) {
        let rest = bytes.start + whole..bytes.end;
        // A byte of padding may follow an odd size, though not every writer adds it.
        let padded = (rest.start + whole % 2).min(rest.end)..rest.end;
        if padded.end - padded.start >= row
            && !is_metadata(file, &padded)?
            && !is_metadata(file, &rest)?
        {
            continue;
        }
        if !whole.is_multiple_of(row) {
            return Err(truncated(whole.div_ceil(row), whole / row));
        }
        if whole > size {
            notes.push(format!(
                "its size is taken to have wrapped at 4 GiB; all {} samples are read",
                whole / row
            ));
        }
        if matches!(&peek(file, padded.start, 4)?[..], b"RIFF" | b"data") {
            notes.push("a second recording follows the first in it, and is not read".to_owned());
        }
        return Ok(whole / row);
    }

    let found = end_of_samples(file, &bytes)? - bytes.start;
    let claim = match is_placeholder {
        true => "does not give its length".to_owned(),
        false => format!("gives only {} samples", size / row),
    };
    let cut = if found % row > 1 {
        ", and the last, which is cut short, is not"
    } else {
        ""
    };
    notes.push(format!(
        "its header {claim}; all {} samples in the file are read{cut}",
        found / row
    ));
    Ok(found / row)
}

/// Before any metadata that ends the file.
fn end_of_samples(file: &mut (impl Read + Seek), bytes: &Range<u64>) -> io::Result<u64> {
    let from = bytes.end.saturating_sub(LONGEST_METADATA).max(bytes.start);
    let tail = peek(file, from, LONGEST_METADATA)?;
    for (offset, start) in (0..tail.len()).zip(from..) {
        if is_named(&tail[offset..]) && are_chunks(file, &(start..bytes.end))? {
            return Ok(start);
        }
    }
    Ok(bytes.end)
}

fn is_metadata(file: &mut (impl Read + Seek), bytes: &Range<u64>) -> io::Result<bool> {
    Ok(is_named(&peek(file, bytes.start, 8)?) || are_chunks(file, bytes)?)
}

fn is_named(bytes: &[u8]) -> bool {
    METADATA.iter().any(|name| bytes.starts_with(name))
}

/// Whether `bytes` are one or more chunks, whose names are text and whose sizes add up.
fn are_chunks(file: &mut (impl Read + Seek), bytes: &Range<u64>) -> io::Result<bool> {
    let mut next = bytes.start;
    while let [ref name @ .., a, b, c, d] = peek(file, next, 8)?[..]
        && name.len() == 4
    {
        let end = next + 8 + u64::from(u32::from_le_bytes([a, b, c, d]));
        if end > bytes.end || !name.iter().all(|letter| (b' '..=b'~').contains(letter)) {
            return Ok(next > bytes.start && is_named(name));
        }
        next = end + u64::from(a % 2);
    }
    Ok(next > bytes.start)
}

fn peek(file: &mut (impl Read + Seek), start: u64, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}
