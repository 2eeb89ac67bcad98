//! Integer methods that report overflow, logarithms, and conversions that may fail.

use std::num::Wrapping;

use skel::prelude::*;

use super::{agree, float_values, integer_values, pairs};

macro_rules! any_integer {
    ($($name:ident: $ty:ty),*) => {$(
        #[test]
        fn $name() {
            agree!(
                pairs(&integer_values!($ty)),
                |(a, b): ($ty, $ty)| (a.checked_add(b), a.checked_sub(b), a.checked_mul(b), a.checked_div(b), a.checked_rem(b), a.checked_div_euclid(b), a.checked_rem_euclid(b), a.checked_neg()),
                |(a, b): ($ty, $ty)| (a.overflowing_add(b), a.overflowing_sub(b), a.overflowing_mul(b), a.overflowing_neg(), a.overflowing_div(b | 1), a.overflowing_rem_euclid(b | 1), a.midpoint(b)),
                |(a, b): ($ty, $ty)| {
                    let n = b as u32 % 200;
                    (a.checked_pow(n), a.overflowing_pow(n), a.checked_shl(n), a.overflowing_shr(n), a.unbounded_shl(n), a.unbounded_shr(n))
                },
                |(a, b): ($ty, $ty)| (a.checked_ilog(b), a.checked_ilog2(), a.checked_ilog10(), a.max(1).ilog2(), a.max(1).ilog10(), a.max(1).ilog(3), a.max(0).isqrt()),
                |(a, _): ($ty, $ty)| (u8::try_from(a).ok(), i32::try_from(a).ok(), u64::try_from(a).is_ok(), a.try_into().unwrap_or(7_i16)),
            );
        }
    )*};
}

any_integer!(of_i8: i8, of_u32: u32, of_i64: i64, of_u64: u64);

#[test]
fn of_one_signedness() {
    agree!(pairs(&integer_values!(i16)), |(a, b): (i16, i16)| {
        let b = b as u16;
        (
            a.checked_abs(),
            a.overflowing_abs(),
            a.checked_isqrt(),
            a.checked_add_unsigned(b),
            a.checked_sub_unsigned(b),
            a.overflowing_add_unsigned(b),
            a.overflowing_sub_unsigned(b),
        )
    });
    agree!(pairs(&integer_values!(u16)), |(a, b): (u16, u16)| {
        let signed = (
            a.checked_add_signed(b as i16),
            a.overflowing_add_signed(b as i16),
            a.checked_sub_signed(b as i16),
            a.overflowing_sub_signed(b as i16),
            a.wrapping_sub_signed(b as i16),
            a.saturating_sub_signed(b as i16),
        );
        (
            signed,
            a.checked_next_multiple_of(b),
            (a / 2).next_multiple_of(b / 2 + 1),
            a.checked_next_power_of_two(),
            (a / 2).next_power_of_two(),
        )
    });
}

macro_rules! any_float {
    ($($name:ident: $ty:ty),*) => {$(
        #[test]
        fn $name() {
            agree!(pairs(&float_values!($ty)), |(a, b): ($ty, $ty)| (a.total_cmp(&b), a.midpoint(b), a.next_up(), a.next_down(), a.classify(), a.is_normal()));
        }
    )*};
}

any_float!(of_f32: f32, of_f64: f64);

#[test]
fn wrapping_numbers() {
    agree!(pairs(&integer_values!(i32)), |(a, b): (i32, i32)| {
        let (mut x, y) = (Wrapping(a), Wrapping(b));
        x += (y << 4) ^ (y >> b as usize);
        x *= !y | -x;
        (x - y, (x & y).0, x < y, x == Wrapping(0))
    });
}
