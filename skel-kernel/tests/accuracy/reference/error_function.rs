//! The error function by its Taylor series, and its complement by Laplace's continued fraction.

use std::sync::LazyLock;

use super::{Exact, HALF_PI, from_fixed, wide_exp};
use crate::wide::{Wide, binade, scale};

/// Where the fraction takes over. Up to here, cancellation costs the series under 20 bits.
const KNEE: f64 = 2.5;

static ROOT_PI: LazyLock<Wide> = LazyLock::new(|| (from_fixed(&HALF_PI) * 2.0).sqrt());

pub fn erf(x: f64) -> Exact {
    if x.abs() < KNEE {
        series(x)
    } else {
        ((-unscaled(fraction(x.abs())) + 1.0) * x.signum()).into()
    }
}

pub fn erfc(x: f64) -> Exact {
    if x < KNEE {
        (-unscaled(erf(x)) + 1.0).into()
    } else {
        fraction(x)
    }
}

fn unscaled(x: Exact) -> Wide {
    x.value.scale(x.exponent)
}

/// `erf(x) = 2/√π Σ (-1)ᵏ x²ᵏ⁺¹ / (k! (2k + 1))`.
fn series(x: f64) -> Exact {
    let square = Wide::from(x) * x;
    let (mut power, mut sum, mut k) = (Wide::from(1.0), Wide::from(1.0), 0.0);
    while power.high.abs() > 1e-32 {
        k += 1.0;
        power = -power * square / k;
        sum = sum + power / (2.0 * k + 1.0);
    }
    let exponent = binade(x);
    Exact {
        value: sum * scale(x, 1 - exponent) / *ROOT_PI,
        exponent,
    }
}

/// `erfc(x) = exp(-x²) / √π / (x + ½ / (x + 1 / (x + …)))`.
fn fraction(x: f64) -> Exact {
    // Past this every format has underflowed.
    let x = x.min(28.0);
    let depth = 20 + (700.0 / (x * x)) as i32;
    let numerators = (1..=depth).map(|k| Wide::from(0.5 * f64::from(k)));
    let divisor = numerators.rfold(Wide::from(x), |rest, numerator| numerator / rest + x);
    let power = wide_exp(-Wide::from(x) * x);
    Exact {
        value: power.value / (divisor * *ROOT_PI),
        ..power
    }
}
