//! Finds the frames and bins in which the channels are briefly louder than usual.
//!
//! This is cheap, as it forms no beams, and it is meant to be eager. The beams then decide.

use std::ops::Range;

use skel::prelude::*;

use super::evidence::{Span, degrees_of_freedom};
use super::plan::FRAMES;

/// The frames of three looks.
pub const WINDOW: usize = 3 * FRAMES;
/// What fills this many frames is no transient, and shows in successive looks.
pub const TOO_LONG: usize = 18;
/// In standard deviations.
const EAGER: f32 = 4.5;

pub type Series = [f32; WINDOW];

pub struct Burst {
    pub span: Span,
    pub frames: Range<usize>,
}

/// How far each span stands above its usual power in each frame, in standard deviations.
pub struct Excesses<'a> {
    spans: &'a Vector<Span>,
    series: Vector<Series>,
    frames: usize,
}

impl<'a> Excesses<'a> {
    /// `series` has each bin's power in the first `frames` over its usual power.
    pub fn new(
        series: &Vector<Series>,
        spans: &'a Vector<Span>,
        frames: usize,
        channels: usize,
    ) -> skel::Result<Self> {
        let root = kernel!(|index: usize, frame: usize| {
            let (span, mut sum) = (spans[index], 0.0_f32);
            for row in span.first..span.end {
                sum += series[row][frame];
            }
            // The cube root of a power is nearly normal.
            (sum.ln() / 3.0).exp()
        });
        let roots = generate((spans.len(), WINDOW), root).collect()?;
        let excess = kernel!(|index: usize, span: Span| {
            let mut own = [0.0_f32; WINDOW];
            for frame in 0..frames {
                own[frame] = roots[(index, frame)];
            }
            standardised(own, frames, channels as f32 * degrees_of_freedom(span.bins))
        });
        Ok(Self {
            spans,
            series: spans.enumerate().map(excess).collect()?,
            frames,
        })
    }

    /// The burst that stands out most. `taken` has a bit for each frame that is spoken for.
    pub fn strongest(&self, taken: u64) -> skel::Result<Option<Burst>> {
        let frames = self.frames;
        // The median has an error of its own, which the frames of a run share.
        let weights: [f32; TOO_LONG] = std::array::from_fn(|more| {
            let length = (more + 1) as f32;
            (length * (1.0 + 1.57 * length / frames as f32))
                .sqrt()
                .recip()
        });
        let best_run = kernel!(|excesses: Series| {
            let mut best = (0.0_f32, 0_u32, 0_u32);
            for first in 0..frames {
                let mut sum = 0.0_f32;
                for last in first..frames.min(first + TOO_LONG) {
                    if (taken >> last) & 1 == 1 {
                        break;
                    }
                    sum += excesses[last];
                    let score = sum * weights[last - first];
                    if score > best.0 {
                        best = (score, first as u32, last as u32 + 1);
                    }
                }
            }
            best
        });
        let runs = self.series.map(best_run).collect_vec()?;
        let best = runs
            .iter()
            .zip(self.spans.as_slice()?)
            .max_by(|a, b| a.0.0.total_cmp(&b.0.0));
        let best = best.filter(|((score, ..), _)| *score > EAGER);
        Ok(best.map(|(&(_, first, end), &span)| Burst {
            span,
            frames: first as usize..end as usize,
        }))
    }
}

/// The first `count` roots, less their median and over their deviation. Noise alone would give
/// powers of a gamma `shape`.
#[kernel_fn]
fn standardised(mut roots: Series, count: usize, shape: f32) -> Series {
    let usual = median(&roots, count);
    // A steady source wavers more than noise, as its channels waver together. The frames below
    // the median measure that, and a burst leaves them alone.
    let mut shortfall = 0.0_f32;
    for frame in 0..count {
        shortfall += (usual - roots[frame]).max(0.0);
    }
    let deviation = (2.5 * shortfall / count as f32).max(usual / (3.0 * shape.sqrt()));
    for frame in 0..count {
        roots[frame] = (roots[frame] - usual) / deviation;
    }
    roots
}

/// Of the first `count` values: the least that has half of them at or below it.
#[kernel_fn]
pub fn median(values: &Series, count: usize) -> f32 {
    let mut least = f32::MAX;
    for &value in &values[..count] {
        let mut rank = 0_u32;
        for &other in &values[..count] {
            rank += (other <= value) as u32;
        }
        if 2 * rank >= count as u32 {
            least = least.min(value);
        }
    }
    least
}
