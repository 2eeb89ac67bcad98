//! Sea noise against its formula.

use std::f64::consts::TAU;

use approx::{abs_diff_eq, assert_abs_diff_eq};
use realfft::num_complex::Complex64;
use skel::random::Rng;
use skel_sonar::noise::filter::Filter;
use skel_sonar::noise::warm_up_samples;
use skel_sonar::scenario::Sea;

use crate::signal::{Spectrum, coherence, correlation, decibels, error_level, mean};
use crate::{simulate, simulate_in_blocks};

pub const MODERATE: Sea = Sea {
    wind_speed: 5.0,
    shipping: 0.5,
};

/// In µPa²/Hz, written with powers where the simulator has logarithms.
pub fn formula(sea: Sea, hertz: f64) -> f64 {
    let f = hertz / 1000.0;
    let ten_to = |x: f64| 10_f64.powf(x);
    ten_to(1.7) / f.powi(3)
        + ten_to(3.0 + 2.0 * sea.shipping) * f.powf(2.6) / (f + 0.03).powi(6)
        + ten_to(5.0 + 0.75 * sea.wind_speed.sqrt()) * f * f / (f + 0.4).powi(4)
        + ten_to(-1.5) * f * f
}

/// The density that the filter gives to white noise of unit variance, in µPa²/Hz.
fn response(filter: &Filter, rate: f64, hertz: f64) -> f64 {
    let z = Complex64::cis(-TAU * hertz / rate);
    let gains = (filter.sections.iter())
        .map(|s| ((1.0 + s.b1 * z + s.b2 * z * z) / (1.0 + s.a1 * z + s.a2 * z * z)).norm_sqr());
    1e12 * filter.gain.powi(2) * gains.product::<f64>() * 2.0 / rate
}

/// Frequencies from 50 Hz to 0.45 of the rate, a given number to the octave.
fn frequencies(rate: f64, per_octave: f64) -> Vec<f64> {
    let steps = (0..).map(|step| 50.0 * (f64::from(step) / per_octave).exp2());
    (steps.take_while(|&f| f < 0.45 * rate))
        .chain([0.45 * rate])
        .collect()
}

fn noise(rate: u32, samples: u32, channels: u32, seed: u32) -> String {
    let duration = f64::from(samples) / f64::from(rate);
    format!(
        "sample_rate = {rate}\nduration = {duration}\nseed = {seed}
        array.line = {{ count = {channels}, spacing = 1 }}
        noise = {{ wind_speed = 5, shipping = 0.5 }}"
    )
}

#[test]
fn the_formula_has_its_published_values() {
    for (hertz, level) in [(100.0, 67.79), (1000.0, 60.95), (10_000.0, 46.09)] {
        assert_abs_diff_eq!(decibels(formula(MODERATE, hertz)), level, epsilon = 0.005);
    }
}

#[test]
fn the_filter_follows_the_formula_in_every_sea() {
    for rate in [1e3, 8e3, 16e3, 44.1e3, 96e3, 192e3, 1e6] {
        let mut worst = 0.0_f64;
        for wind_speed in [0.0, 5.0, 30.0, 100.0] {
            for shipping in [0.0, 0.5, 1.0] {
                let sea = Sea {
                    wind_speed,
                    shipping,
                };
                let filter = Filter::fit(sea, rate);
                for hertz in frequencies(rate, 12.0) {
                    let error = decibels(response(&filter, rate, hertz) / formula(sea, hertz));
                    assert!(
                        abs_diff_eq!(error, 0.0, epsilon = 0.5),
                        "{error} dB at {hertz}/{rate}, {sea:?}"
                    );
                    worst = worst.max(error.abs());
                }
                for hertz in [0.0, 5.0, 10.0, 20.0] {
                    let rise = decibels(response(&filter, rate, hertz) / formula(sea, 20.0));
                    assert!(rise < 3.0, "{rise} dB at {hertz}/{rate}, {sea:?}");
                }
            }
        }
        println!("{rate} Hz: within {worst:.2} dB");
    }
}

/// Holds each third of an octave from `lowest` hertz up to the formula. Below
/// `lowest` the run is too short for a measurement to scatter by much under 1 dB.
fn assert_spectrum(rate: u32, lowest: f64) {
    let channels = simulate(&noise(rate, 32_768, 16, 1));
    let rate = f64::from(rate);
    let spectrum = Spectrum::of(&channels, rate, 4096);
    for hertz in frequencies(rate, 3.0).into_iter().filter(|&f| f >= lowest) {
        let (low, high) = (hertz / 2_f64.powf(1.0 / 6.0), hertz * 2_f64.powf(1.0 / 6.0));
        let high = high.min(0.45 * rate);
        let across = (0..=20).map(|i| low + (high - low) * f64::from(i) / 20.0);
        let wanted = mean(across.map(|f| formula(MODERATE, f)));
        let error = decibels(1e12 * spectrum.density(low, high) / wanted);
        assert!(
            abs_diff_eq!(error, 0.0, epsilon = 1.0),
            "{error} dB at {hertz} Hz"
        );
    }
}

#[test]
fn the_spectrum_is_right_at_8_khz() {
    assert_spectrum(8000, 50.0);
}

#[test]
fn the_spectrum_is_right_at_44_khz() {
    assert_spectrum(44_100, 250.0);
}

#[test]
fn the_spectrum_is_right_at_192_khz() {
    assert_spectrum(192_000, 1000.0);
}

/// With the filter's response known, this fixes the spectrum at every frequency.
#[test]
fn each_channel_is_its_own_stream_through_the_filter_with_no_seam() {
    let (rate, samples, seed) = (192_000, 1000, 7);
    let channels = simulate_in_blocks(&noise(rate, samples, 2, seed), 333);
    let filter = Filter::fit(MODERATE, f64::from(rate));
    let warm_up = warm_up_samples(rate);

    for (channel, stream) in channels.iter().zip(0..) {
        let mut rng = Rng::new(seed.into(), stream);
        let mut x: Vec<f64> = (0..warm_up + channel.len())
            .map(|_| filter.gain * f64::from(rng.normal_f32()))
            .collect();
        for s in filter.sections {
            let (mut x1, mut x2, mut y1, mut y2) = (0.0, 0.0, 0.0, 0.0);
            for value in &mut x {
                let y = *value + s.b1 * x1 + s.b2 * x2 - s.a1 * y1 - s.a2 * y2;
                (x2, x1, y2, y1) = (x1, *value, y1, y);
                *value = y;
            }
        }
        assert!(error_level(channel, &x[warm_up..]) < -120.0);
    }
}

#[test]
fn the_warm_up_outlasts_the_slowest_pole() {
    for rate in [1000, 8000, 192_000, 1_000_000] {
        for section in Filter::fit(MODERATE, f64::from(rate)).sections {
            // The poles are a conjugate pair, so a2 is their radius squared.
            assert!(section.a1 * section.a1 < 4.0 * section.a2);
            let left = decibels(section.a2) * warm_up_samples(rate) as f64;
            assert!(left < -60.0, "{left} dB at {rate} Hz");
        }
    }
}

#[test]
fn channels_and_seeds_are_independent() {
    let mut channels = simulate(&noise(8000, 8000, 3, 1));
    channels.extend(simulate(&noise(8000, 8000, 2, 2)));
    for (i, a) in channels.iter().enumerate() {
        for b in &channels[..i] {
            assert_abs_diff_eq!(correlation(a, b), 0.0, epsilon = 0.1);
            // Of 125 segments, chance gives a mean of 1/125, and over 0.12 once in 10⁷.
            let bins = coherence(a, b, 64);
            assert!(bins.iter().all(|&bin| bin < 0.12), "{bins:?}");
            assert!(mean(bins) < 0.015);
        }
    }
}
