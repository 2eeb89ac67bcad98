//! The chunks of a WAV file, up to its samples.
//!
//! hound, which writes our files, cannot read some that recorders write: those with a
//! chunk of odd length, 24 bits in four bytes, 64-bit floats, or an RF64 header.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::RangeInclusive;

const SAMPLE_RATES: RangeInclusive<u32> = 100..=10_000_000;
/// In place of a size: see the `ds64` chunk if there is one, else read to the end.
const UNKNOWN_SIZE: u32 = u32::MAX;
const PCM: u16 = 1;
const FLOAT: u16 = 3;
const EXTENSIBLE: u16 = 0xFFFE;

#[derive(Clone, Copy, Debug)]
pub struct Header {
    pub channels: usize,
    pub sample_rate: u32,
    /// In each channel.
    pub samples: usize,
    pub(super) is_float: bool,
    /// The bytes of one value. Fewer valid bits fill them from the top.
    pub(super) width: usize,
}

impl Header {
    /// Leaves `file`, which has `length` bytes, at its first sample.
    pub(super) fn read(file: &mut (impl Read + Seek), length: u64) -> io::Result<Self> {
        let riff: [u8; 12] = next(file)?;
        if !matches!(&riff[..4], b"RIFF" | b"RF64" | b"BW64") || &riff[8..] != b"WAVE" {
            return Err(invalid("not a WAV file; convert it to one"));
        }

        let (mut format, mut long_size) = (None, None);
        loop {
            let (name, size) = (next(file)?, u32::from_le_bytes(next(file)?));
            let start = file.stream_position()?;
            match &name {
                b"fmt " => format = Some(Self::from_format(file, size)?),
                b"ds64" => {
                    let _file_size: [u8; 8] = next(file)?;
                    long_size = Some(u64::from_le_bytes(next(file)?));
                }
                b"data" => {
                    let format = format.ok_or_else(|| invalid("no format precedes its samples"))?;
                    let left = length.saturating_sub(start);
                    return format.with_data(
                        match size {
                            UNKNOWN_SIZE => long_size.unwrap_or(left),
                            _ => u64::from(size),
                        },
                        left,
                    );
                }
                _ => {}
            }
            file.seek(SeekFrom::Start(start + u64::from(size).next_multiple_of(2)))?;
        }
    }

    fn from_format(file: &mut impl Read, size: u32) -> io::Result<Self> {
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
        if !SAMPLE_RATES.contains(&sample_rate) {
            let (least, most) = SAMPLE_RATES.into_inner();
            return Err(invalid(format!(
                "its sample rate must be from {least} to {most} Hz, not {sample_rate}"
            )));
        }
        Ok(Self {
            channels,
            sample_rate,
            samples: 0,
            is_float: tag == FLOAT,
            width,
        })
    }

    fn with_data(self, promised: u64, left: u64) -> io::Result<Self> {
        let row_bytes = (self.channels * self.width) as u64;
        let samples = promised.div_ceil(row_bytes);
        if promised > left || !promised.is_multiple_of(row_bytes) {
            return Err(invalid(format!(
                "it is truncated: it must have the {samples} samples that its header gives, \
                 not {}",
                left.min(promised) / row_bytes
            )));
        }
        if samples == 0 {
            return Err(invalid(
                "it must have at least one sample, but its header gives none",
            ));
        }
        Ok(Self {
            samples: samples as usize,
            ..self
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

fn invalid(problem: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, problem.into())
}
