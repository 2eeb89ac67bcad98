//! The samples of a WAV file.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

use super::header::{self, Format};
use super::length;
use crate::audio::{Decoder, Header};

/// Values examined at a time, in finding where 24 bits lie in four bytes.
const BLOCK_VALUES: usize = 1 << 14;

pub struct Wav {
    file: BufReader<File>,
    format: Format,
    samples: usize,
    /// Where the samples begin.
    start: u64,
    /// Whether values of four bytes have their 24 bits at the low end.
    is_low: bool,
    bytes: Vec<u8>,
}

impl Wav {
    pub fn open(file: File, notes: &mut Vec<String>) -> io::Result<Self> {
        let (end, mut file) = (file.metadata()?.len(), BufReader::new(file));
        let (format, size) = header::read(&mut file)?;
        let (start, row) = (file.stream_position()?, format.channels * format.width);
        let mut wav = Self {
            samples: length::samples(&mut file, start..end, size, row as u64, notes)? as usize,
            file,
            format,
            start,
            is_low: false,
            bytes: Vec::new(),
        };
        wav.is_low = !format.is_float && format.width == 4 && wav.lies_low()?;
        if wav.is_low {
            notes
                .push("its values are taken to be 24 bits at the low end of four bytes".to_owned());
        }
        wav.rewind()?;
        Ok(wav)
    }

    /// The format fills a value from the top, but ALSA's `S24_LE` leaves the top byte zero or
    /// copies the sign into it. No header tells the two apart, so the values must.
    fn lies_low(&mut self) -> io::Result<bool> {
        let (mut uses_low_byte, mut extends_sign) = (false, false);
        // As 24 bits with no sign above them.
        let (mut small_negatives, mut large) = (0_u64, 0_u64);
        self.rewind()?;
        let values = self.samples * self.format.channels;
        for first in (0..values).step_by(BLOCK_VALUES) {
            self.fill(BLOCK_VALUES.min(values - first))?;
            for &[low, _, high, top] in self.bytes.as_chunks().0 {
                match (top, high) {
                    (0, 0..0x40) => {}
                    (0, 0x40..0xC0) => large += 1,
                    (0, _) => small_negatives += 1,
                    (0xFF, 0x80..) => extends_sign = true,
                    _ => return Ok(false),
                }
                uses_low_byte |= low != 0;
            }
        }
        let drops_sign = !extends_sign && small_negatives > large;
        Ok(drops_sign || self.format.bits == 24 && uses_low_byte)
    }

    fn fill(&mut self, values: usize) -> io::Result<()> {
        self.bytes.resize(values * self.format.width, 0);
        self.file.read_exact(&mut self.bytes)
    }
}

impl Decoder for Wav {
    fn header(&self) -> Header {
        Header {
            channels: self.format.channels,
            sample_rate: self.format.sample_rate,
            samples: self.samples,
        }
    }

    fn has_floats(&self) -> bool {
        self.format.is_float
    }

    fn decode(&mut self, rows: usize, values: &mut Vec<f32>) -> io::Result<()> {
        self.fill(rows * self.format.channels)?;
        let bytes = &self.bytes;
        match (self.format.is_float, self.format.width) {
            (true, 4) => convert(bytes, values, f32::from_le_bytes),
            (true, _) => convert(bytes, values, |bytes| f64::from_le_bytes(bytes) as f32),
            // Only 8-bit PCM is unsigned.
            (false, 1) => convert(bytes, values, |[a]| pcm([0, 0, 0, a ^ 0x80])),
            (false, 2) => convert(bytes, values, |[a, b]| pcm([0, 0, a, b])),
            (false, 3) => convert(bytes, values, |[a, b, c]| pcm([0, a, b, c])),
            _ if self.is_low => convert(bytes, values, |[a, b, c, _]| pcm([0, a, b, c])),
            _ => convert(bytes, values, pcm),
        }
        Ok(())
    }

    fn rewind(&mut self) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(self.start)).map(drop)
    }
}

fn convert<const N: usize>(bytes: &[u8], values: &mut Vec<f32>, value: impl Fn([u8; N]) -> f32) {
    values.extend(bytes.as_chunks().0.iter().copied().map(value));
}

fn pcm(bytes: [u8; 4]) -> f32 {
    i32::from_le_bytes(bytes) as f32 / 2_147_483_648.0
}
