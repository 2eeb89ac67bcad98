//! The samples of a WAV file, as floats. PCM's full scale is 1.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::Header;
use crate::error::{Error, Result};

const BLOCK_VALUES: usize = 1 << 16;
/// Squares of larger values could overflow.
const LARGEST: f32 = 1e15;

pub struct Reader {
    file: BufReader<File>,
    path: PathBuf,
    header: Header,
    /// Where the samples begin.
    start: u64,
    /// The samples of each channel that have been read.
    done: usize,
    bytes: Vec<u8>,
    values: Vec<f32>,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self> {
        let open = || -> io::Result<_> {
            let mut file = BufReader::new(File::open(path)?);
            let length = file.get_ref().metadata()?.len();
            Ok(Self {
                header: Header::read(&mut file, length)?,
                start: file.stream_position()?,
                file,
                path: path.to_owned(),
                done: 0,
                bytes: Vec::new(),
                values: Vec::new(),
            })
        };
        open().map_err(|e| Error::file("read", path, e))
    }

    pub fn header(&self) -> Header {
        self.header
    }

    /// Finds a bad value now, and not when most of the work is done. Reading then starts again.
    pub fn check(&mut self) -> Result<()> {
        while self.header.is_float && self.next_block()?.is_some() {}
        self.done = 0;
        let rewound = self.file.seek(SeekFrom::Start(self.start));
        rewound.map_err(|e| Error::file("read", &self.path, e))?;
        Ok(())
    }

    /// The next samples, with the channels of each side by side.
    pub fn next_block(&mut self) -> Result<Option<&[f32]>> {
        let Header {
            channels,
            samples,
            is_float,
            width,
            ..
        } = self.header;
        let rows = BLOCK_VALUES.div_ceil(channels).min(samples - self.done);
        if rows == 0 {
            return Ok(None);
        }
        self.bytes.resize(rows * channels * width, 0);
        (self.file.read_exact(&mut self.bytes)).map_err(|e| Error::file("read", &self.path, e))?;

        let (bytes, values) = (&self.bytes, &mut self.values);
        match (is_float, width) {
            (true, 4) => decode(bytes, values, f32::from_le_bytes),
            (true, _) => decode(bytes, values, |bytes| f64::from_le_bytes(bytes) as f32),
            // Only 8-bit PCM is unsigned.
            (false, 1) => decode(bytes, values, |[a]| pcm([0, 0, 0, a ^ 0x80])),
            (false, 2) => decode(bytes, values, |[a, b]| pcm([0, 0, a, b])),
            (false, 3) => decode(bytes, values, |[a, b, c]| pcm([0, a, b, c])),
            (false, _) => decode(bytes, values, pcm),
        }

        if let Some(index) = values.iter().position(|x| x.is_nan() || x.abs() > LARGEST) {
            return Err(Error::Input(format!(
                "{}: sample {} of channel {}: must be a number within ±{LARGEST:e}, not {:e}",
                self.path.display(),
                self.done + index / channels + 1,
                index % channels + 1,
                values[index]
            )));
        }
        self.done += rows;
        Ok(Some(values))
    }
}

fn decode<const N: usize>(bytes: &[u8], values: &mut Vec<f32>, value: impl Fn([u8; N]) -> f32) {
    values.clear();
    values.extend(bytes.as_chunks().0.iter().copied().map(value));
}

fn pcm(bytes: [u8; 4]) -> f32 {
    i32::from_le_bytes(bytes) as f32 / 2_147_483_648.0
}
