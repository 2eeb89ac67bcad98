//! The functions to about 90 bits, for finite nonzero arguments in their domains.
//!
//! They share no constant or method with the functions under test: they are Taylor series,
//! a continued fraction, Newton steps from std's results, and a reduction by π in big integers.

mod error_function;
mod hyperbolic;

use std::sync::LazyLock;

use num_bigint::BigInt;
use num_traits::{Float, FromPrimitive, ToPrimitive, Zero};

pub use self::error_function::{erf, erfc};
pub use self::hyperbolic::{acosh, asinh, atanh, cosh, exp_m1, ln_1p, sinh, tanh};
use crate::sampler::Format;
use crate::wide::{Wide, binade, scale};

/// The bits after the point in big fixed-point numbers.
const POINT: i32 = 1280;
/// Enough Taylor terms for arguments up to π/4.
const TERMS: i32 = 26;

/// By Machin's formula.
static HALF_PI: LazyLock<BigInt> =
    LazyLock::new(|| inverse_tangent(5, -1) * 8 - inverse_tangent(239, -1) * 2);
static LN_2: LazyLock<Wide> = LazyLock::new(|| from_fixed(&(inverse_tangent(3, 1) * 2)));
static LN_10: LazyLock<Wide> = LazyLock::new(|| wide_ln(10.0));

/// `value * 2^exponent`, which keeps its precision where an `f64` would not.
#[derive(Clone, Copy, Debug)]
pub struct Exact {
    pub value: Wide,
    pub exponent: i32,
}

impl From<Wide> for Exact {
    fn from(value: Wide) -> Exact {
        Exact { value, exponent: 0 }
    }
}

pub fn exp(x: f64) -> Exact {
    wide_exp(x.into())
}

pub fn exp2(x: f64) -> Exact {
    wide_exp(*LN_2 * x)
}

pub fn ln(x: f64) -> Exact {
    wide_ln(x).into()
}

pub fn log2(x: f64) -> Exact {
    (wide_ln(x) / *LN_2).into()
}

pub fn log10(x: f64) -> Exact {
    (wide_ln(x) / *LN_10).into()
}

pub fn sin(x: f64) -> Exact {
    sin_cos(x).0.into()
}

pub fn cos(x: f64) -> Exact {
    sin_cos(x).1.into()
}

pub fn tan(x: f64) -> Exact {
    let (sin, cos) = sin_cos(x);
    (sin / cos).into()
}

pub fn asin(x: f64) -> Exact {
    angle(x.into(), other_leg(x)).into()
}

pub fn acos(x: f64) -> Exact {
    angle(other_leg(x), x.into()).into()
}

pub fn atan(x: f64) -> Exact {
    atan2(x, 1.0)
}

pub fn atan2(y: f64, x: f64) -> Exact {
    let (y_binade, x_binade) = (binade(y), binade(x));
    let exponent = y_binade - x_binade;
    if x > 0.0 && exponent < -100 {
        let value = Wide::from(scale(y, -y_binade)) / scale(x, -x_binade);
        return Exact { value, exponent };
    }
    let larger = y_binade.max(x_binade);
    angle(scale(y, -larger).into(), scale(x, -larger).into()).into()
}

pub fn rsqrt(x: f64) -> Exact {
    let exponent = binade(x) / 2;
    Exact {
        value: Wide::from(1.0) / Wide::from(scale(x, -2 * exponent)).sqrt(),
        exponent: -exponent,
    }
}

pub fn cbrt(x: f64) -> Exact {
    let exponent = binade(x) / 3;
    let cube = scale(x, -3 * exponent);
    let step = |root: Wide| (root * 2.0 + Wide::from(cube) / (root * root)) / 3.0;
    Exact {
        value: step(cube.cbrt().into()),
        exponent,
    }
}

pub fn hypot(x: f64, y: f64) -> Exact {
    let exponent = binade(x).max(binade(y));
    let (x, y) = (
        Wide::from(x).scale(-exponent),
        Wide::from(y).scale(-exponent),
    );
    Exact {
        value: (x * x + y * y).sqrt(),
        exponent,
    }
}

pub fn powf(x: f64, y: f64) -> Exact {
    let power = wide_exp(wide_ln(x.abs()) * y.clamp(-1e30, 1e30));
    let sign = if x < 0.0 && y % 2.0 != 0.0 { -1.0 } else { 1.0 };
    Exact {
        value: power.value * sign,
        ..power
    }
}

/// For each exponent, the float that comes nearest to a multiple of π/2. Its significand is
/// the last denominator that fits, in the continued fraction of `2^exponent / (π/2)`.
pub fn nearest_to_axes(format: Format) -> impl Iterator<Item = f64> {
    let (precision, max_exponent) = format.limits();
    (1 - precision..=max_exponent - precision).map(move |exponent| {
        let mut larger = HALF_PI.clone();
        let mut smaller = (BigInt::from(1) << (POINT + exponent)) % &larger;
        let (mut previous, mut significand) = (BigInt::zero(), BigInt::from(1));
        loop {
            let quotient = &larger / &smaller;
            let next = &quotient * &significand + previous;
            if next.bits() > precision as u64 {
                return scale(significand.to_f64().unwrap(), exponent);
            }
            let remainder = larger - quotient * &smaller;
            (larger, smaller) = (smaller, remainder);
            (previous, significand) = (significand, next);
        }
    })
}

/// `atan(1/n)` if `sign` is -1 and `atanh(1/n)` if it is 1, in fixed point.
fn inverse_tangent(n: i32, sign: i32) -> BigInt {
    let mut power = (BigInt::from(1) << POINT) / n;
    let (mut sum, mut k) = (BigInt::zero(), 1);
    while !power.is_zero() {
        sum += &power / k;
        power /= sign * n * n;
        k += 2;
    }
    sum
}

fn from_fixed(x: &BigInt) -> Wide {
    const KEPT: i32 = 256;
    let kept = x >> (POINT - KEPT);
    let high = kept.to_f64().unwrap();
    let low = (kept - BigInt::from_f64(high).unwrap()).to_f64().unwrap();
    Wide::sum(high, low).scale(-KEPT)
}

fn exp_minus_one(x: Wide) -> Wide {
    let terms = (2..=TERMS).rev();
    x * terms.fold(Wide::from(1.0), |rest, k| rest * x / f64::from(k) + 1.0)
}

fn wide_exp(x: Wide) -> Exact {
    // Past this every format has overflowed or underflowed.
    let x = if x.high.abs() < 800.0 {
        x
    } else {
        800f64.copysign(x.high).into()
    };
    let n = (x.high / LN_2.high).round();
    Exact {
        value: exp_minus_one(x - *LN_2 * n) + 1.0,
        exponent: n as i32,
    }
}

fn wide_ln(x: f64) -> Wide {
    let n = x.log2().round();
    let significand = scale(x, -n as i32);
    let guess = significand.ln();
    let miss = exp_minus_one((-guess).into()) * significand + (significand - 1.0);
    *LN_2 * n + (miss + guess)
}

fn sin_cos(x: f64) -> (Wide, Wide) {
    let (quadrants, r) = if x.abs() < 0.75 {
        (0, x.into())
    } else {
        let (significand, exponent, _) = x.integer_decode();
        let fixed = BigInt::from(significand) << (POINT + i32::from(exponent));
        let n: BigInt = (&fixed + (&*HALF_PI >> 1)) / &*HALF_PI;
        let r = from_fixed(&(fixed - &n * &*HALF_PI));
        let quadrants = (n % 4u8).to_u8().unwrap();
        if x < 0.0 {
            (4 - quadrants, -r)
        } else {
            (quadrants, r)
        }
    };
    let series = |first: i32| {
        let divisors = (first..TERMS).step_by(2).map(|k| f64::from(k * (k + 1)));
        divisors.rfold(Wide::from(1.0), |rest, k| -(rest * r * r / k) + 1.0)
    };
    (0..quadrants).fold((r * series(2), series(1)), |(sin, cos), _| (cos, -sin))
}

/// `√(1 - x²)`.
fn other_leg(x: f64) -> Wide {
    (Wide::sum(1.0, -x) * Wide::sum(1.0, x)).sqrt()
}

/// The angle of a point of moderate length.
fn angle(y: Wide, x: Wide) -> Wide {
    let guess = y.high.atan2(x.high);
    let (sin, cos) = sin_cos(guess);
    (y * cos - x * sin) / (x * cos + y * sin) + guess
}
