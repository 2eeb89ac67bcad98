//! The `[[source]]` tables, checked against the array that hears them.

use super::document::Value;
use super::recording::Library;
use super::{Band, Looped, Scenario, Source, Tone, motion, propagation};
use crate::error::Result;
use crate::geometry::{Motion, Track};

const MOST_SOURCES: usize = 10_000;
const MOST_TONES: usize = 10_000;
const NARROWEST_BAND: f64 = 0.001;
/// Levels are given at this distance, and `1/r` has no bound inside it.
const NEAREST: f64 = 1.0;

pub fn read_all(value: &Value, scenario: &Scenario) -> Result<Vec<Source>> {
    let sources = value.optional(|list| list.list(0..=MOST_SOURCES, "[[source]] tables"))?;
    let mut library = Library::default();
    (sources.iter().flatten())
        .map(|source| read(source, scenario, &mut library))
        .collect()
}

fn read(value: &Value, scenario: &Scenario, library: &mut Library) -> Result<Source> {
    let table = value.table(&["position", "velocity", "tones", "band", "wav"])?;
    let position = table.get("position");
    let motion = Motion {
        position: motion::vector(&position)?,
        velocity: motion::velocity(&table.get("velocity"), scenario.sound_speed)?,
    };
    keep_clear(&position, &scenario.track(motion), scenario)?;
    propagation::keep_under_water(&position, "the source", motion, scenario)?;

    let nyquist = Nyquist {
        frequency: 0.5 * f64::from(scenario.sample_rate),
        doppler: (scenario.propagation.paths(motion))
            .map(|(motion, _)| scenario.track(motion))
            .flat_map(|track| (scenario.hydrophones.iter()).map(move |&h| track.highest_doppler(h)))
            .fold(0.0, f64::max),
    };
    let tones = (table.get("tones")).optional(|list| list.list(0..=MOST_TONES, "tones"))?;
    Ok(Source {
        motion,
        tones: (tones.iter().flatten())
            .map(|value| tone(value, &nyquist))
            .collect::<Result<_>>()?,
        band: table.get("band").optional(|value| band(value, &nyquist))?,
        wav: (table.get("wav")).optional(|value| looped(value, &nyquist, library))?,
    })
}

fn keep_clear(position: &Value, track: &Track, scenario: &Scenario) -> Result<()> {
    for (&hydrophone, number) in scenario.hydrophones.iter().zip(1..) {
        let (distance, time) = track.closest_approach(hydrophone, scenario.duration());
        // A source placed at exactly the limit may be rounded to just inside it.
        if distance < NEAREST - 1e-6 {
            return Err(position.error(format_args!(
                "the source must stay at least {NEAREST} m from every hydrophone, but passes \
                 {distance:.3} m from hydrophone {number} at {time:.3} s"
            )));
        }
    }
    Ok(())
}

fn tone(value: &Value, nyquist: &Nyquist) -> Result<Tone> {
    let table = value.table(&["frequency", "level"])?;
    Ok(Tone {
        frequency: nyquist.frequency_below(&table.get("frequency"))?,
        pressure: pressure(&table.get("level"))?,
    })
}

fn band(value: &Value, nyquist: &Nyquist) -> Result<Band> {
    let table = value.table(&["low", "high", "level"])?;
    let high = nyquist.frequency_below(&table.get("high"))?;
    let low = table.get("low").number(0.0..=high)?;
    if high - low < NARROWEST_BAND {
        let allowed = format_args!("at least {NARROWEST_BAND} Hz above low");
        return Err(table.get("high").expected(allowed));
    }
    Ok(Band {
        low,
        high,
        pressure: pressure(&table.get("level"))?,
    })
}

fn looped(value: &Value, nyquist: &Nyquist, library: &mut Library) -> Result<Looped> {
    let table = value.table(&["file", "level"])?;
    let pressure = pressure(&table.get("level"))?;
    let file = table.get("file");
    let recording = (library.open(&file.path()?)).map_err(|error| file.error(error))?;
    Ok(Looped {
        top: (0.5 * recording.sample_rate).min(nyquist.frequency / nyquist.doppler),
        recording,
        pressure,
    })
}

/// Pascals from a level in dB re 1 µPa.
fn pressure(level: &Value) -> Result<f64> {
    Ok(1e-6 * 10_f64.powf(level.number(-100.0..=300.0)? / 20.0))
}

/// Half the sample rate, and the most that a source's frequencies are raised.
struct Nyquist {
    frequency: f64,
    doppler: f64,
}

impl Nyquist {
    fn frequency_below(&self, value: &Value) -> Result<f64> {
        let Self { frequency, doppler } = self;
        let sent = value.positive()?;
        if sent * doppler >= *frequency {
            let limit = (10.0 * frequency / doppler).floor() / 10.0;
            return Err(value.expected(format_args!(
                "below {limit} Hz (half the sample rate, over a Doppler factor of {doppler:.4})"
            )));
        }
        Ok(sent)
    }
}
