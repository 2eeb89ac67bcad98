//! What is to be simulated, read from a TOML file and checked.

mod array;
mod document;
mod motion;
mod source;
mod text;

use std::path::Path;

use self::document::{Document, Table};
use crate::error::Result;
use crate::geometry::{Motion, Track, Vec3};
use crate::wav;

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
    /// Offsets from the platform, along the world's axes.
    pub hydrophones: Vec<Vec3>,
    pub sea: Option<Sea>,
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

impl Scenario {
    pub const BUILT_IN: &str = include_str!("built_in.toml");

    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&path.display().to_string(), &text::read(path)?)
    }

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
        refuse_propagation(&root)?;

        let sample_rate = root.get("sample_rate").whole(1000..=1_000_000)? as u32;
        let sound_speed = root
            .get("sound_speed")
            .number_or(1500.0, 100.0..=10_000.0)?;
        let (platform, heading) = motion::platform(&root.get("platform"), sound_speed)?;
        let hydrophones = array::read(&root.get("array"), heading, sample_rate)?;
        let seed = root.get("seed").optional(|seed| seed.whole(0..=u64::MAX))?;
        let mut scenario = Self {
            name: name.to_owned(),
            sample_rate,
            samples: samples(&root, sample_rate, hydrophones.len())?,
            sound_speed,
            seed: seed.unwrap_or(0),
            platform,
            hydrophones,
            sea: sea(&root)?,
            sources: Vec::new(),
        };
        scenario.sources = source::read_all(&root.get("source"), &scenario)?;
        Ok(scenario)
    }

    pub fn duration(&self) -> f64 {
        self.samples as f64 / f64::from(self.sample_rate)
    }

    pub fn track(&self, source: Motion) -> Track {
        Track::new(source, self.platform, self.sound_speed)
    }

    /// The centre and radius of a sphere that holds every hydrophone.
    pub fn array_bounds(&self) -> (Vec3, f64) {
        let sum = (self.hydrophones.iter()).fold(Vec3::default(), |sum, &h| sum + h);
        let centre = sum * (1.0 / self.hydrophones.len() as f64);
        let distances = self.hydrophones.iter().map(|&h| (h - centre).length());
        (centre, distances.fold(0.0, f64::max))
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

fn refuse_propagation(root: &Table) -> Result<()> {
    let effects = ["absorption", "surface_reflection"];
    let propagation = root.get("propagation").table_or_empty(&effects)?;
    for effect in effects.map(|key| propagation.get(key)) {
        if effect.optional(|effect| effect.boolean())? == Some(true) {
            return Err(effect.error("not supported yet; only false is allowed"));
        }
    }
    Ok(())
}
