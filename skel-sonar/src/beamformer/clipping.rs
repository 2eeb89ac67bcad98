//! What a channel's samples alone show of its health.

/// The share of samples that must lie at a channel's extremes.
const LEAST_CLIPPED: f64 = 0.02;
/// The share of a channel's range, at each end, that the extremes are compared with.
const MARGIN: f32 = 0.025;
const FULL_SCALE: f32 = 0.99;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Constant,
    Clipped,
    Whole,
}

/// `values` have the channels of each sample side by side.
pub fn shapes(values: &[f32], channels: usize) -> Vec<Shape> {
    let (mut lows, mut highs) = (values[..channels].to_vec(), values[..channels].to_vec());
    for row in values.chunks(channels) {
        for ((low, high), &x) in lows.iter_mut().zip(&mut highs).zip(row) {
            (*low, *high) = (low.min(x), high.max(x));
        }
    }
    let mut extremes = vec![0_u32; channels];
    for row in values.chunks(channels) {
        for (((count, &low), &high), &x) in extremes.iter_mut().zip(&lows).zip(&highs).zip(row) {
            *count += u32::from(x == low || x == high);
        }
    }

    let least = LEAST_CLIPPED * (values.len() / channels) as f64;
    let shape = |channel: usize| {
        let (low, high, extremes) = (lows[channel], highs[channel], extremes[channel]);
        let samples = || {
            values[channel..]
                .iter()
                .step_by(channels)
                .copied()
                .collect::<Vec<_>>()
        };
        if low == high {
            Shape::Constant
        } else if f64::from(extremes) >= least
            && is_flattened(&samples(), low, high, extremes as usize)
        {
            Shape::Clipped
        } else {
            Shape::Whole
        }
    };
    (0..channels).map(shape).collect()
}

/// A tone also lingers at its extremes, but still more just inside them. A signal of a few steps
/// has nothing just inside them.
fn is_flattened(samples: &[f32], low: f32, high: f32, extremes: usize) -> bool {
    let margin = MARGIN * (high - low);
    let inside = samples
        .iter()
        .filter(|&&x| x < low + margin || x > high - margin)
        .count()
        .saturating_sub(extremes);
    let has_flat_top = samples
        .windows(3)
        .any(|run| run == [low; 3] || run == [high; 3]);
    has_flat_top && extremes > 2 * inside && (inside > 0 || high.max(-low) >= FULL_SCALE)
}
