//! Sources that play a WAV file. Each recording is whole cycles of sines, so that its value
//! between samples and across the loop's seam is known.

use std::f64::consts::{SQRT_2, TAU};
use std::fs;

use approx::abs_diff_eq;
use skel_sonar::scenario::Scenario;
use tempfile::NamedTempFile;

use crate::propagation::absorption;
use crate::signal::error_level;
use crate::tones::{assert_exact, emission};
use crate::wav::float_file;
use crate::{simulate, simulate_in_blocks};

/// Sines of 1 Pa RMS each.
fn sines(frequencies: &[f64], time: f64) -> f64 {
    frequencies
        .iter()
        .map(|f| SQRT_2 * (TAU * f * time + 1.0).sin())
        .sum()
}

/// The file, and a `wav` key that plays it.
fn store(bytes: &[u8], level: f64) -> (NamedTempFile, String) {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    let key = format!(
        "wav = {{ file = '{}', level = {level} }}",
        file.path().display()
    );
    (file, key)
}

/// A fiftieth of a second, in stereo, quiet and with an offset, that is played as [`sines`].
fn record(rate: u32, frequencies: &[f64]) -> (NamedTempFile, String) {
    let values = (0..rate / 50).map(|i| sines(frequencies, f64::from(i) / f64::from(rate)));
    let values: Vec<f64> = values.flat_map(|x| [0.1, 0.01 * x]).collect();
    store(
        &float_file(rate, 2, &values),
        120.0 + 10.0 * (frequencies.len() as f64).log10(),
    )
}

fn passing(sounds: &str) -> String {
    format!(
        "sample_rate = 8000\nduration = 0.06\narray.positions = [[0, 0, 0]]
        platform.velocity = [0, 10, 0]
        [[source]]
        position = [900, 0, 0]
        velocity = [-150, 0, 0]
        {sounds}"
    )
}

fn assert_heard(signal: &[f64], frequencies: &[f64]) {
    let source = ([900.0, 0.0, 0.0], [-150.0, 0.0, 0.0]);
    assert_exact(signal, 8000.0, |t| {
        let (sent, range) = emission(source, [0.0, 10.0 * t, 0.0], t, 1500.0);
        sines(frequencies, sent) / range
    });
}

/// The Doppler factor is 10/9, so that 3200 Hz is heard at 0.444 of the sample rate.
#[test]
fn a_recording_is_looped_at_its_own_rate_and_level() {
    for (rate, frequencies) in [
        (8000, [50.0, 3200.0]),
        (1000, [200.0, 450.0]),
        (11_050, [3150.0, 3200.0]),
    ] {
        let (_file, key) = record(rate, &frequencies);
        assert_heard(&simulate(&passing(&key))[0], &frequencies);
    }
}

/// 3650 Hz is under half the sample rate only until Doppler is counted.
#[test]
fn what_would_alias_is_removed() {
    for (rate, highest) in [(8000, 3950.0), (96_000, 41_000.0)] {
        let (_file, key) = record(rate, &[3000.0, 3650.0, highest]);
        assert_heard(&simulate(&passing(&key))[0], &[3000.0]);
    }
}

#[test]
fn sounds_and_sources_add_up_whatever_the_block() {
    let ((_low, low), (_high, high)) = (record(1000, &[150.0]), record(2000, &[700.0]));
    let others =
        "tones = [{ frequency = 90, level = 120 }]\nband = { low = 9, high = 300, level = 120 }";
    let second = format!("[[source]]\nposition = [0, 700, 0]\n{high}");
    // Long enough for the stored stretches to move on.
    let heard = |sounds: &str, block| {
        simulate_in_blocks(&passing(sounds).replace("0.06", "0.55"), block).remove(0)
    };
    let parts = [others, &low, &second].map(|sounds| heard(sounds, 5000));
    let sum: Vec<f64> = (0..4400)
        .map(|i| parts.iter().map(|part| part[i]).sum())
        .collect();
    assert!(error_level(&heard(&format!("{others}\n{low}\n{second}"), 1000), &sum) < -100.0);
}

#[test]
fn a_recording_is_absorbed_at_its_centroid() {
    let (_file, key) = record(48_000, &[3000.0, 11_000.0, 16_000.0]);
    let found = absorption(&key);
    assert!(abs_diff_eq!(found, 1.187, epsilon = 0.001), "{found} dB/km");
}

#[test]
fn silence_cannot_be_given_a_level() {
    let (_file, key) = store(&float_file(8000, 1, &[0.25; 9]), 120.0);
    let error = Scenario::parse("a.toml", &passing(&key))
        .unwrap_err()
        .to_string();
    assert!(error.starts_with("a.toml:8: source[1].wav.file: ") && error.ends_with("is silent"));
}
