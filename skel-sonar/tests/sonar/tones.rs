//! Tones against the exact formula, with the delay found by iteration.

use std::f64::consts::{SQRT_2, TAU};

use crate::signal::error_level;
use crate::simulate;

pub type Point = [f64; 3];

/// When the sound that is at `hydrophone` at `time` was sent, and from how far.
pub fn emission(source: (Point, Point), hydrophone: Point, time: f64, c: f64) -> (f64, f64) {
    let mut range = 0.0;
    for _ in 0..200 {
        let sent = time - range / c;
        let [x, y, z] = [0, 1, 2].map(|k| source.0[k] + source.1[k] * sent - hydrophone[k]);
        let before = std::mem::replace(&mut range, (x * x + y * y + z * z).sqrt());
        if (range - before).abs() <= 1e-15 * range {
            break;
        }
    }
    (time - range / c, range)
}

pub fn tone(frequency: f64, level: f64, (sent, range): (f64, f64)) -> f64 {
    SQRT_2 * 1e-6 * 10_f64.powf(level / 20.0) * (TAU * frequency * sent).sin() / range
}

pub fn assert_exact(signal: &[f64], rate: f64, formula: impl Fn(f64) -> f64) {
    let exact: Vec<f64> = (0..signal.len())
        .map(|i| formula(i as f64 / rate))
        .collect();
    let error = error_level(signal, &exact);
    println!("{error:.1} dB");
    assert!(error < -60.0, "{error} dB");
}

#[test]
fn a_still_source_is_exact_up_to_045_of_the_rate() {
    for frequency in [3.0, 440.0, 11_025.0, 15_001.5, 19_845.0] {
        let channels = simulate(&format!(
            "sample_rate = 44100\nduration = 0.02\narray.positions = [[0, 0, 0]]
            [[source]]
            position = [300, 0, 400]
            tones = [{{ frequency = {frequency}, level = 120 }}]"
        ));
        // 120 dB is 1 Pa, and 500 m is a third of a second.
        assert_exact(&channels[0], 44_100.0, |t| {
            SQRT_2 / 500.0 * (TAU * frequency * (t - 1.0 / 3.0)).sin()
        });
    }
}

#[test]
fn closing_ends_raise_the_frequency_by_the_textbook_factor() {
    let channels = simulate(
        "sample_rate = 8000\nduration = 0.25\nsound_speed = 340
        array.positions = [[0, 0, 0]]
        platform.velocity = [20, 0, 0]
        [[source]]
        position = [300, 0, 0]
        velocity = [-40, 0, 0]
        tones = [{ frequency = 3000, level = 120 }]",
    );
    let heard = 3000.0 * (340.0 + 20.0) / (340.0 - 40.0);
    assert_exact(&channels[0], 8000.0, |t| {
        let range = 340.0 * (300.0 - 60.0 * t) / (340.0 - 40.0);
        SQRT_2 / range * (TAU * (heard * t - 3000.0)).sin()
    });
}

#[test]
fn several_sources_pass_a_turned_and_moving_array() {
    let channels = simulate(
        "sample_rate = 8000\nduration = 0.1\nsound_speed = 1480
        array.circle = { count = 19, radius = 2 }
        platform = { position = [10, -20, 50], velocity = [6, 8, -1], heading = 30 }
        [[source]]
        position = [0, -10, 45]
        velocity = [200, -30, 0]
        tones = [{ frequency = 3100, level = 130 }, { frequency = 50, level = 125 }]
        [[source]]
        position = [1, 2, 3]
        [[source]]
        position = [-80000, 60000, 2000]
        velocity = [-5, 3, 0]
        tones = [{ frequency = 1234.5, level = 205 }]",
    );
    let near = ([0.0, -10.0, 45.0], [200.0, -30.0, 0.0]);
    let far = ([-80_000.0, 60_000.0, 2000.0], [-5.0, 3.0, 0.0]);
    for (signal, index) in channels.iter().zip(0..) {
        let azimuth = (30.0 + 360.0 * f64::from(index) / 19.0).to_radians();
        let (north, east) = (2.0 * azimuth.cos(), 2.0 * azimuth.sin());
        assert_exact(signal, 8000.0, |t| {
            let at = [10.0 + north + 6.0 * t, -20.0 + east + 8.0 * t, 50.0 - t];
            tone(3100.0, 130.0, emission(near, at, t, 1480.0))
                + tone(50.0, 125.0, emission(near, at, t, 1480.0))
                + tone(1234.5, 205.0, emission(far, at, t, 1480.0))
        });
    }
}
