//! The chunks of a WAV file, up to its samples.
//!
//! hound, which writes our files, cannot read some that recorders write: those with a
//! chunk of odd length, 24 bits in four bytes, 64-bit floats, or an RF64 header.

use std::io::{self, Read, Seek, SeekFrom};

use crate::audio::invalid;

/// In place of a size: see the `ds64` chunk, if there is one.
const UNKNOWN_SIZE: u32 = u32::MAX;
const PCM: u16 = 1;
const FLOAT: u16 = 3;
const EXTENSIBLE: u16 = 0xFFFE;

#[derive(Clone, Copy, Debug)]
pub struct Format {
    pub channels: usize,
    pub sample_rate: u32,
    pub is_float: bool,
    /// The bytes of one value.
    pub width: usize,
    /// How many of their bits count.
    pub bits: u16,
}

/// Leaves `file` at its first sample, and gives the bytes of samples that the header claims.
pub fn read(file: &mut (impl Read + Seek)) -> io::Result<(Format, u64)> {
    let riff: [u8; 12] = next(file)?;
    if !matches!(&riff[..4], b"RIFF" | b"RF64" | b"BW64") || &riff[8..] != b"WAVE" {
        return Err(invalid("not a WAV or FLAC file; convert it to one"));
    }

    let (mut format, mut long_size) = (None, None);
    loop {
        let (name, size) = (next(file)?, u32::from_le_bytes(next(file)?));
        let start = file.stream_position()?;
        match &name {
            b"fmt " => format = Some(Format::read(file, size)?),
            b"ds64" => {
                let _file_size: [u8; 8] = next(file)?;
                long_size = Some(u64::from_le_bytes(next(file)?));
            }
            b"data" => {
                let format = format.ok_or_else(|| invalid("no format precedes its samples"))?;
                let long_size = long_size.filter(|_| size == UNKNOWN_SIZE);
                return Ok((format, long_size.unwrap_or(size.into())));
            }
            _ => {}
        }
        file.seek(SeekFrom::Start(start + u64::from(size).next_multiple_of(2)))?;
    }
}

impl Format {
    fn read(file: &mut impl Read, size: u32) -> io::Result<Self> {
        let mut bytes = [0; 26];
        file.read_exact(&mut bytes[..size.min(26) as usize])
            .map_err(cut_short)?;
        let word = |at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
        let tag = if word(0) == EXTENSIBLE {
            word(24)
        } else {
            word(0)
        };
        let (channels, row_bytes, bits) = (usize::from(word(2)), usize::from(word(12)), word(14));
        let sample_rate = u32::from(word(4)) | u32::from(word(6)) << 16;

        if channels == 0 {
            return Err(invalid("it must have at least one channel, not 0"));
        }
        let width = row_bytes / channels;
        if !matches!((tag, width), (PCM, 1..=4) | (FLOAT, 4 | 8)) {
            return Err(invalid(format!(
                "it must hold PCM of 8 to 32 bits or floats of 32 or 64, not {bits}-bit samples \
                 in format {tag}"
            )));
        }
        if row_bytes % channels != 0 || usize::from(bits) > 8 * width {
            return Err(invalid(format!(
                "its header is damaged: {channels} channels of {bits} bits are not {row_bytes} bytes"
            )));
        }
        Ok(Self {
            channels,
            sample_rate,
            is_float: tag == FLOAT,
            width,
            bits: if word(0) == EXTENSIBLE {
                word(18)
            } else {
                bits
            },
        })
    }
}

fn next<const N: usize>(file: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map_err(cut_short)?;
    Ok(bytes)
}

fn cut_short(error: io::Error) -> io::Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => {
            invalid("it is truncated, and ends before its samples begin")
        }
        _ => error,
    }
}
