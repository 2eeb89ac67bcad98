//! What the beamformer gives for each stretch of time.

/// What the array hears over a short time.
pub struct Look {
    /// Of its middle.
    pub time: f64,
    /// Each beam's mean square pressure over the band, in Pa².
    pub powers: Vec<f32>,
    /// Of the sources found. A line array gives those to the right of its axis.
    pub bearings: Vec<f64>,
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
