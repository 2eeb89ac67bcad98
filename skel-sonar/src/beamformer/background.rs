//! What a beam holds in each bin where there is no source. Measuring each bin against its
//! own background lets a quiet band show beside loud noise in another.

use skel::prelude::*;

use super::plan::Plan;

/// Bins this far away on each side give the level around a tone.
const NEIGHBOURS: [isize; 4] = [3, 4, 5, 6];
/// The most that a tone may weigh over a flat spectrum. It may be hum, with no bearing.
const TONE_WEIGHT: f32 = 10.0;
/// What the window leaks `d` bins away is under `LEAKAGE / d⁶` of a tone's strongest bin. It
/// has the phases of another frequency, and so points to a wrong bearing.
const LEAKAGE: f32 = 3.0;
const REACH: usize = 12;
/// As a share of the strongest bin. Below it lies distortion.
pub const FLOOR: f32 = 1e-6;

/// Fills `backgrounds`, one for each of the plan's bins, from the `powers` of a channel in all.
pub fn measure(
    plan: &Plan,
    powers: &Vector<f32>,
    backgrounds: &mut Vector<f32>,
) -> skel::Result<()> {
    let strongest =
        (powers.slice(plan.bins.clone())).reduce(0.0, kernel!(|a: f32, b: f32| a.max(b)))?;
    let floor = (FLOOR * strongest).max(1e-30);
    let channels = plan.channels() as f32;

    let background = kernel!(|near: Window1<f32>| {
        let (mut below, mut above) = (0.0_f32, 0.0_f32);
        for distance in NEIGHBOURS {
            below += near[-distance];
            above += near[distance];
        }
        let around = below.max(above) / NEIGHBOURS.len() as f32;
        let tone = near[0].max(near[-1]).max(near[1]);
        // A beam averages away all but this much of noise that differs between channels.
        let mut level = (around.min(near[0]).max(tone / TONE_WEIGHT) / channels).max(floor);

        for distance in 2..=REACH as isize {
            let rise = near[-distance].max(near[distance]) - 2.0 * near[0];
            let cube = (distance * distance * distance) as f32;
            level = level.max(LEAKAGE * rise / (cube * cube));
        }
        level
    });
    let all = powers.stencil(REACH, Edge::Clamp, background);
    all.slice(plan.bins.clone()).collect_into(backgrounds)
}
