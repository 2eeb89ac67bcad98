//! Measurements of signals.

use std::f64::consts::PI;

use realfft::RealFftPlanner;
use realfft::num_complex::Complex64;

pub fn decibels(power_ratio: f64) -> f64 {
    10.0 * power_ratio.log10()
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = (values.into_iter()).fold((0.0, 0.0), |(s, n), x| (s + x, n + 1.0));
    sum / count
}

pub fn power(signal: &[f64]) -> f64 {
    mean(signal.iter().map(|x| x * x))
}

/// The RMS of the difference, in dB re the RMS of `reference`.
pub fn error_level(signal: &[f64], reference: &[f64]) -> f64 {
    assert_eq!(signal.len(), reference.len());
    let errors = signal.iter().zip(reference).map(|(a, b)| (a - b).powi(2));
    decibels(mean(errors) / power(reference))
}

pub fn correlation(a: &[f64], b: &[f64]) -> f64 {
    mean(a.iter().zip(b).map(|(a, b)| a * b)) / (power(a) * power(b)).sqrt()
}

/// The largest correlation of a signal with itself at any of `lags`.
pub fn largest_autocorrelation(signal: &[f64], lags: std::ops::Range<usize>) -> f64 {
    let size = (2 * signal.len()).next_power_of_two();
    let mut planner = RealFftPlanner::new();
    let (forward, inverse) = (
        planner.plan_fft_forward(size),
        planner.plan_fft_inverse(size),
    );
    let mut sums = signal.to_vec();
    sums.resize(size, 0.0);
    let mut bins = forward.make_output_vec();
    forward.process(&mut sums, &mut bins).unwrap();
    bins.iter_mut().for_each(|x| *x = x.norm_sqr().into());
    inverse.process(&mut bins, &mut sums).unwrap();

    let per_sample = |lag: usize| sums[lag] / (signal.len() - lag) as f64;
    lags.map(|lag| (per_sample(lag) / per_sample(0)).abs())
        .fold(0.0, f64::max)
}

/// The magnitude-squared coherence in each bin, from Hann windows that do not overlap.
pub fn coherence(a: &[f64], b: &[f64], size: usize) -> Vec<f64> {
    let fft = RealFftPlanner::new().plan_fft_forward(size);
    let spectrum = |segment: &[f64]| {
        let mut input: Vec<f64> = segment.iter().zip(hann(size)).map(|(x, w)| x * w).collect();
        let mut bins = fft.make_output_vec();
        fft.process(&mut input, &mut bins).unwrap();
        bins
    };
    let mut sums = vec![(Complex64::ZERO, 0.0, 0.0); size / 2 + 1];
    for (a, b) in a.chunks_exact(size).zip(b.chunks_exact(size)) {
        for ((sum, a), b) in sums.iter_mut().zip(spectrum(a)).zip(spectrum(b)) {
            *sum = (
                sum.0 + a * b.conj(),
                sum.1 + a.norm_sqr(),
                sum.2 + b.norm_sqr(),
            );
        }
    }
    sums.iter()
        .map(|(ab, aa, bb)| ab.norm_sqr() / (aa * bb))
        .collect()
}

fn hann(size: usize) -> Vec<f64> {
    (0..size)
        .map(|i| (PI * i as f64 / size as f64).sin().powi(2))
        .collect()
}

/// A one-sided power density by Welch's method, averaged over channels.
pub struct Spectrum {
    densities: Vec<f64>,
    bin_width: f64,
}

impl Spectrum {
    pub fn of(channels: &[Vec<f64>], sample_rate: f64, size: usize) -> Self {
        let fft = RealFftPlanner::new().plan_fft_forward(size);
        let hann = hann(size);
        let segments: Vec<&[f64]> = (channels.iter())
            .flat_map(|channel| channel.windows(size).step_by(size / 2))
            .collect();
        let scale = 2.0 / (sample_rate * power(&hann) * (size * segments.len()) as f64);

        let mut bins = fft.make_output_vec();
        let mut densities = vec![0.0; bins.len()];
        for segment in segments {
            let mut input: Vec<f64> = segment.iter().zip(&hann).map(|(x, w)| x * w).collect();
            fft.process(&mut input, &mut bins).unwrap();
            for (density, bin) in densities.iter_mut().zip(&bins) {
                *density += scale * bin.norm_sqr();
            }
        }
        Self {
            densities,
            bin_width: sample_rate / size as f64,
        }
    }

    /// The mean density of the bins from `low` to `high` hertz.
    pub fn density(&self, low: f64, high: f64) -> f64 {
        let first = (low / self.bin_width).ceil() as usize;
        let last = (high / self.bin_width).floor() as usize;
        mean(self.densities[first..=last].iter().copied())
    }
}
