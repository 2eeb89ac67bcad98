//! The bytes of an entry: a mark, a checksum of the rest, the key's length, the key and
//! the binary. A new layout needs only a new mark, as old entries then count as missing.

use std::hash::{DefaultHasher, Hasher};

const MARK: &[u8] = b"skel program 1\n";

/// A Rust release that hashes differently only misses the entries that other releases wrote.
pub(crate) fn digest(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}

fn header(key: &str) -> Vec<u8> {
    [&(key.len() as u64).to_le_bytes(), key.as_bytes()].concat()
}

pub(super) fn encode(key: &str, binary: &[u8]) -> Vec<u8> {
    let body = [&header(key), binary].concat();
    [MARK, &digest(&body).to_le_bytes(), &body].concat()
}

/// The whole key is compared, so two keys with one digest never share a binary.
pub(super) fn decode<'a>(contents: &'a [u8], key: &str) -> Option<&'a [u8]> {
    let (checksum, body) = contents.strip_prefix(MARK)?.split_first_chunk()?;
    let binary = body.strip_prefix(&header(key)[..])?;
    (u64::from_le_bytes(*checksum) == digest(body)).then_some(binary)
}
