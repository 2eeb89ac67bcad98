//! Two complex operations that the kernels need faster than num-complex gives them.

use num_complex::Complex32;
use skel::prelude::*;

/// The sine of `x` turns over `x`, and their cosine less 1 over `x²`, as polynomials in `x²`. They
/// have the least greatest error up to half a turn.
const SINE: [f32; 5] = [6.283_056, -41.331_214, 81.366_81, -74.477_97, 32.781_333];
const COSINE: [f32; 5] = [-19.739_05, 64.930_28, -85.286_85, 58.852_53, -21.162_567];

/// `exp(2πi turns)` to within 10⁻⁵. The beamformer would spend half its time in `cis`, whose range
/// and last bits it does not need.
#[kernel_fn]
pub fn phasor(turns: f32) -> Complex32 {
    let x = turns - turns.round_ties_even();
    let square = x * x;
    Complex32::new(
        series(square, COSINE).mul_add(square, 1.0),
        x * series(square, SINE),
    )
}

/// `sum + a b`, in four fused operations.
#[kernel_fn]
pub fn plus_product(sum: Complex32, a: Complex32, b: Complex32) -> Complex32 {
    Complex32::new(
        a.re.mul_add(b.re, (-a.im).mul_add(b.im, sum.re)),
        a.re.mul_add(b.im, a.im.mul_add(b.re, sum.im)),
    )
}

/// `c[0] + c[1] x + …`
#[kernel_fn]
fn series(x: f32, c: [f32; 5]) -> f32 {
    let high = c[4].mul_add(x, c[3]).mul_add(x, c[2]);
    high.mul_add(x, c[1]).mul_add(x, c[0])
}
