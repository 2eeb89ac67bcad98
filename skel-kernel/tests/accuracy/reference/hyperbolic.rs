//! The hyperbolic functions and their inverses, with `exp_m1` and `ln_1p`.

use super::{Exact, LN_2, exp_minus_one, wide_exp, wide_ln};
use crate::wide::{Wide, scale};

/// From here, one is nothing beside the square.
const HUGE: f64 = 1e20;

pub fn exp_m1(x: f64) -> Exact {
    if x.abs() < 0.5 {
        return exp_minus_one(x.into()).into();
    }
    let Exact { value, exponent } = wide_exp(x.max(-100.0).into());
    let value = value - scale(1.0, -exponent);
    Exact { value, exponent }
}

pub fn ln_1p(x: f64) -> Exact {
    if x == -1.0 {
        return Wide::from(f64::NEG_INFINITY).into();
    }
    ln_of_one_plus(x.into()).into()
}

pub fn sinh(x: f64) -> Exact {
    if x.abs() < 0.5 {
        return ((exp_minus_one(x.into()) - exp_minus_one((-x).into())) * 0.5).into();
    }
    mean_of_powers(x.abs(), x.signum(), -x.signum())
}

pub fn cosh(x: f64) -> Exact {
    mean_of_powers(x.abs(), 1.0, 1.0)
}

pub fn tanh(x: f64) -> Exact {
    let doubled = (2.0 * x).clamp(-100.0, 100.0).into();
    let excess = if x.abs() < 0.25 {
        exp_minus_one(doubled)
    } else {
        let power = wide_exp(doubled);
        power.value.scale(power.exponent) - 1.0
    };
    (excess / (excess + 2.0)).into()
}

pub fn asinh(x: f64) -> Exact {
    let a = Wide::from(x.abs());
    let magnitude = if a.high < HUGE {
        ln_of_one_plus(a + a * a / ((a * a + 1.0).sqrt() + 1.0))
    } else {
        wide_ln(a.high) + *LN_2
    };
    (magnitude * x.signum()).into()
}

pub fn acosh(x: f64) -> Exact {
    if x >= HUGE {
        return asinh(x);
    }
    let excess = Wide::sum(x, -1.0);
    ln_of_one_plus(excess + (excess * (excess + 2.0)).sqrt()).into()
}

pub fn atanh(x: f64) -> Exact {
    if x.abs() == 1.0 {
        return Wide::from(x * f64::INFINITY).into();
    }
    ((ln_of_one_plus(x.into()) - ln_of_one_plus((-x).into())) * 0.5).into()
}

/// `(rising * exp(a) + falling * exp(-a)) / 2`, for a positive `a`.
fn mean_of_powers(a: f64, rising: f64, falling: f64) -> Exact {
    let Exact { value, exponent } = wide_exp(a.into());
    Exact {
        value: value * rising + (Wide::from(falling) / value).scale(-2 * exponent),
        exponent: exponent - 1,
    }
}

fn ln_of_one_plus(x: Wide) -> Wide {
    if x.high.abs() < 0.25 {
        let guess = x.high.ln_1p();
        let excess = exp_minus_one((-guess).into());
        excess + x + excess * x + guess
    } else {
        let sum = x + 1.0;
        wide_ln(sum.high) + sum.low / sum.high
    }
}
