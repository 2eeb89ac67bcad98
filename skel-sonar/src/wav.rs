//! A 32-bit float WAV file that appears whole or not at all.

use std::fs::{self, File, TryLockError};
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use hound::{SampleFormat, WavSpec, WavWriter};

use crate::error::{Error, Result};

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

/// Writes to `NAME.part`, which `finish` renames to `NAME`.
pub struct WavFile {
    writer: WavWriter<BufWriter<File>>,
    part: Part,
    path: PathBuf,
}

impl WavFile {
    pub fn create(path: &Path, channels: usize, sample_rate: u32) -> Result<Self> {
        if path.is_dir() {
            return Err(Error::file("write", path, "it is a directory"));
        }
        let part = Part::claim(path)?;
        let spec = WavSpec {
            channels: u16::try_from(channels).map_err(|e| Error::file("write", path, e))?,
            sample_rate,
            bits_per_sample: 32,
            sample_format: SampleFormat::Float,
        };
        let file = (part.file.try_clone()).map_err(|e| Error::file("write", path, e))?;
        let writer = WavWriter::new(BufWriter::with_capacity(1 << 16, file), spec)
            .map_err(|e| Error::file("write", path, e))?;
        Ok(Self {
            writer,
            part,
            path: path.to_owned(),
        })
    }

    /// Appends samples, with the channels of each side by side.
    pub fn write(&mut self, values: &[f32]) -> Result<()> {
        (values.iter())
            .try_for_each(|&value| self.writer.write_sample(value))
            .map_err(|e| Error::file("write", &self.path, e))
    }

    pub fn finish(mut self) -> Result<()> {
        let path = &self.path;
        (self.writer.finalize()).map_err(|e| Error::file("write", path, e))?;
        fs::rename(&self.part.path, path).map_err(|e| Error::file("write", path, e))?;
        self.part.renamed = true;
        Ok(())
    }
}

/// The unfinished file. Its name is fixed, so that the next run replaces what a
/// killed run leaves, and it is locked, so that two runs cannot share it.
struct Part {
    file: File,
    path: PathBuf,
    renamed: bool,
}

impl Part {
    fn claim(target: &Path) -> Result<Self> {
        let mut name = target.as_os_str().to_owned();
        name.push(".part");
        let path = PathBuf::from(name);
        let file = (File::options().write(true).create(true).truncate(false))
            .open(&path)
            .map_err(|e| Error::file("write", &path, e))?;
        // A file system that has no locks is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::file("write", target, "another run is writing it"));
        }
        file.set_len(0)
            .map_err(|e| Error::file("write", &path, e))?;
        Ok(Self {
            file,
            path,
            renamed: false,
        })
    }
}

impl Drop for Part {
    fn drop(&mut self) {
        if !self.renamed {
            // The run has already failed, with an error that matters more.
            let _ = fs::remove_file(&self.path);
        }
    }
}
