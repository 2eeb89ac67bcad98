//! Cubic B-splines, which read a stored waveform between its samples.
//!
//! A B-spline smooths what it is given, so tables hold coefficients: samples
//! that are sharpened beforehand by just as much.

use std::f64::consts::TAU;

use skel::prelude::*;

/// How many samples `prefilter` reads on each side.
pub const PREFILTER_REACH: usize = 2;

/// The coefficient for the middle of five samples. Up to a tenth of the sample
/// rate it is within −71 dB of the exact prefilter, which is recursive.
#[kernel_fn]
pub fn prefilter(s: [f32; 5]) -> f32 {
    1.5 * s[2] - (5.0 / 18.0) * (s[1] + s[3]) + (1.0 / 36.0) * (s[0] + s[4])
}

/// The spline's gain at a frequency given in cycles a sample.
pub fn gain(frequency: f64) -> f64 {
    let angle = 0.5 * TAU * frequency;
    if angle == 0.0 {
        1.0
    } else {
        (angle.sin() / angle).powi(4)
    }
}

/// Splits a position that is not negative into its cell and the rest.
#[kernel_fn]
pub fn locate(position: f64) -> (usize, f32) {
    let cell = position as i32;
    (cell as usize, (position - f64::from(cell)) as f32)
}

/// The spline at `t` of the way from the second coefficient to the third.
#[kernel_fn]
pub fn blend(c: [f32; 4], t: f32) -> f32 {
    let slope = 0.5 * (c[2] - c[0]);
    let bend = 0.5 * (c[0] + c[2]) - c[1];
    let twist = (1.0 / 6.0) * (c[3] - c[0]) + 0.5 * (c[1] - c[2]);
    c[1] + (1.0 / 3.0) * bend + t * (slope + t * (bend + t * twist))
}

/// Reads a table whose second coefficient stands at position zero.
#[kernel_fn]
pub fn read(table: &[f32], position: f64) -> f32 {
    let (i, t) = locate(position);
    let near = &table[i..i + 4];
    blend([near[0], near[1], near[2], near[3]], t)
}
