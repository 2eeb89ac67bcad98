//! What is to be simulated, read from a TOML file and checked.

mod array;
mod document;
mod motion;
mod propagation;
mod recording;
mod source;
mod tables;

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use self::document::Document;
pub use self::propagation::{Propagation, Ray};
pub use self::recording::Recording;
use self::tables::{Noise, Number};
use crate::audio::wav;
use crate::error::Result;
use crate::geometry::{Motion, Track, Vec3};
use crate::inputs::Inputs;
use crate::text;

pub const USUAL_SOUND_SPEED: f64 = 1500.0;
pub const SOUND_SPEEDS: RangeInclusive<f64> = 100.0..=10_000.0;

/// In metres, seconds, hertz and pascals.
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    /// What messages call the scenario.
    pub name: String,
    pub sample_rate: u32,
    /// How many samples each channel has.
    pub samples: usize,
    pub sound_speed: f64,
    pub seed: u64,
    pub platform: Motion,
    /// Of the bow, in degrees clockwise from north.
    pub heading: f64,
    /// Offsets from the platform, along the world's axes.
    pub hydrophones: Vec<Vec3>,
    pub sea: Option<Sea>,
    pub propagation: Propagation,
    pub sources: Vec<Source>,
    pub inputs: Inputs,
}

/// What sets the ambient noise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sea {
    pub wind_speed: f64,
    pub shipping: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub motion: Motion,
    pub tones: Vec<Tone>,
    pub band: Option<Band>,
    pub wav: Option<Looped>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tone {
    pub frequency: f64,
    /// RMS, at 1 m.
    pub pressure: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    pub low: f64,
    pub high: f64,
    /// RMS, at 1 m.
    pub pressure: f64,
}

/// A recording that is played over and over.
#[derive(Clone, Debug, PartialEq)]
pub struct Looped {
    pub recording: Arc<Recording>,
    /// The frequency above which it holds nothing, or would be heard aliased.
    pub top: f64,
    /// RMS of the whole recording, at 1 m.
    pub pressure: f64,
}

impl Scenario {
    pub const BUILT_IN: &str = include_str!("built_in.toml");

    pub fn read(path: &Path) -> Result<Self> {
        let mut scenario = Self::parse(&path.display().to_string(), &text::read(path)?)?;
        scenario.inputs.add(path, []);
        Ok(scenario)
    }

    /// Files that `text` names are looked for beside `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let document = &Document { name, text };
        let (root, mut inputs) = (document.tables()?, Inputs::default());

        let sample_rate = document.whole(&root.sample_rate, 1000..=1_000_000)? as u32;
        let sound_speed = (root.sound_speed).map_or(Ok(USUAL_SOUND_SPEED), |speed| {
            document.number(&speed, SOUND_SPEEDS)
        })?;
        let (platform, heading) = match &root.platform {
            Some(table) => motion::platform(document, table.get_ref(), sound_speed)?,
            None => Default::default(),
        };
        let array = array::read(document, &root.array, sample_rate, &mut inputs)?;
        let mut scenario = Self {
            name: name.to_owned(),
            sample_rate,
            samples: samples(document, &root.duration, sample_rate, array.len())?,
            sound_speed,
            seed: (root.seed).map_or(Ok(0), |seed| document.whole(&seed, 0..=u64::MAX))?,
            platform,
            heading,
            hydrophones: array.iter().map(|h| h.turned(heading)).collect(),
            sea: root.noise.map(|noise| sea(document, &noise)).transpose()?,
            propagation: root.propagation,
            sources: Vec::new(),
            inputs: Inputs::default(),
        };
        let mover = root
            .platform
            .map_or(root.array.span(), |table| table.span());
        propagation::keep_array_under_water(&scenario).map_err(|e| document.error(mover, e))?;
        if let Some(list) = &root.source {
            scenario.sources = source::read_all(document, list, &scenario, &mut inputs)?;
        }
        Ok(Self { inputs, ..scenario })
    }

    pub fn duration(&self) -> f64 {
        self.samples as f64 / f64::from(self.sample_rate)
    }

    pub fn track(&self, source: Motion) -> Track {
        Track::new(source, self.platform, self.sound_speed)
    }

    /// The hydrophones along the array's own axes.
    pub fn array(&self) -> Vec<Vec3> {
        (self.hydrophones.iter().map(|h| h.turned(-self.heading))).collect()
    }

    /// Where a source's sound comes from at `time`, in degrees clockwise from the bow.
    /// That is where the source was when the sound left it.
    pub fn bearing(&self, source: &Source, centre: Vec3, time: f64) -> f64 {
        let track = self.track(source.motion);
        let now = track.start + track.drift * time - centre;
        let then = now - source.motion.velocity * track.delay(centre, time);
        (then.y.atan2(then.x).to_degrees() - self.heading).rem_euclid(360.0)
    }
}

fn samples(
    document: &Document,
    duration: &Number,
    sample_rate: u32,
    channels: usize,
) -> Result<usize> {
    let rate = f64::from(sample_rate);
    let samples = (document.positive(duration)? * rate).round();
    let most = wav::most_samples(channels) as f64;
    if samples < 1.0 {
        Err(document.expected(
            duration,
            format_args!("at least one sample long, 1/{rate} s"),
        ))
    } else if samples > most {
        let longest = (100.0 * most / rate).floor() / 100.0;
        let allowed = format_args!(
            "at most {longest} s for {channels} channels at {rate} Hz to fit a WAV file's 4 GiB"
        );
        Err(document.expected(duration, allowed))
    } else {
        Ok(samples as usize)
    }
}

fn sea(document: &Document, noise: &Noise) -> Result<Sea> {
    Ok(Sea {
        wind_speed: document.number(&noise.wind_speed, 0.0..=100.0)?,
        shipping: document.number(&noise.shipping, 0.0..=1.0)?,
    })
}
