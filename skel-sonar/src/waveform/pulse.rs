//! The low-pass pulse that shapes a band's envelope.
//!
//! Frequencies here are in cycles a symbol. The pulse passes nothing above a
//! half, which makes the envelope stationary.

use std::array;
use std::f64::consts::{FRAC_PI_2, TAU};

use crate::spline;

/// The width of each edge, as a share of the width between the half-power points.
pub const ROLL_OFF: f64 = 0.02;
/// How many symbols the pulse reaches on each side.
pub const REACH: usize = 128;
/// Spline coefficients of the envelope for each symbol.
pub const PHASES: usize = 4;

/// Steps of the inverse Fourier integral. Its period is twice as many symbols.
const STEPS: usize = 4 * REACH;

/// Row `k` is what the symbol `k − REACH` places ahead adds to each phase.
/// Symbols of unit variance give a spline of unit variance.
pub fn taps() -> Vec<[f32; PHASES]> {
    let spectrum: Vec<(f64, f64)> = (0..STEPS)
        .map(|step| (step as f64 + 0.5) / (2 * STEPS) as f64)
        .map(|f| (f, amplitude(f) / spline::gain(f / PHASES as f64)))
        .collect();
    let scale = (1.0 + ROLL_OFF).sqrt() / STEPS as f64;
    let pulse = |time: f64| {
        let terms = spectrum.iter().map(|(f, a)| a * (TAU * f * time).cos());
        (scale * terms.sum::<f64>()) as f32
    };
    (0..=2 * REACH)
        .map(|k| k as f64 - REACH as f64)
        .map(|ahead| array::from_fn(|phase| pulse(phase as f64 / PHASES as f64 - ahead)))
        .collect()
}

/// The edge and its mirror image add up to a constant power, so a band whose
/// lower edge folds at 0 Hz is still flat.
fn amplitude(frequency: f64) -> f64 {
    let edge = ROLL_OFF / (1.0 + ROLL_OFF);
    let inside = ((0.5 - frequency) / edge).clamp(0.0, 1.0);
    (FRAC_PI_2 * (FRAC_PI_2 * inside).sin().powi(2)).sin()
}
