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

/// Written to vectorise, because the sweep of every `f32` calls it 2³² times a function.
#[inline]
pub fn single(result: f32, exact: f64) -> f64 {
    const LIMIT: f64 = 2.0 * (1u128 << 127) as f64;
    let bounded = |x: f64| x.clamp(-LIMIT, LIMIT);
    let result = f64::from(result);
    let size = exact.abs().clamp(f32::MIN_POSITIVE.into(), f32::MAX.into());
    let last_place = f64::from_bits(size.to_bits() >> 52 << 52) * f64::from(f32::EPSILON);
    let error = (bounded(result) - bounded(exact)).abs() / last_place;
    if error.is_nan() || exact == 0.0 {
        mismatch(result, exact)
    } else {
        error
    }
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
