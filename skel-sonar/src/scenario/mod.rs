//! What is to be simulated, read from a TOML file and checked.

mod array;
mod document;
mod motion;
mod propagation;
mod recording;
mod source;

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use self::document::{Document, Table};
pub use self::propagation::{Propagation, Ray};
pub use self::recording::Recording;
use crate::error::Result;
use crate::geometry::{Motion, Track, Vec3};
use crate::{text, wav};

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
        Self::parse(&path.display().to_string(), &text::read(path)?)
    }

    /// Files that `text` names are looked for beside `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let document = Document::parse(name, text)?;
        let root = document.root().table(&[
            "sample_rate",
            "duration",
            "sound_speed",
            "seed",
            "array",
            "platform",
            "noise",
            "source",
            "propagation",
        ])?;

        let sample_rate = root.get("sample_rate").whole(1000..=1_000_000)? as u32;
        let sound_speed = root
            .get("sound_speed")
            .number_or(USUAL_SOUND_SPEED, SOUND_SPEEDS)?;
        let (platform, heading) = motion::platform(&root.get("platform"), sound_speed)?;
        let array = array::read(&root.get("array"), sample_rate)?;
        let hydrophones: Vec<Vec3> = array.iter().map(|h| h.turned(heading)).collect();
        let seed = root.get("seed").optional(|seed| seed.whole(0..=u64::MAX))?;
        let mut scenario = Self {
            name: name.to_owned(),
            sample_rate,
            samples: samples(&root, sample_rate, hydrophones.len())?,
            sound_speed,
            seed: seed.unwrap_or(0),
            platform,
            heading,
            hydrophones,
            sea: sea(&root)?,
            propagation: Propagation::read(&root.get("propagation"))?,
            sources: Vec::new(),
        };
        propagation::keep_array_under_water(&root.get("platform"), &scenario)?;
        scenario.sources = source::read_all(&root.get("source"), &scenario)?;
        Ok(scenario)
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

fn samples(root: &Table, sample_rate: u32, channels: usize) -> Result<usize> {
    let value = root.get("duration");
    let rate = f64::from(sample_rate);
    let samples = (value.positive()? * rate).round();
    let most = wav::most_samples(channels) as f64;
    if samples < 1.0 {
        Err(value.expected(format_args!("at least one sample long, 1/{rate} s")))
    } else if samples > most {
        let longest = (100.0 * most / rate).floor() / 100.0;
        Err(value.expected(format_args!(
            "at most {longest} s for {channels} channels at {rate} Hz to fit a WAV file's 4 GiB"
        )))
    } else {
        Ok(samples as usize)
    }
}

fn sea(root: &Table) -> Result<Option<Sea>> {
    root.get("noise").optional(|noise| {
        let noise = noise.table(&["wind_speed", "shipping"])?;
        Ok(Sea {
            wind_speed: noise.get("wind_speed").number(0.0..=100.0)?,
            shipping: noise.get("shipping").number(0.0..=1.0)?,
        })
    })
}
