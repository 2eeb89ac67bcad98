//! A scenario file as it is written, before its values are checked.

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

/// What stands where a number should. Anything is let in, so that the message can give the range.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Value {
    Whole(u64),
    Real(f64),
    Other(IgnoredAny),
}

pub type Number = Spanned<Value>;
pub type List<T> = Spanned<Vec<T>>;
pub type Vector = List<Number>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Root {
    pub sample_rate: Number,
    pub duration: Number,
    pub sound_speed: Option<Number>,
    pub seed: Option<Number>,
    pub array: Spanned<Array>,
    pub platform: Option<Spanned<Platform>>,
    pub noise: Option<Noise>,
    pub source: Option<List<Source>>,
    #[serde(default)]
    pub propagation: super::Propagation,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct Array {
    pub circle: Option<Circle>,
    pub line: Option<Line>,
    pub positions: Option<List<Vector>>,
    pub file: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of count and radius")]
pub struct Circle {
    pub count: Number,
    pub radius: Number,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of count and spacing")]
pub struct Line {
    pub count: Number,
    pub spacing: Number,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct Platform {
    pub position: Option<Vector>,
    pub velocity: Option<Vector>,
    pub heading: Option<Number>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of wind_speed and shipping")]
pub struct Noise {
    pub wind_speed: Number,
    pub shipping: Number,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct Source {
    pub position: Vector,
    pub velocity: Option<Vector>,
    pub tones: Option<List<Tone>>,
    pub band: Option<Band>,
    pub wav: Option<Wav>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of frequency and level")]
pub struct Tone {
    pub frequency: Number,
    pub level: Number,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of low, high and level")]
pub struct Band {
    pub low: Number,
    pub high: Number,
    pub level: Number,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of file and level")]
pub struct Wav {
    pub file: Spanned<String>,
    pub level: Number,
}
