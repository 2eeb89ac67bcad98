//! The frequency at which a recording's absorption is taken.

use num_complex::Complex32;
use skel::prelude::*;

use crate::hann;
use crate::scenario::Looped;

const SIZE: usize = 1024;
/// Frames transformed at a time.
const BATCH: usize = 16;
/// Squared Hann windows add up to a constant at this hop, so that each sample counts the same.
const HOP: usize = SIZE / 4;

/// The mean frequency of the power that is heard, which is that below the top frequency.
pub fn centroid(looped: &Looped) -> skel::Result<f64> {
    let (samples, rate) = (&looped.recording.samples, looped.recording.sample_rate);
    let window = hann::window(SIZE);
    let frames = samples.len().div_ceil(HOP);
    let mut batch = Matrix::filled((BATCH.min(frames), SIZE), 0.0_f32);

    let (mut moment, mut total) = (0.0, 0.0);
    for first in (0..frames).step_by(BATCH) {
        for (frame, row) in (first..).zip(batch.as_mut_slice()?.chunks_mut(SIZE)) {
            for (i, value) in row.iter_mut().enumerate() {
                *value = window[i] * samples[(frame * HOP + i) % samples.len()];
            }
        }
        let bins = batch.slice((..BATCH.min(frames - first), ..)).rfft_rows();
        let powers = bins
            .map(kernel!(|bin: Complex32| bin.norm_sqr()))
            .sum_cols();
        let frequencies = (0..).map(|bin| f64::from(bin) * rate / SIZE as f64);
        let heard = frequencies.take_while(|&frequency| frequency <= looped.top);
        for (power, frequency) in powers.collect_vec()?.into_iter().zip(heard) {
            moment += frequency * f64::from(power);
            total += f64::from(power);
        }
    }
    Ok(if total > 0.0 { moment / total } else { 0.0 })
}
