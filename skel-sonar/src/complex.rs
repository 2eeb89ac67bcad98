//! Two complex operations that the kernels need faster than num-complex gives them.

use std::f32::consts::PI;

use num_complex::Complex32;
use skel::prelude::*;

const SINE: [f32; 5] = [
    -1.0 / 6.0,
    1.0 / 120.0,
    -1.0 / 5040.0,
    1.0 / 362_880.0,
    -1.0 / 39_916_800.0,
];
const COSINE: [f32; 5] = [
    -0.5,
    1.0 / 24.0,
    -1.0 / 720.0,
    1.0 / 40_320.0,
    -1.0 / 3_628_800.0,
];

/// `exp(2πi turns)` to within 10⁻⁵, from the series of half the angle. The beamformer
/// would spend half its time in `cis`, whose range and last bits it does not need.
#[kernel_fn]
pub fn phasor(turns: f32) -> Complex32 {
    let half = PI * (turns - turns.round_ties_even());
    let square = half * half;
    let (sin, cos) = (half * series(square, SINE), series(square, COSINE));
    Complex32::new((-2.0 * sin).mul_add(sin, 1.0), 2.0 * sin * cos)
}

/// `sum + a b`, in four fused operations.
#[kernel_fn]
pub fn plus_product(sum: Complex32, a: Complex32, b: Complex32) -> Complex32 {
    Complex32::new(
        a.re.mul_add(b.re, (-a.im).mul_add(b.im, sum.re)),
        a.re.mul_add(b.im, a.im.mul_add(b.re, sum.im)),
    )
}

/// `1 + c[0] x + c[1] x² + …`
#[kernel_fn]
fn series(x: f32, c: [f32; 5]) -> f32 {
    let high = c[4].mul_add(x, c[3]).mul_add(x, c[2]);
    high.mul_add(x, c[1]).mul_add(x, c[0]).mul_add(x, 1.0)
}
