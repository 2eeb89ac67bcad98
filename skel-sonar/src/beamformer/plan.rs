//! The frames, bins and beams that suit an array and a recording.
//!
//! Frames overlap by half. A look is up to `FRAMES` of them, whose powers are averaged.

use std::ops::Range;

use super::aperture::{Aperture, Line};
use super::wavefront::Wavefront;
use crate::error::{Error, Result};
use crate::geometry::Vec3;
use crate::scenario::Scenario;

pub const FRAMES: usize = 16;

const SHORTEST_FRAME_SECONDS: f64 = 0.02;
const SHORTEST_FRAME: usize = 16;
const LONGEST_FRAME: usize = 1 << 18;
const MOST_FRAME_VALUES: usize = 1 << 22;
/// A phase shift is a delay only in a frame that is much longer than the delay.
const CROSSINGS_IN_A_FRAME: f64 = 8.0;
const FEWEST_CROSSINGS: f64 = 2.0;
/// The window spreads an offset into the bins below this one.
const LOWEST_BIN: usize = 2;
const BINS_IN_A_NARROW_BAND: f64 = 8.0;
/// With no band given, frequencies that would need more beams to a degree are left out.
const USUAL_BEAMS_A_DEGREE: f64 = 4.0;
const MOST_BEAMS_A_DEGREE: f64 = 16.0;
const MOST_CELLS: usize = 1 << 26;

/// What is to be beamformed.
pub struct Signals<'a> {
    /// Along the array's axes.
    pub array: &'a [Vec3],
    pub sound_speed: f64,
    pub sample_rate: u32,
    pub samples: usize,
}

#[derive(Clone, Debug)]
pub struct Plan {
    /// The hydrophones, from the array's centre.
    pub(super) places: Vec<Vec3>,
    /// Of phase, in bin 1.
    pub(super) turns_a_metre: f64,
    /// Of the array, as seen from above.
    pub length: f64,
    pub sample_rate: f64,
    pub samples: usize,
    /// Samples in a frame: a power of two.
    pub frame: usize,
    pub bins: Range<usize>,
    /// In hertz, if the user gave one.
    pub(super) chosen_band: Option<(f64, f64)>,
    /// Evenly spaced, clockwise from the bow.
    pub beams: usize,
    pub line: Option<Line>,
    /// Why no bearing can be found, if none can.
    pub blindness: Option<String>,
}

impl Plan {
    /// Fails only for a `band`, in hertz, that these signals do not allow.
    pub fn new(signals: &Signals, band: Option<(f64, f64)>) -> Result<Self> {
        let aperture = Aperture::new(signals.array);
        let rate = f64::from(signals.sample_rate);
        let crossing = aperture.length / signals.sound_speed;
        // The frequency up to which beams a degree apart leave no gap between their main lobes.
        let resolved = 1.0 / crossing.to_radians();

        let highest = |beams_a_degree: f64| (beams_a_degree * resolved).min(0.5 * rate);
        let (low, high) = band.unwrap_or((0.0, highest(USUAL_BEAMS_A_DEGREE)));
        if high > highest(MOST_BEAMS_A_DEGREE) {
            let limit = highest(MOST_BEAMS_A_DEGREE);
            let why = match limit < 0.5 * rate {
                true => "above which this array's beams are too narrow to scan",
                false => "half the sample rate",
            };
            return Err(bad_band(format!(
                "HIGH must be at most {} Hz, {why}, not {high}",
                limit.floor()
            )));
        }

        let frame = frame(signals, crossing, (low, high));
        let spacing = rate / frame as f64;
        let first = ((low / spacing).ceil() as usize).max(LOWEST_BIN);
        let end = ((high / spacing).floor() as usize + 1).min(frame / 2);
        let beams = 360 * ((high / resolved - 1e-9).ceil() as usize).next_power_of_two();
        if band.is_some() && first >= end {
            return Err(bad_band(format!(
                "must hold a multiple of {spacing:.2} Hz from {:.2} Hz up, as the recording \
                 resolves no finer, not {low}:{high}",
                LOWEST_BIN as f64 * spacing
            )));
        }
        if band.is_some() && (end - first) * beams > MOST_CELLS {
            let least = (first as f64 * spacing).ceil();
            return Err(bad_band(format!(
                "is too wide for a LOW of {least} Hz; use 0 or a narrower band"
            )));
        }

        Ok(Self {
            places: aperture.places.clone(),
            turns_a_metre: spacing / signals.sound_speed,
            length: aperture.length,
            sample_rate: rate,
            samples: signals.samples,
            frame,
            bins: first..end.max(first + 1),
            chosen_band: band,
            beams,
            line: aperture.as_line(signals.sound_speed / high),
            blindness: blindness(signals, &aperture, frame),
        })
    }

    pub fn for_scenario(scenario: &Scenario, band: Option<(f64, f64)>) -> Result<Self> {
        let signals = Signals {
            array: &scenario.array(),
            sound_speed: scenario.sound_speed,
            sample_rate: scenario.sample_rate,
            samples: scenario.samples,
        };
        Self::new(&signals, band)
    }

    pub fn channels(&self) -> usize {
        self.places.len()
    }

    /// The line in which some of the channels lie, if they do.
    pub(super) fn line_of(&self, channels: &[usize]) -> Option<Line> {
        if self.line.is_some() || channels.len() < 2 || channels.len() == self.channels() {
            return self.line;
        }
        let places: Vec<Vec3> = channels
            .iter()
            .map(|&channel| self.places[channel])
            .collect();
        Aperture::new(&places).as_line((self.turns_a_metre * self.bins.end as f64).recip())
    }

    /// What aligns each channel for a wavefront, in turns of phase in bin 1.
    pub(super) fn delays(&self, wavefront: Wavefront) -> impl Iterator<Item = f32> {
        (wavefront.leads(&self.places)).map(|lead| (-lead * self.turns_a_metre) as f32)
    }

    /// The lowest and highest frequency of the bins.
    pub fn band(&self) -> (f64, f64) {
        self.hertz(&self.bins)
    }

    /// The frequencies of the first and the last of `bins`.
    pub fn hertz(&self, bins: &Range<usize>) -> (f64, f64) {
        let hertz = |bin: usize| bin as f64 * self.sample_rate / self.frame as f64;
        (hertz(bins.start), hertz(bins.end - 1))
    }

    pub fn duration(&self) -> f64 {
        self.samples as f64 / self.sample_rate
    }

    pub fn bearing(&self, beam: f64) -> f64 {
        (beam * 360.0 / self.beams as f64).rem_euclid(360.0)
    }

    pub fn hop(&self) -> usize {
        self.frame / 2
    }

    pub fn looks(&self) -> usize {
        self.frames().div_ceil(FRAMES)
    }

    /// The frames are shared out evenly, so that the last look is as good as the others.
    pub fn frames_of(&self, look: usize) -> Range<usize> {
        let first = |look: usize| look * self.frames() / self.looks();
        first(look)..first(look + 1)
    }

    fn frames(&self) -> usize {
        self.samples.saturating_sub(self.frame) / self.hop() + 1
    }
}

/// `crossing` is the time that sound takes to cross the array.
fn frame(signals: &Signals, crossing: f64, (low, high): (f64, f64)) -> usize {
    let seconds = [
        SHORTEST_FRAME_SECONDS,
        CROSSINGS_IN_A_FRAME * crossing,
        BINS_IN_A_NARROW_BAND / (high - low),
        if low > 0.0 {
            LOWEST_BIN as f64 / low
        } else {
            0.0
        },
    ];
    let wanted = seconds.into_iter().fold(0.0, f64::max) * f64::from(signals.sample_rate);
    let most = LONGEST_FRAME
        .min(MOST_FRAME_VALUES / signals.array.len())
        .min(signals.samples);
    let most = 1 << most.max(SHORTEST_FRAME).ilog2();
    (wanted as usize)
        .clamp(SHORTEST_FRAME, most)
        .next_power_of_two()
}

fn blindness(signals: &Signals, aperture: &Aperture, frame: usize) -> Option<String> {
    let rate = f64::from(signals.sample_rate);
    let crossing = aperture.length / signals.sound_speed * rate;
    let needed = ((FEWEST_CROSSINGS * crossing) as usize)
        .max(SHORTEST_FRAME)
        .next_power_of_two();
    if aperture.length < 1e-6 {
        Some("a bearing needs at least two hydrophones that differ in x or y".to_owned())
    } else if signals.samples < needed {
        let samples = signals.samples;
        Some(format!(
            "a bearing needs at least {needed} samples with this array, not {samples}"
        ))
    } else if frame < needed {
        let longest = frame as f64 / FEWEST_CROSSINGS / rate * signals.sound_speed;
        Some(format!(
            "a bearing needs an array at most {longest:.0} m across at this sample rate, not {:.0} m",
            aperture.length
        ))
    } else {
        None
    }
}

fn bad_band(problem: String) -> Error {
    Error::Input(format!("--band: {problem}"))
}
