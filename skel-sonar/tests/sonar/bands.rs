//! The statistics of bands, and their passage through the water.

use std::f64::consts::PI;

use approx::{abs_diff_eq, assert_abs_diff_eq};
use realfft::num_complex::Complex64;
use skel_sonar::waveform::pulse::{self, PHASES, ROLL_OFF};

use crate::signal::{
    Spectrum, correlation, decibels, error_level, largest_autocorrelation, mean, power,
};
use crate::simulate;
use crate::tones::emission;

/// A band of 1 Pa at 1 m, heard from 1 m.
fn band(rate: u32, duration: f64, low: f64, high: f64) -> String {
    format!(
        "sample_rate = {rate}\nduration = {duration}\narray.positions = [[0, 0, 0]]
        [[source]]
        position = [1, 0, 0]
        band = {{ low = {low}, high = {high}, level = 120 }}"
    )
}

/// Holds `parts` equal parts of the band to the density of 1 Pa spread evenly.
fn assert_flat(spectrum: &Spectrum, low: f64, high: f64, parts: u32) {
    let width = (high - low) / f64::from(parts);
    for start in (0..parts).map(|part| low + f64::from(part) * width) {
        let error = decibels(spectrum.density(start, start + width) * (high - low));
        println!("{start} Hz: {error:.2} dB");
        assert!(
            abs_diff_eq!(error, 0.0, epsilon = 0.5),
            "{error} dB from {start} Hz"
        );
    }
}

#[test]
fn a_wide_band_is_flat_gaussian_and_never_repeats() {
    let channels = simulate(&band(8000, 6.0, 500.0, 3600.0));
    let signal = &channels[0];
    assert_abs_diff_eq!(decibels(power(signal)), 0.0, epsilon = 0.1);

    let spectrum = Spectrum::of(&channels, 8000.0, 1024);
    assert_flat(&spectrum, 500.0, 3600.0, 6);
    for (low, high) in [(0.0, 400.0), (3700.0, 4000.0)] {
        let leak = decibels(spectrum.density(low, high) * 3100.0);
        println!("leak {leak:.1} dB");
        assert!(leak < -50.0, "{leak} dB from {low} Hz");
    }

    let moment = |n| mean(signal.iter().map(|x| x.powi(n)));
    assert!(moment(1).abs() < 0.01 && moment(3).abs() < 0.05);
    assert_abs_diff_eq!(moment(4) / moment(2).powi(2), 3.0, epsilon = 0.1);
    let beyond_two_sigma = mean(signal.iter().map(|x| f64::from(x.abs() > 2.0)));
    assert_abs_diff_eq!(beyond_two_sigma, 0.0455, epsilon = 0.005);

    assert!(largest_autocorrelation(signal, 100..40_000) < 0.06);
}

/// A measured spectrum is too coarse to show ripple, or the last hertz of a band.
#[test]
fn the_pulse_is_flat_to_the_edges_and_where_an_edge_folds() {
    let taps = pulse::taps();
    let phases = PHASES as f64;
    let density = |frequency: f64| {
        let mut sum = Complex64::ZERO;
        for (row, k) in taps.iter().zip(0..) {
            for (&tap, phase) in row.iter().zip(0..) {
                let time = f64::from(phase) / phases - f64::from(k);
                sum += Complex64::from_polar(tap.into(), 2.0 * PI * frequency * time);
            }
        }
        let x = PI * frequency / phases;
        (sum / phases).norm_sqr() * (x.sin() / x).powi(8)
    };

    let half_power = 0.5 / (1.0 + ROLL_OFF);
    for share in (1..=200).map(|i| f64::from(i) / 200.0) {
        let inside = density(share * half_power * (1.0 - ROLL_OFF));
        let offset = share * half_power * ROLL_OFF;
        let folded = density(half_power - offset) + density(half_power + offset);
        for density in [inside, folded] {
            assert!(
                abs_diff_eq!(decibels(density * 2.0 * half_power), 0.0, epsilon = 0.1),
                "{share}"
            );
        }
    }
}

#[test]
fn a_band_that_starts_at_zero_is_flat() {
    let channels = simulate(&band(8000, 3.0, 0.0, 3600.0));
    assert_flat(&Spectrum::of(&channels, 8000.0, 1024), 0.0, 3600.0, 3);
}

#[test]
fn a_narrow_band_stays_narrow() {
    let channels = simulate(&band(1000, 20.0, 300.0, 310.0));
    let spectrum = Spectrum::of(&channels, 1000.0, 4096);
    let inside = spectrum.density(300.0, 310.0);
    // Only 200 independent values: the level scatters by 0.3 dB.
    assert_abs_diff_eq!(decibels(inside * 10.0), 0.0, epsilon = 1.0);
    for (low, high) in [(0.0, 298.0), (312.0, 500.0)] {
        assert!(decibels(spectrum.density(low, high) / inside) < -50.0);
    }
}

/// A still hydrophone records the waveform, and sinc interpolation of that
/// record predicts what moving ones hear of the same source when it moves.
#[test]
fn a_band_is_one_function_of_time_whoever_listens() {
    let record = &simulate(&band(16_000, 0.5, 200.0, 2800.0))[0];
    let waveform = |sent: f64| -> f64 {
        let position = (sent + 1.0 / 1500.0) * 16_000.0;
        let terms = (position as usize - 15..=position as usize + 16).map(|i| {
            let x = PI * (i as f64 - position);
            record[i] * x.sin() / x * (x / 32.0).cos().powi(4)
        });
        terms.sum()
    };

    let channels = simulate(
        "sample_rate = 8000\nduration = 0.3
        array.line = { count = 3, spacing = 25 }
        platform.velocity = [0, 30, 0]
        [[source]]
        position = [-70, 20, 5]
        velocity = [350, 0, 0]
        band = { low = 200, high = 2800, level = 140 }",
    );
    let source = ([-70.0, 20.0, 5.0], [350.0, 0.0, 0.0]);
    // Sound that arrives in the first 0.1 s may have left before the record began.
    let skip = 800;
    for (signal, x) in channels.iter().zip([-25.0, 0.0, 25.0]) {
        let exact: Vec<f64> = (skip..signal.len())
            .map(|i| i as f64 / 8000.0)
            .map(|t| emission(source, [x, 30.0 * t, 0.0], t, 1500.0))
            .map(|(sent, range)| 10.0 * waveform(sent) / range)
            .collect();
        let error = error_level(&signal[skip..], &exact);
        println!("{error:.1} dB");
        assert!(error < -60.0, "{error} dB");
    }
}

#[test]
fn a_band_depends_on_its_seed_and_source_and_not_on_the_others() {
    let scenario = |seed: u32, first: &str, second: &str| {
        let text = format!(
            "sample_rate = 8000\nduration = 0.25\nseed = {seed}\narray.positions = [[0, 0, 0]]
            source = [{{ position = [9, 0, 0]{first} }}, {{ position = [9, 0, 0]{second} }}]"
        );
        simulate(&text).remove(0)
    };
    let band = ", band = { low = 100, high = 2000, level = 120 }";
    let other = ", band = { low = 3400, high = 3500, level = 120 }";

    let second = scenario(1, "", band);
    assert_abs_diff_eq!(
        correlation(&second, &scenario(1, band, "")),
        0.0,
        epsilon = 0.15
    );
    assert_abs_diff_eq!(
        correlation(&second, &scenario(2, "", band)),
        0.0,
        epsilon = 0.15
    );

    let alone = scenario(1, other, "");
    let sum: Vec<f64> = alone.iter().zip(&second).map(|(a, b)| a + b).collect();
    assert!(error_level(&scenario(1, other, band), &sum) < -120.0);
}
