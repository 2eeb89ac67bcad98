//! The `[[source]]` tables, checked against the array that hears them.

use super::document::Document;
use super::recording::Library;
use super::tables::{self, List, Number};
use super::{Band, Looped, Scenario, Source, Tone, motion, propagation};
use crate::error::Result;
use crate::geometry::Track;
use crate::inputs::Inputs;

const MOST_SOURCES: usize = 10_000;
const MOST_TONES: usize = 10_000;
const NARROWEST_BAND: f64 = 0.001;
/// Levels are given at this distance, and `1/r` has no bound inside it.
const NEAREST: f64 = 1.0;

pub fn read_all(
    document: &Document,
    list: &List<tables::Source>,
    scenario: &Scenario,
    inputs: &mut Inputs,
) -> Result<Vec<Source>> {
    let mut library = Library::default();
    let read = |table: &tables::Source| {
        let (position, velocity) = (&table.position, table.velocity.as_ref());
        let motion = motion::read(document, Some(position), velocity, scenario.sound_speed)?;
        keep_clear(&scenario.track(motion), scenario)
            .and_then(|()| propagation::keep_under_water("the source", motion, scenario))
            .map_err(|problem| document.error(position.span(), problem))?;

        let sounds = Sounds {
            document,
            nyquist: 0.5 * f64::from(scenario.sample_rate),
            doppler: (scenario.propagation.paths(motion))
                .map(|(motion, _)| scenario.track(motion))
                .flat_map(|track| {
                    (scenario.hydrophones.iter()).map(move |&h| track.highest_doppler(h))
                })
                .fold(0.0, f64::max),
        };
        let tones = table
            .tones
            .as_ref()
            .map(|list| document.list(list, 0..=MOST_TONES, "tones"));
        let tones = tones.transpose()?.unwrap_or_default();
        Ok(Source {
            motion,
            tones: tones
                .iter()
                .map(|tone| sounds.tone(tone))
                .collect::<Result<_>>()?,
            band: table
                .band
                .as_ref()
                .map(|band| sounds.band(band))
                .transpose()?,
            wav: table
                .wav
                .as_ref()
                .map(|wav| sounds.looped(wav, &mut library, inputs))
                .transpose()?,
        })
    };
    let sources = document.list(list, 0..=MOST_SOURCES, "[[source]] tables")?;
    sources.iter().map(read).collect()
}

fn keep_clear(track: &Track, scenario: &Scenario) -> std::result::Result<(), String> {
    for (&hydrophone, number) in scenario.hydrophones.iter().zip(1..) {
        let (distance, time) = track.closest_approach(hydrophone, scenario.duration());
        // A source placed at exactly the limit may be rounded to just inside it.
        if distance < NEAREST - 1e-6 {
            return Err(format!(
                "the source must stay at least {NEAREST} m from every hydrophone, but passes \
                 {distance:.3} m from hydrophone {number} at {time:.3} s"
            ));
        }
    }
    Ok(())
}

/// Checks the sounds of one source.
struct Sounds<'a> {
    document: &'a Document<'a>,
    nyquist: f64,
    /// The most that its frequencies are raised.
    doppler: f64,
}

impl Sounds<'_> {
    fn tone(&self, table: &tables::Tone) -> Result<Tone> {
        Ok(Tone {
            frequency: self.frequency(&table.frequency)?,
            pressure: self.pressure(&table.level)?,
        })
    }

    fn band(&self, table: &tables::Band) -> Result<Band> {
        let high = self.frequency(&table.high)?;
        let low = self.document.number(&table.low, 0.0..=high)?;
        if high - low < NARROWEST_BAND {
            let allowed = format_args!("at least {NARROWEST_BAND} Hz above low");
            return Err(self.document.expected(&table.high, allowed));
        }
        Ok(Band {
            low,
            high,
            pressure: self.pressure(&table.level)?,
        })
    }

    fn looped(
        &self,
        table: &tables::Wav,
        library: &mut Library,
        inputs: &mut Inputs,
    ) -> Result<Looped> {
        let pressure = self.pressure(&table.level)?;
        let recording = (library.open(&self.document.path(&table.file)?, inputs))
            .map_err(|error| self.document.error(table.file.span(), error))?;
        Ok(Looped {
            top: (0.5 * recording.sample_rate).min(self.nyquist / self.doppler),
            recording,
            pressure,
        })
    }

    /// Pascals from a level in dB re 1 µPa.
    fn pressure(&self, level: &Number) -> Result<f64> {
        Ok(1e-6 * 10_f64.powf(self.document.number(level, -100.0..=300.0)? / 20.0))
    }

    fn frequency(&self, number: &Number) -> Result<f64> {
        let Self {
            document,
            nyquist,
            doppler,
        } = self;
        let sent = document.positive(number)?;
        if sent * doppler >= *nyquist {
            let limit = (10.0 * nyquist / doppler).floor() / 10.0;
            let allowed = format_args!(
                "below {limit} Hz (half the sample rate, over a Doppler factor of {doppler:.4})"
            );
            return Err(document.expected(number, allowed));
        }
        Ok(sent)
    }
}
