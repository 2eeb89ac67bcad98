//! The window of every spectrum.

use std::f64::consts::PI;

/// A Hann window, scaled so that the powers of a real signal's bins from 0 Hz to half the
/// sample rate add up to its mean square.
pub fn window(size: usize) -> Vec<f32> {
    let scale = (16.0_f64 / 3.0).sqrt() / size as f64;
    (0..size)
        .map(|i| (scale * (PI * i as f64 / size as f64).sin().powi(2)) as f32)
        .collect()
}
