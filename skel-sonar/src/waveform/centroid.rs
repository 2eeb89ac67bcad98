//! The frequency at which a recording's absorption is taken.

use num_complex::Complex32;

use crate::fft::{self, Fft};
use crate::scenario::Looped;

const SIZE: usize = 1024;
/// Frames transformed at a time.
const BATCH: usize = 16;
/// Squared Hann windows add up to a constant at this hop, so that each sample counts the same.
const HOP: usize = SIZE / 4;

/// The mean frequency of the power that is heard, which is that below the top frequency.
pub fn centroid(looped: &Looped) -> skel::Result<f64> {
    let (samples, rate) = (&looped.recording.samples, looped.recording.sample_rate);
    let window = fft::window(SIZE);
    let frames = samples.len().div_ceil(HOP);
    let mut fft = Fft::new(SIZE, BATCH.min(frames));
    let batch = fft.data.cols();

    let (mut moment, mut total) = (0.0, 0.0);
    for first in (0..frames).step_by(batch) {
        for (i, row) in fft.data.as_mut_slice()?.chunks_mut(batch).enumerate() {
            for (value, frame) in row.iter_mut().zip(first..) {
                *value =
                    Complex32::new(window[i] * samples[(frame * HOP + i) % samples.len()], 0.0);
            }
        }
        fft.transform()?;
        let frequencies = (0..).map(|bin| f64::from(bin) * rate / SIZE as f64);
        let heard = frequencies.take_while(|&frequency| frequency <= looped.top);
        for (row, frequency) in fft.data.as_slice()?.chunks(batch).zip(heard) {
            let power: f32 = row.iter().take(frames - first).map(|x| x.norm_sqr()).sum();
            moment += frequency * f64::from(power);
            total += f64::from(power);
        }
    }
    Ok(if total > 0.0 { moment / total } else { 0.0 })
}
