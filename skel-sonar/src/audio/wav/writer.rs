//! Writes 32-bit float WAV files.

use std::fs::File;
use std::io::BufWriter;

use hound::{SampleFormat, WavSpec, WavWriter};

use crate::error::Result;
use crate::part::Part;

const BYTES_PER_VALUE: usize = size_of::<f32>();
const HEADER_BYTES: usize = 68;

/// The most samples in a channel: the format counts a file's bytes in 32 bits.
pub fn most_samples(channels: usize) -> usize {
    (u32::MAX as usize - HEADER_BYTES) / (BYTES_PER_VALUE * channels)
}

/// The most channels at a rate: the format counts a second's bytes in 32 bits.
pub fn most_channels(sample_rate: u32) -> usize {
    (u32::MAX / sample_rate) as usize / BYTES_PER_VALUE
}

pub struct Writer {
    writer: WavWriter<BufWriter<File>>,
    part: Part,
}

impl Writer {
    pub fn new(part: Part, channels: usize, sample_rate: u32) -> Result<Self> {
        let spec = WavSpec {
            channels: u16::try_from(channels).map_err(|e| part.error(e))?,
            sample_rate,
            bits_per_sample: 32,
            sample_format: SampleFormat::Float,
        };
        let writer = WavWriter::new(part.writer()?, spec).map_err(|e| part.error(e))?;
        Ok(Self { writer, part })
    }

    /// Appends samples, with the channels of each side by side.
    pub fn write(&mut self, values: &[f32]) -> Result<()> {
        (values.iter())
            .try_for_each(|&value| self.writer.write_sample(value))
            .map_err(|e| self.part.error(e))
    }

    pub fn finish(self) -> Result<Part> {
        self.writer.finalize().map_err(|e| self.part.error(e))?;
        Ok(self.part)
    }
}
