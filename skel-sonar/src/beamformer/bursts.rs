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

/// What a search may choose from.
#[derive(Clone, Copy, Element)]
#[repr(C)]
pub struct Scope {
    /// How many frames there are.
    pub frames: usize,
    /// A bit for each frame that is spoken for.
    pub taken: u64,
    pub channels: f32,
}

/// The burst that stands out most, given each bin's power in each frame over its usual power.
pub fn strongest(
    series: &Vector<Series>,
    spans: &Vector<Span>,
    scope: Scope,
) -> skel::Result<Option<Burst>> {
    let search = kernel!(|span: Span| {
        let mut roots = [0.0_f32; WINDOW];
        for row in span.first..span.end {
            for frame in 0..scope.frames {
                roots[frame] += series[row][frame];
            }
        }
        // The cube root of a power is nearly normal.
        for frame in 0..scope.frames {
            roots[frame] = (roots[frame].ln() / 3.0).exp();
        }
        let shape = scope.channels * degrees_of_freedom(span.bins);
        best_run(&roots, shape, scope)
    });
    let runs = spans.map(search).collect_vec()?;
    let best = runs
        .iter()
        .zip(spans.as_slice()?)
        .max_by(|a, b| a.0.0.total_cmp(&b.0.0));
    let best = best.filter(|((score, ..), _)| *score > EAGER);
    Ok(best.map(|(&(_, first, end), &span)| Burst {
        span,
        frames: first..end,
    }))
}

/// Its score, its first frame and its end. Noise alone would give powers of a gamma `shape`.
#[kernel_fn]
fn best_run(roots: &Series, shape: f32, scope: Scope) -> (f32, usize, usize) {
    let (usual, count) = (median(roots, scope.frames), scope.frames as f32);
    // A steady source wavers more than noise, as its channels waver together. The frames below
    // the median measure that, and a burst leaves them alone.
    let mut shortfall = 0.0_f32;
    for frame in 0..scope.frames {
        shortfall += (usual - roots[frame]).max(0.0);
    }
    let deviation = (2.5 * shortfall / count).max(usual / (3.0 * shape.sqrt()));

    let mut best = (0.0_f32, 0_usize, 0_usize);
    for first in 0..scope.frames {
        let mut sum = 0.0_f32;
        for end in first + 1..=scope.frames.min(first + TOO_LONG) {
            let length = (end - first) as f32;
            if (scope.taken >> (end - 1)) & 1 == 1 {
                break;
            }
            sum += roots[end - 1] - usual;
            // The median has an error of its own, which the frames share.
            let score = sum / (deviation * (length * (1.0 + 1.57 * length / count)).sqrt());
            if score > best.0 {
                best = (score, first, end);
            }
        }
    }
    best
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
