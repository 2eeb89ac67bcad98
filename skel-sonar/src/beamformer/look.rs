//! What the beamformer gives for each stretch of time.

use super::aperture::Line;
use super::screen::Finding;

/// What the array hears over a short time.
#[derive(Default)]
pub struct Look {
    /// Of its middle.
    pub time: f64,
    /// Each beam's mean square pressure over the band, in Pa².
    pub powers: Vec<f32>,
    /// Of the sources found.
    pub bearings: Vec<Bearing>,
    /// Those of the look before, as it takes this one to know that they ended.
    pub transients: Vec<Transient>,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Copy, Debug)]
pub struct Bearing {
    /// From a line, the one to the right of its axis.
    pub degrees: f64,
    /// The line in which the channels that found it lie, if they do.
    pub line: Option<Line>,
}

#[derive(Clone, Copy, Debug)]
pub struct Transient {
    pub bearing: Bearing,
    /// How many degrees away the beams still hold half of it.
    pub spread: f64,
    /// In seconds.
    pub start: f64,
    pub end: f64,
    /// Of the beam that points at it, in its loudest frame.
    pub power: f64,
}

impl Bearing {
    pub fn new(degrees: f64, line: Option<Line>) -> Self {
        Self {
            degrees: line.map_or(degrees, |line| line.fold(degrees)),
            line,
        }
    }

    /// The other bearing that it may be.
    pub fn image(self) -> Option<f64> {
        self.line.map(|line| line.mirror(self.degrees))
    }
}

impl Look {
    pub(super) fn power_at(&self, bearing: f64) -> f64 {
        let beams = self.powers.len();
        f64::from(self.powers[(bearing / 360.0 * beams as f64).round() as usize % beams])
    }
}

/// dB re 1 µPa from Pa². Silence is −180 dB.
pub fn level(power: f64) -> f64 {
    10.0 * power.max(1e-30).log10() + 120.0
}
