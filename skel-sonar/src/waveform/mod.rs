//! The waveforms of the sources' bands and recordings, made and kept on the device.
//!
//! Only the stretch that the array is about to hear is stored. A sample depends on the
//! seed, the source and its own time, and not on the stretch that it falls in.

mod band;
mod centroid;
mod playback;
pub mod pulse;
mod stretch;

use std::ops::Range;

use skel::prelude::*;

use self::band::{Bands, Voice};
use self::centroid::centroid;
use self::playback::{Playback, Playlist};
use self::stretch::Sound;
pub use self::stretch::Stretch;
use crate::error::{Error, Result};
use crate::geometry;
use crate::scenario::Scenario;
use crate::spline::{self, PREFILTER_REACH};

/// Short blocks share a stretch of at least this many output samples.
const SHORTEST_SPAN: usize = 4096;
const MOST_SAMPLES: usize = 1 << 27;

pub struct Waveforms {
    /// For each ray in turn, its band and then its recording, if it has them.
    pub stretches: Vector<Stretch>,
    /// Spline coefficients, in pascals at 1 m. A row is a stretch.
    pub splines: Matrix<f32>,
    samples: Matrix<f32>,
    bands: Bands,
    playbacks: Vector<Playback>,
    recordings: Vector<f32>,
    taps: Vector<f32>,
    sample_rate: f64,
    span: usize,
    /// The output samples that the splines serve.
    covered: Range<usize>,
}

impl Waveforms {
    /// Makes room for blocks of up to `block` samples.
    pub fn new(scenario: &Scenario, block: usize) -> Result<Self> {
        let sample_rate = f64::from(scenario.sample_rate);
        // Successive stretches overlap by the time that sound takes to cross the array.
        let radius = geometry::bounds(&scenario.hydrophones).1;
        let crossing = 2.0 * radius / scenario.sound_speed * sample_rate;
        let span = block.max(SHORTEST_SPAN.max(crossing as usize).min(scenario.samples));

        let (stretches, voices, playlist) = sounds(scenario, span as f64 / sample_rate)?;
        let rows = stretches.len();
        let samples = stretches.iter().map(|s| s.samples).max().unwrap_or(0);
        if rows.saturating_mul(samples) > MOST_SAMPLES {
            let key = if voices.is_empty() { "wav" } else { "band" };
            return Err(Error::Input(format!(
                "{}: source.{key}: {rows} waveforms need {samples} stored samples each, and at \
                 most {MOST_SAMPLES} are allowed in all; use fewer or lower sounds, a shorter \
                 array or a smaller --block",
                scenario.name
            )));
        }
        Ok(Self {
            splines: Matrix::filled((rows, samples.saturating_sub(2 * PREFILTER_REACH)), 0.0),
            samples: Matrix::filled((rows, samples), 0.0),
            bands: Bands::new(voices, &stretches),
            stretches: Vector::from(stretches),
            playbacks: Vector::from(playlist.playbacks),
            recordings: Vector::from(playlist.recordings),
            taps: Vector::from(playlist.taps),
            sample_rate,
            span,
            covered: 0..0,
        })
    }

    /// Makes the splines that a block of output samples hears, unless they are there.
    pub fn cover(&mut self, block: Range<usize>) -> skel::Result<()> {
        let there = self.covered.start <= block.start && block.end <= self.covered.end;
        if there || self.stretches.is_empty() {
            return Ok(());
        }
        let Self {
            stretches,
            splines,
            samples,
            bands,
            playbacks,
            recordings,
            taps,
            ..
        } = self;
        let time = block.start as f64 / self.sample_rate;
        stretches.update(kernel!(|stretch: Stretch| stretch.heard_from(time)))?;
        bands.follow(stretches)?;

        let sample = kernel!(|row: usize, index: usize| {
            let (sound, first) = (stretches[row].sound, stretches[row].first_stored());
            let number = first + f64::from(index as i32);
            if index >= stretches[row].samples {
                0.0
            } else if sound.is_band {
                bands.voices[sound.index].sample(bands.envelopes.row(sound.index), first, number)
            } else {
                playbacks[sound.index].sample(recordings, taps, number)
            }
        });
        generate(samples.shape(), sample).collect_into(samples)?;

        let sharpen = kernel!(|s: Window2<f32>| {
            spline::prefilter([s[(0, -2)], s[(0, -1)], s[(0, 0)], s[(0, 1)], s[(0, 2)]])
        });
        (samples.stencil((0, PREFILTER_REACH), Edge::Valid, sharpen)).collect_into(splines)?;

        self.covered = block.start..block.start + self.span;
        Ok(())
    }
}

/// Stretches of `span` seconds, and what fills them.
fn sounds(scenario: &Scenario, span: f64) -> skel::Result<(Vec<Stretch>, Vec<Voice>, Playlist)> {
    let (mut stretches, mut voices, mut playlist) = (Vec::new(), Vec::new(), Playlist::default());
    let water = scenario.propagation;
    let mut centre_frequency = 0.0;
    for ray in scenario.rays() {
        if let Some(band) = ray.source.band {
            let voice = Voice::new(band, scenario.seed, &ray, stretches.len());
            let sound = Sound {
                index: voices.len(),
                is_band: true,
                absorption: water.absorption_at((band.low * band.high).sqrt()),
                rate: voice.rate,
            };
            stretches.push(Stretch::new(scenario, &ray, sound, span));
            voices.push(voice);
        }
        if let Some(looped) = &ray.source.wav {
            // An image follows its source, and has the same spectrum.
            if water.absorption && ray.sign > 0.0 {
                centre_frequency = centroid(looped)?;
            }
            let sound = Sound {
                index: playlist.playbacks.len(),
                is_band: false,
                absorption: water.absorption_at(centre_frequency),
                rate: playlist.add(looped, ray.sign).rate,
            };
            stretches.push(Stretch::new(scenario, &ray, sound, span));
        }
    }
    Ok((stretches, voices, playlist))
}
