//! As much of complex numbers as the kernels need.

use std::f32::consts::PI;

use skel::prelude::*;

#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
pub struct Complex {
    pub re: f32,
    pub im: f32,
}

impl Complex {
    pub const ZERO: Self = Self { re: 0.0, im: 0.0 };
}

#[kernel_fn]
impl Complex {
    pub fn new(re: f32, im: f32) -> Complex {
        Complex { re, im }
    }

    /// `exp(2πi turns)` to within 10⁻⁵, from the series of half the angle. The beamformer
    /// would spend half its time in `sin_cos`, whose range and last bits it does not need.
    pub fn phasor(turns: f32) -> Complex {
        let half = PI * (turns - turns.round_ties_even());
        let square = half * half;
        let sin = half
            * series(
                square,
                [
                    -1.0 / 6.0,
                    1.0 / 120.0,
                    -1.0 / 5040.0,
                    1.0 / 362_880.0,
                    -1.0 / 39_916_800.0,
                ],
            );
        let cos = series(
            square,
            [
                -0.5,
                1.0 / 24.0,
                -1.0 / 720.0,
                1.0 / 40_320.0,
                -1.0 / 3_628_800.0,
            ],
        );
        Complex::new((-2.0 * sin).mul_add(sin, 1.0), 2.0 * sin * cos)
    }

    /// `self + a b`
    pub fn plus_product(self, a: Complex, b: Complex) -> Complex {
        Complex::new(
            a.re.mul_add(b.re, (-a.im).mul_add(b.im, self.re)),
            a.re.mul_add(b.im, a.im.mul_add(b.re, self.im)),
        )
    }

    pub fn power(self) -> f32 {
        self.re * self.re + self.im * self.im
    }
}

/// `1 + c[0] x + c[1] x² + …`
#[kernel_fn]
fn series(x: f32, c: [f32; 5]) -> f32 {
    let high = c[4].mul_add(x, c[3]).mul_add(x, c[2]);
    high.mul_add(x, c[1]).mul_add(x, c[0]).mul_add(x, 1.0)
}
