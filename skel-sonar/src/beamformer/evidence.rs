//! How sure it is that a beam holds a source.

use skel::prelude::*;

/// The score that counts as a source.
pub const THRESHOLD: f32 = 5.5;
/// Hann windows that overlap by half are worth this share of as many separate ones.
pub const FRAME_INDEPENDENCE: f32 = 0.95;
/// The powers of this many neighbouring bins are worth one independent power.
const BINS_TO_A_DEGREE_OF_FREEDOM: f32 = 1.94;

/// A bin of a beam, in units of the bin's background.
#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
pub struct Cell {
    /// Power over the mean of all beams, less that of the sources found so far.
    pub excess: f32,
    /// How wrong that may be, as a real source moves and is no level plane wave.
    pub doubt: f32,
    /// The doubt that those sources would give at unit strength.
    pub lobes: f32,
}

#[kernel_fn]
impl Cell {
    /// The excess that is beyond doubt.
    pub fn evidence(self) -> f32 {
        self.excess - self.excess.min(self.doubt).max(-self.doubt)
    }
}

/// Bins that are judged together. A tone shows best in few, and a faint band in many.
#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
pub struct Span {
    pub first: usize,
    pub end: usize,
    pub bins: f32,
}

impl Span {
    /// Those of 1, 4, 16 and so on up to all `bins`. Each overlaps half of the next.
    pub fn all(bins: usize) -> Vec<Self> {
        let widths = (0..)
            .map(|k| 4_usize.pow(k))
            .take_while(|&width| width < bins);
        let spans = widths.chain([bins]).flat_map(|width| {
            let starts = (0..bins - width)
                .step_by(width.div_ceil(2))
                .chain([bins - width]);
            starts.map(move |first| Self {
                first,
                end: first + width,
                bins: width as f32,
            })
        });
        spans.collect()
    }
}

/// How far a sum of `evidence` stands above noise, in standard deviations. Noise's power has
/// a gamma distribution, whose cube root is nearly normal (Wilson and Hilferty).
#[kernel_fn]
pub fn score(evidence: f32, bins: f32, frames: f32) -> f32 {
    let shape = FRAME_INDEPENDENCE * frames * degrees_of_freedom(bins);
    let root = ((1.0 + evidence / bins).max(1e-6).ln() / 3.0).exp();
    3.0 * shape.sqrt() * (root - 1.0 + 1.0 / (9.0 * shape))
}

/// The same for the `ratio` of two mean powers, which have gamma distributions of these `shapes` (Paulson).
pub fn ratio_score(ratio: f32, shapes: [f32; 2]) -> f32 {
    let ([above, below], root) = (shapes.map(|shape| 1.0 / (9.0 * shape)), ratio.cbrt());
    ((1.0 - below) * root - (1.0 - above)) / (below * root * root + above).sqrt()
}

/// How many independent powers so many neighbouring bins of a frame are worth.
#[kernel_fn]
pub fn degrees_of_freedom(bins: f32) -> f32 {
    (bins / BINS_TO_A_DEGREE_OF_FREEDOM).max(1.0)
}
