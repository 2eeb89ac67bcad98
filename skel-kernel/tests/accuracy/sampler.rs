//! Seeded arguments: each function's whole domain, with extra weight on its hard cases.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, FRAC_PI_4, LN_2, SQRT_2};

use skel_kernel::random::Rng;

use crate::wide::scale;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    F32,
    F64,
}

impl Format {
    /// The bits of precision, and the exponent of the first power of two that overflows.
    pub fn limits(self) -> (i32, i32) {
        match self {
            Format::F32 => (24, f32::MAX_EXP),
            Format::F64 => (53, f64::MAX_EXP),
        }
    }
}

/// Draws arguments as `f64`s, over the range of one format.
pub struct Sampler {
    rng: Rng,
    precision: i32,
    max_exponent: i32,
}

impl Sampler {
    pub fn new(format: Format, stream: u64) -> Sampler {
        let (precision, max_exponent) = format.limits();
        Sampler {
            rng: Rng::new(2, stream),
            precision,
            max_exponent,
        }
    }

    /// Through overflow, the subnormal results and underflow.
    pub fn exp(&mut self) -> f64 {
        self.exp2() * LN_2
    }

    pub fn exp2(&mut self) -> f64 {
        let top = f64::from(self.max_exponent);
        let bottom = f64::from(self.min_exponent());
        match self.below(5) {
            0 => self.any(),
            1 => self.between(bottom - 3.0, top + 1.0),
            2 => self.near(&[top, 2.0 - top, bottom, bottom - 1.0]),
            3 => self.near(&[-1.5, -0.5, 0.5, 1.5]),
            _ => self.between(-2.0, 2.0),
        }
    }

    pub fn logarithm(&mut self) -> f64 {
        match self.below(4) {
            0 => self.any().abs(),
            1 => self.near(&[1.0, FRAC_1_SQRT_2, SQRT_2]),
            2 => self
                .binades(self.min_exponent(), 3 - self.max_exponent)
                .abs(),
            _ => self.between(0.25, 4.0),
        }
    }

    /// Up to where `exp(x)` and then `exp(x) / 2` overflow, and where one is lost beside them.
    pub fn growth(&mut self) -> f64 {
        let (top, precision) = (f64::from(self.max_exponent), f64::from(self.precision));
        match self.below(6) {
            0 => self.exp(),
            1 => self.near(&[top, top + 1.0, -top - 1.0]) * LN_2,
            2 => self.between(-precision - 4.0, precision + 4.0) * LN_2,
            3 => self.near(&[-1.0, 1.0, 2f64.asinh(), 4f64.asinh()]),
            4 => self.small(),
            _ => self.between(-3.0, 3.0),
        }
    }

    /// What `ln_1p` adds to one.
    pub fn excess(&mut self) -> f64 {
        match self.below(5) {
            0 => self.any(),
            1 => self.small(),
            2 => self.near(&[-1.0, FRAC_1_SQRT_2 - 1.0, SQRT_2 - 1.0, 1.0]),
            3 => self.binades(0, self.precision + 2).abs(),
            _ => self.between(-1.0, 2.0),
        }
    }

    /// On both sides of the limit of the fast path, and where one is lost beside the square.
    pub fn hyperbolic_sine(&mut self) -> f64 {
        match self.below(5) {
            0 => self.any(),
            1 => self.small(),
            2 => self.near(&[scale(1.0, self.max_exponent / 2 - 2)]),
            3 => self.binades(0, self.precision),
            _ => self.between(-2.0, 2.0),
        }
    }

    pub fn hyperbolic_cosine(&mut self) -> f64 {
        match self.below(4) {
            0 => self.between(1.0, 1.2),
            _ => 1.0 + self.hyperbolic_sine().abs(),
        }
    }

    pub fn cube(&mut self) -> f64 {
        match self.below(2) {
            0 => self.any(),
            _ => -self.logarithm(),
        }
    }

    /// Past the point where `erf` rounds to one, and through the subnormal results of `erfc`.
    pub fn deviation(&mut self) -> f64 {
        let underflow = (-f64::from(self.min_exponent()) * LN_2).sqrt();
        match self.below(7) {
            0 => self.any(),
            1 => self.small(),
            2 => self.near(&[-1.0, 0.5, 1.0, underflow]),
            3 => self.between(0.0, underflow + 0.5),
            4 => self.between(-6.5, 6.5),
            _ => self.between(-2.0, 2.0),
        }
    }

    /// On both sides of the limit of the fast reduction, and next to zeros and poles.
    pub fn angle(&mut self) -> f64 {
        match self.below(6) {
            0 => self.any(),
            1 => self.binades(-4, self.precision),
            2 => self.binades(0, self.precision - 3).round() * FRAC_PI_2,
            3 => {
                let octants = self.between(-20.0, 20.0).round();
                self.near(&[octants * FRAC_PI_4])
            }
            _ => self.between(-10.0, 10.0),
        }
    }

    pub fn sine(&mut self) -> f64 {
        match self.below(4) {
            0 => self.binades(self.min_exponent(), 0),
            1 => self.near(&[-1.0, -0.5, 0.5, 1f64.sin(), 1.0]),
            _ => self.between(-1.0, 1.0),
        }
    }

    /// Around the points where `atan` and `tanh` change formula.
    pub fn slope(&mut self) -> f64 {
        match self.below(4) {
            0 => self.any(),
            1 => self.near(&[0.5, 0.55, -0.55, 1.0, 1.0 / 0.55]),
            2 => self.binades(-8, 8),
            _ => self.between(-2.5, 2.5),
        }
    }

    /// Two coordinates, unrelated or of like size, down to the least and up to the greatest.
    pub fn point(&mut self) -> (f64, f64) {
        let (bottom, top) = (self.min_exponent(), self.max_exponent);
        let x = match self.below(6) {
            0 => return (self.any(), self.any()),
            1 => self.binades(bottom, bottom + 2 * self.precision),
            2 => self.binades(top - 2, top),
            3 => self.any(),
            _ => self.between(-2.0, 2.0),
        };
        (x * self.slope(), x)
    }

    /// A base and an exponent, mostly chosen so that the power is in range.
    pub fn power(&mut self) -> (f64, f64) {
        let base = self.logarithm();
        let exponent = self.exp2() / base.log2();
        match self.below(6) {
            0 => (self.any(), self.any()),
            1 => (-base, exponent.round()),
            2 => (self.between(0.0, 10.0), self.between(-10.0, 10.0)),
            _ => (base, exponent),
        }
    }

    /// The exponent of the least subnormal.
    fn min_exponent(&self) -> i32 {
        3 - self.max_exponent - self.precision
    }

    fn below(&mut self, count: usize) -> usize {
        self.rng.next_u32() as usize % count
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        // The second draw fills the low bits of results near zero.
        let width = high - low;
        width.mul_add(self.rng.uniform_f64(), low) + scale(width * self.rng.uniform_f64(), -53)
    }

    /// Either sign, with every binade from `2^low` up to `2^high` equally likely.
    fn binades(&mut self, low: i32, high: i32) -> f64 {
        let exponent = low + self.below((high - low) as usize) as i32;
        let sign = [1.0, -1.0][self.below(2)];
        scale(sign * self.between(1.0, 2.0), exponent)
    }

    /// Below one, down to what is lost beside it.
    fn small(&mut self) -> f64 {
        self.binades(-self.precision - 4, 0)
    }

    fn any(&mut self) -> f64 {
        self.binades(self.min_exponent(), self.max_exponent)
    }

    /// From less than a last place to an eighth away from one of the points.
    fn near(&mut self, points: &[f64]) -> f64 {
        let point = points[self.below(points.len())];
        point.mul_add(self.binades(-self.precision - 1, -3), point)
    }
}
