//! The recordings that sources play.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::audio;
use crate::error::{Error, Result};
use crate::inputs::Inputs;

/// Of all recordings together: an hour and a half at 48 kHz.
const MOST_SAMPLES: usize = 1 << 28;

/// One channel, with a mean of zero and an RMS of one.
#[derive(Debug, PartialEq)]
pub struct Recording {
    pub sample_rate: f64,
    pub samples: Vec<f32>,
}

/// Reads each file once, however many sources play it.
#[derive(Default)]
pub struct Library {
    recordings: HashMap<PathBuf, Arc<Recording>>,
    samples: usize,
}

impl Library {
    pub fn open(&mut self, path: &Path, inputs: &mut Inputs) -> Result<Arc<Recording>> {
        if let Some(recording) = self.recordings.get(path) {
            return Ok(Arc::clone(recording));
        }
        let reader = audio::Reader::open(path, inputs)?;
        self.samples += reader.header().samples;
        if self.samples > MOST_SAMPLES {
            return Err(Error::Input(format!(
                "{}: the recordings may have {MOST_SAMPLES} samples in all, and this one brings \
                 them to {}",
                path.display(),
                self.samples
            )));
        }
        let recording = Arc::new(Recording::read(reader, path)?);
        self.recordings.insert(path.into(), Arc::clone(&recording));
        Ok(recording)
    }
}

impl Recording {
    /// Mixes the channels down to one.
    fn read(mut reader: audio::Reader, path: &Path) -> Result<Self> {
        let header = reader.header();
        let mut samples = Vec::with_capacity(header.samples);
        while let Some(block) = reader.next_block()? {
            let rows = block.chunks(header.channels);
            samples.extend(rows.map(|row| row.iter().sum::<f32>()));
        }

        let count = samples.len() as f64;
        let values = || samples.iter().map(|&x| f64::from(x));
        let mean = values().sum::<f64>() / count;
        let rms = (values().map(|x| (x - mean).powi(2)).sum::<f64>() / count).sqrt();
        if samples.iter().all(|&x| x == samples[0]) {
            return Err(Error::Input(format!(
                "{}: must hold a sound to be given a level, but the sum of its channels is silent",
                path.display()
            )));
        }
        for x in &mut samples {
            *x = ((f64::from(*x) - mean) / rms) as f32;
        }
        Ok(Self {
            sample_rate: f64::from(header.sample_rate),
            samples,
        })
    }
}
