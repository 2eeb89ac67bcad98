//! Errors in units of the last place of the exact result.
//!
//! An infinite result counts as the power of two after the largest float.

use crate::reference::Exact;
use crate::wide::{binade, scale};

/// No error if the two are both NaN or have the same bits, and an infinite one otherwise.
pub fn mismatch(result: f64, expected: f64) -> f64 {
    let same = result.to_bits() == expected.to_bits() || (result.is_nan() && expected.is_nan());
    if same { 0.0 } else { f64::INFINITY }
}

pub fn single(result: f32, exact: f64) -> f64 {
    let result = f64::from(result);
    if exact.is_nan() || result.is_nan() || exact == 0.0 {
        return mismatch(result, exact);
    }
    let limit = scale(1.0, f32::MAX_EXP);
    let (result, exact) = (result.clamp(-limit, limit), exact.clamp(-limit, limit));
    let last_place = binade(exact).clamp(-126, 127) - 23;
    scale((result - exact).abs(), -last_place)
}

pub fn double(result: f64, exact: Exact) -> f64 {
    let Exact { value, exponent } = exact;
    if result.is_nan() || value.high == 0.0 {
        return mismatch(result, value.high);
    }
    // A value just below a power of two has that power as its high part.
    let toward_zero = value.high.abs().next_down().max(f64::from_bits(1));
    let below = value.low * value.high.signum() < 0.0;
    let size = binade(if below { toward_zero } else { value.high }) + exponent;
    if size >= f64::MAX_EXP && result == f64::INFINITY.copysign(value.high) {
        return 0.0;
    }
    let last_place = size.clamp(-1022, 1023) - 52;
    let units = if result.is_infinite() {
        scale(result.signum(), f64::MAX_EXP - last_place)
    } else {
        scale(result, -last_place)
    };
    let error = (value.scale(exponent - last_place) - units).high.abs();
    if error.is_nan() { f64::INFINITY } else { error }
}

#[test]
fn errors_are_counted_in_the_last_place_of_the_exact_result() {
    use crate::wide::Wide;

    assert_eq!(single(1f32.next_up(), 1.0), 1.0);
    assert_eq!(single(0.0, scale(3.0, -150)), 1.5);
    assert_eq!(single(f32::INFINITY, f32::MAX.into()), 1.0);
    assert_eq!(single(f32::NAN, 1.0), f64::INFINITY);
    assert_eq!(double(1.0, Wide::sum(1.0, scale(-1.0, -55)).into()), 0.25);
    assert_eq!(
        double(
            0.0,
            Exact {
                value: 3.0.into(),
                exponent: -1075
            }
        ),
        1.5
    );
    assert_eq!(double(f64::INFINITY, Wide::from(f64::MAX).into()), 1.0);
    assert_eq!(double(f64::NAN, Wide::from(1.0).into()), f64::INFINITY);
}
