//! Lane code divides integers by way of floats, which must not show next to a multiple.

use skel::prelude::*;

use super::agree;

/// Each divisor with the dividends around its least and greatest multiples up to `top`, sixteen in all.
fn around_multiples(top: u64) -> impl Iterator<Item = (u64, u64)> {
    let divisors = [
        1,
        2,
        3,
        7,
        10,
        49,
        64,
        641,
        65_535,
        65_537,
        top / 3,
        top / 2,
        top - 1,
        top,
    ];
    divisors.into_iter().flat_map(move |divisor| {
        let most = top / divisor;
        let multiples = [1, most.div_ceil(2), (most - 1).max(1), most].map(|n| n * divisor);
        let around = move |at: u64| [at / 2, at - 1, at, (at + 1).min(top)];
        let dividends = multiples.into_iter().flat_map(around);
        dividends.map(move |dividend| (dividend, divisor))
    })
}

#[test]
fn quotients_and_remainders_are_exact() {
    let tops = [i32::MAX as u64, u32::MAX.into(), 1 << 53];
    agree!(
        tops.into_iter().flat_map(around_multiples),
        |(a, b): (u64, u64)| (a / b, a % b, a / 7, a % 8, -(a as i64) / b as i64),
        |(a, b): (u64, u64)| {
            let (a, b) = (a as u32, (b as u32).max(1));
            (a / b, a % b, a / 49, a % 16)
        },
        |(a, b): (u64, u64)| {
            let (a, b) = ((a as i32).max(-i32::MAX), b as i32 | 1);
            (a / b, -a / b, -a % b, a / -10, a % 4)
        },
    );
}
