//! The surface's reflection and absorption, against textbook results.

use std::f64::consts::TAU;

use approx::abs_diff_eq;

use crate::signal::{decibels, error_level, power};
use crate::simulate;
use crate::tones::{assert_exact, emission, tone};

/// Far away, the level is that of free water times `2 |sin(k z₁ z₂ / r)|`.
#[test]
fn a_shallow_source_gives_lloyds_mirror_pattern() {
    let depths: Vec<f64> = (0..13).map(|step| 12.5 * f64::from(step)).collect();
    let positions: Vec<[f64; 3]> = depths.iter().map(|&z| [0.0, 0.0, z]).collect();
    let channels = simulate(&format!(
        "sample_rate = 8000\nduration = 0.02\narray.positions = {positions:?}
        propagation.surface_reflection = true
        [[source]]
        position = [4000, 0, 20]
        tones = [{{ frequency = 1500, level = 120 }}]"
    ));
    // The wavelength is 1 m, so there are nulls at 0 and 100 m, and peaks at 50 and 150.
    for (signal, depth) in channels.iter().zip(depths) {
        let pattern = 2.0 * (TAU * 20.0 * depth / 4000.0).sin().abs();
        let found = 4000.0 * power(signal).sqrt();
        assert!(
            abs_diff_eq!(found, pattern, epsilon = 0.01),
            "{found} at {depth} m"
        );
    }
}

#[test]
fn the_image_of_a_diving_source_rises() {
    let channels = simulate(
        "sample_rate = 8000\nduration = 0.1\narray.positions = [[0, 0, 0]]
        platform = { position = [0, 0, 30], velocity = [5, 0, -9] }
        propagation.surface_reflection = true
        [[source]]
        position = [40, 10, 12]
        velocity = [-20, 0, 60]
        tones = [{ frequency = 3000, level = 130 }]",
    );
    assert_exact(&channels[0], 8000.0, |t| {
        let from = |side: f64| {
            let source = ([40.0, 10.0, 12.0 * side], [-20.0, 0.0, 60.0 * side]);
            tone(
                3000.0,
                130.0,
                emission(source, [5.0 * t, 0.0, 30.0 - 9.0 * t], t, 1500.0),
            )
        };
        from(1.0) - from(-1.0)
    });
}

/// Straight below a source 75 m down, the echo has come 150 m farther: 0.1 s later.
#[test]
fn a_band_is_echoed_and_not_made_anew() {
    let heard = |reflects: bool| {
        simulate(&format!(
            "sample_rate = 4000\nduration = 0.2\narray.positions = [[0, 0, 125]]
            propagation.surface_reflection = {reflects}
            [[source]]
            position = [0, 0, 75]
            band = {{ low = 100, high = 1000, level = 150 }}"
        ))
        .remove(0)
    };
    let direct = heard(false);
    let both: Vec<f64> = (400..800)
        .map(|i| direct[i] - direct[i - 400] * 50.0 / 200.0)
        .collect();
    assert!(error_level(&heard(true)[400..], &both) < -100.0);
}

/// What absorption takes from `sound` over 10 km, in dB/km.
pub fn absorption(sound: &str) -> f64 {
    let heard = |absorbs: bool| {
        let channels = simulate(&format!(
            "sample_rate = 48000\nduration = 0.005\narray.positions = [[0, 0, 0]]
            propagation.absorption = {absorbs}
            [[source]]
            position = [6000, 8000, 0]
            {sound}"
        ));
        power(&channels[0])
    };
    decibels(heard(false) / heard(true)) / 10.0
}

#[test]
fn absorption_has_thorps_values() {
    for (sound, per_km) in [
        ("tones = [{ frequency = 10000, level = 180 }]", 1.187),
        // 0.055 + 44/4101 + 0.000275 + 0.003
        ("tones = [{ frequency = 1000, level = 180 }]", 0.069),
        ("band = { low = 5000, high = 20000, level = 180 }", 1.187),
    ] {
        let found = absorption(sound);
        assert!(
            abs_diff_eq!(found, per_km, epsilon = 0.0005),
            "{found} dB/km of {sound}"
        );
    }
}
