//! As much of complex numbers as the kernels need.

use std::f32::consts::TAU;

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

    /// `exp(2πi turns)`
    pub fn phasor(turns: f32) -> Complex {
        let (sin, cos) = (TAU * (turns - turns.round_ties_even())).sin_cos();
        Complex::new(cos, sin)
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
