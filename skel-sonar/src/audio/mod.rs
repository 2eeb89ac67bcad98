//! The samples of a WAV or FLAC file, as floats. PCM's full scale is 1.

mod flac;
pub mod wav;

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::inputs::Inputs;

const SAMPLE_RATES: RangeInclusive<u32> = 100..=10_000_000;
const BLOCK_VALUES: usize = 1 << 16;
/// Squares of larger values could overflow.
const LARGEST: f32 = 1e15;

#[derive(Clone, Copy, Debug)]
pub struct Header {
    pub channels: usize,
    pub sample_rate: u32,
    /// In each channel.
    pub samples: usize,
}

/// What a format provides.
pub(crate) trait Decoder {
    fn header(&self) -> Header;

    /// Whether a value may be too large, or no number.
    fn has_floats(&self) -> bool;

    /// Appends the next `rows` samples of every channel.
    fn decode(&mut self, rows: usize, values: &mut Vec<f32>) -> io::Result<()>;

    fn rewind(&mut self) -> io::Result<()>;
}

pub struct Reader {
    decoder: Box<dyn Decoder>,
    path: PathBuf,
    /// The channels that are given out, counted from 0, unless all are.
    picked: Option<Vec<usize>>,
    /// The samples of each channel that have been read.
    done: usize,
    decoded: Vec<f32>,
    values: Vec<f32>,
}

impl Reader {
    pub fn open(path: &Path, inputs: &mut Inputs) -> Result<Self> {
        let mut notes = Vec::new();
        let decoder = decoder(path, &mut notes).map_err(|e| Error::file("read", path, e))?;
        inputs.add(path, notes);
        Ok(Self {
            decoder,
            path: path.to_owned(),
            picked: None,
            done: 0,
            decoded: Vec::new(),
            values: Vec::new(),
        })
    }

    pub fn header(&self) -> Header {
        self.decoder.header()
    }

    /// From now on, gives only these channels, in this order.
    pub fn pick(&mut self, channels: Vec<usize>) {
        self.picked = Some(channels);
    }

    /// Finds a bad value now, and not when most of the work is done. Reading then starts again.
    pub fn check(&mut self) -> Result<()> {
        while self.decoder.has_floats() && self.next_block()?.is_some() {}
        self.done = 0;
        (self.decoder.rewind()).map_err(|e| Error::file("read", &self.path, e))
    }

    /// The next samples, with the channels of each side by side.
    pub fn next_block(&mut self) -> Result<Option<&[f32]>> {
        let Header {
            channels, samples, ..
        } = self.header();
        let rows = BLOCK_VALUES.div_ceil(channels).min(samples - self.done);
        if rows == 0 {
            return Ok(None);
        }
        self.decoded.clear();
        (self.decoder.decode(rows, &mut self.decoded))
            .map_err(|e| Error::file("read", &self.path, e))?;
        let values = match &self.picked {
            None => &self.decoded,
            Some(picked) => {
                let rows = self.decoded.chunks(channels);
                self.values.clear();
                self.values
                    .extend(rows.flat_map(|row| picked.iter().map(|&channel| row[channel])));
                &self.values
            }
        };

        if let Some(index) = values.iter().position(|x| x.is_nan() || x.abs() > LARGEST) {
            let width = values.len() / rows;
            let column = index % width;
            return Err(Error::Input(format!(
                "{}: sample {} of channel {}: must be a number within ±{LARGEST:e}, not {:e}",
                self.path.display(),
                self.done + index / width + 1,
                self.picked.as_ref().map_or(column, |picked| picked[column]) + 1,
                values[index]
            )));
        }
        self.done += rows;
        Ok(Some(values))
    }
}

fn decoder(path: &Path, notes: &mut Vec<String>) -> io::Result<Box<dyn Decoder>> {
    if !fs::metadata(path)?.is_file() {
        return Err(invalid(
            "a recording must be a file, not a pipe or a directory",
        ));
    }
    let (mut file, mut magic) = (File::open(path)?, Vec::new());
    (&mut file).take(4).read_to_end(&mut magic)?;
    file.rewind()?;
    let decoder: Box<dyn Decoder> = match &magic[..] {
        b"fLaC" => Box::new(flac::Flac::open(file, notes)?),
        _ => Box::new(wav::Wav::open(file, notes)?),
    };

    let Header {
        sample_rate,
        samples,
        ..
    } = decoder.header();
    if !SAMPLE_RATES.contains(&sample_rate) {
        let (least, most) = SAMPLE_RATES.into_inner();
        return Err(invalid(format!(
            "its sample rate must be from {least} to {most} Hz, not {sample_rate}"
        )));
    }
    if samples == 0 {
        return Err(invalid("it must have at least one sample, but has none"));
    }
    Ok(decoder)
}

pub(crate) fn invalid(problem: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, problem.into())
}

pub(crate) fn truncated(promised: u64, found: u64) -> io::Error {
    invalid(format!(
        "it is truncated: it must have the {promised} samples that its header gives, not {found}"
    ))
}
