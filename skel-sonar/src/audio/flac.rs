//! FLAC files. Each is decoded once beforehand, to count its samples and to find any damage.

use std::fs::File;
use std::io::{self, BufReader, Chain, Cursor, Read, Seek};

use flac_codec::decode::{FlacSampleReader, Metadata};

use super::{Decoder, Header, invalid, truncated};

/// The file up to the end of STREAMINFO's count of samples, which is its last 36 bits.
type Opening = [u8; 26];
const COUNT: u64 = (1 << 36) - 1;

type Stream = FlacSampleReader<Chain<Cursor<Opening>, BufReader<File>>>;

pub struct Flac {
    file: File,
    stream: Stream,
    samples: usize,
}

impl Flac {
    pub fn open(file: File, notes: &mut Vec<String>) -> io::Result<Self> {
        let (mut stream, promised) = start(&file)?;
        let (channels, mut samples) = (usize::from(stream.channel_count()), 0);
        let damage = loop {
            match stream.fill_buf().map(<[i32]>::len) {
                Ok(0) => break None,
                Ok(values) => {
                    samples += (values / channels) as u64;
                    stream.consume(values);
                }
                Err(error) => break Some(error),
            }
        };
        match damage {
            // What follows the last sample is a tag.
            _ if samples == promised && promised > 0 => {}
            Some(flac_codec::Error::Io(_)) | None if samples < promised => {
                return Err(truncated(promised, samples));
            }
            Some(error) => {
                return Err(invalid(format!(
                    "it is truncated or damaged after {samples} samples: {error}"
                )));
            }
            None => notes.push(format!(
                "its header gives {promised} samples; all {samples} samples in the file are read"
            )),
        }
        Ok(Self {
            stream: start(&file)?.0,
            file,
            samples: samples as usize,
        })
    }
}

/// Also gives the header's count of samples. The stream is told that the count is unknown, as it
/// would otherwise stop there.
fn start(mut file: &File) -> io::Result<(Stream, u64)> {
    let damaged = |error: &dyn std::fmt::Display| {
        invalid(format!("its header is truncated or damaged: {error}"))
    };
    let mut opening = Opening::default();
    file.rewind()?;
    file.read_exact(&mut opening).map_err(|e| damaged(&e))?;
    let last = opening.last_chunk_mut().expect("it is longer than a u64");
    let fields = u64::from_be_bytes(*last);
    *last = (fields & !COUNT).to_be_bytes();

    let bytes = Cursor::new(opening).chain(BufReader::new(file.try_clone()?));
    Ok((Stream::new(bytes).map_err(|e| damaged(&e))?, fields & COUNT))
}

impl Decoder for Flac {
    fn header(&self) -> Header {
        Header {
            channels: self.stream.channel_count().into(),
            sample_rate: self.stream.sample_rate(),
            samples: self.samples,
        }
    }

    fn has_floats(&self) -> bool {
        false
    }

    fn decode(&mut self, rows: usize, values: &mut Vec<f32>) -> io::Result<()> {
        let step = 0.5_f32.powi(self.stream.bits_per_sample() as i32 - 1);
        let mut wanted = rows * usize::from(self.stream.channel_count());
        while wanted > 0 {
            let decoded = self.stream.fill_buf().map_err(io::Error::other)?;
            let count = decoded.len().min(wanted);
            if count == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            values.extend(decoded[..count].iter().map(|&x| x as f32 * step));
            self.stream.consume(count);
            wanted -= count;
        }
        Ok(())
    }

    fn rewind(&mut self) -> io::Result<()> {
        self.stream = start(&self.file)?.0;
        Ok(())
    }
}
