//! Integers of 128 bits.

use skel::prelude::*;

use super::{agree, float_values, integer_values, pairs};

macro_rules! wide {
    ($($name:ident: $ty:ty),*) => {$(
        #[test]
        fn $name() {
            let mut values = integer_values!($ty);
            values.extend([1 << 64, (1 << 64) - 1, (1 << 100) + (1 << 76) + 1, (0x1234_5678 << 70) + 99]);
            agree!(
                pairs(&values),
                |(a, b): ($ty, $ty)| (a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b), a.checked_div(b), a.checked_rem(b), a.checked_mul(b)),
                |(a, b): ($ty, $ty)| (a & b, a | !b, a ^ b, a << (b & 127), a >> (b as u8 & 127), 1_u32 << (b & 31), a.min(b), a.wrapping_neg()),
                |(a, b): ($ty, $ty)| (a == b, a < b, a >= b, (1, a) <= (1, b), a.leading_zeros(), a.count_ones(), a.to_be_bytes(), u64::try_from(a).ok()),
                |(a, _): ($ty, $ty)| (a as u8, a as i64, a as f32, a as f64, a as i32 as $ty, a as u64 as $ty, matches!(a, 0..=3)),
            );
            agree!(float_values!(f64), |x: f64| (x as $ty, x as f32 as $ty, (x * 1e19) as $ty));
        }
    )*};
}

wide!(signed: i128, unsigned: u128);

#[test]
fn intermediates_and_items() -> skel::Result<()> {
    agree!(pairs(&integer_values!(u64)), |(a, b): (u64, u64)| {
        let product = u128::from(a) * b as u128;
        (
            (product >> 64) as u64,
            (product % 1_000_000_007) as u64,
            (1..=a as u128 % 34).product::<u128>(),
        )
    });
    let cubes = generate(1000, kernel!(|i: usize| (i as i128).pow(3) << 70));
    assert_eq!(cubes.sum()?, 499_500_i128.pow(2) << 70);
    Ok(())
}
