//! Double-double arithmetic, good to about 100 bits.

use std::ops::{Add, Div, Mul, Neg, Sub};

/// The unevaluated sum of two floats, the second below the last bit of the first.
#[derive(Clone, Copy, Debug)]
pub struct Wide {
    pub high: f64,
    pub low: f64,
}

impl Wide {
    pub fn sum(a: f64, b: f64) -> Wide {
        let high = a + b;
        let b_share = high - a;
        let low = (a - (high - b_share)) + (b - b_share);
        Wide { high, low }
    }

    pub fn sqrt(self) -> Wide {
        let root = Wide::from(self.high.sqrt());
        if root.high == 0.0 {
            return root;
        }
        root + (self - root * root) / (root * 2.0)
    }

    pub fn scale(self, exponent: i32) -> Wide {
        Wide::sum(scale(self.high, exponent), scale(self.low, exponent))
    }
}

/// `x * 2^exponent`, even where that power is out of range.
pub fn scale(x: f64, exponent: i32) -> f64 {
    let step = exponent.clamp(-1000, 1000);
    let scaled = x * f64::from_bits(((1023 + step) as u64) << 52);
    if step == exponent {
        scaled
    } else {
        scale(scaled, exponent - step)
    }
}

/// `⌊log₂ |x|⌋` of a finite, nonzero number.
pub fn binade(x: f64) -> i32 {
    match x.abs().to_bits() {
        bits if x.is_subnormal() => bits.ilog2() as i32 - 1074,
        bits => (bits >> 52) as i32 - 1023,
    }
}

impl From<f64> for Wide {
    fn from(high: f64) -> Wide {
        Wide { high, low: 0.0 }
    }
}

impl Neg for Wide {
    type Output = Wide;

    fn neg(self) -> Wide {
        Wide {
            high: -self.high,
            low: -self.low,
        }
    }
}

impl<T: Into<Wide>> Add<T> for Wide {
    type Output = Wide;

    fn add(self, other: T) -> Wide {
        let other = other.into();
        let (highs, lows) = (
            Wide::sum(self.high, other.high),
            Wide::sum(self.low, other.low),
        );
        let most = Wide::sum(highs.high, highs.low + lows.high);
        Wide::sum(most.high, most.low + lows.low)
    }
}

impl<T: Into<Wide>> Sub<T> for Wide {
    type Output = Wide;

    fn sub(self, other: T) -> Wide {
        self + -other.into()
    }
}

impl<T: Into<Wide>> Mul<T> for Wide {
    type Output = Wide;

    fn mul(self, other: T) -> Wide {
        let other = other.into();
        let high = self.high * other.high;
        let cross = self.high * other.low + self.low * other.high;
        Wide::sum(high, self.high.mul_add(other.high, -high) + cross)
    }
}

impl<T: Into<Wide>> Div<T> for Wide {
    type Output = Wide;

    fn div(self, other: T) -> Wide {
        let other = other.into();
        let first = self.high / other.high;
        Wide::sum(first, (self - other * first).high / other.high)
    }
}
