//! Each operator and method of each integer type, and of `bool`, over boundary values.

use skel::prelude::*;

use super::{agree, assert_same, integer_values, pairs, run};
use crate::support::on_device;

/// The host says which operations are defined for a pair. The others sit in idle lanes.
macro_rules! table {
    ($ty:ident, |$a:ident, $b:ident| $own:expr) => {
        #[test]
        fn $ty() {
            type Case = ($ty, $ty, [bool; 5]);
            let case = |(a, b): ($ty, $ty)| {
                let results = [
                    a.checked_add(b),
                    a.checked_sub(b),
                    a.checked_mul(b),
                    a.checked_div(b),
                    a.checked_pow(b as u32 & 7),
                ];
                (a, b, results.map(|result| result.is_some()))
            };
            agree!(
                pairs(&integer_values!($ty)).into_iter().map(case),
                |(a, b, defined): Case| {
                    let count = b as u32 % $ty::BITS;
                    let mut values = [
                        a & b,
                        a | b,
                        a ^ b,
                        !a,
                        a << count,
                        a >> count as i8,
                        0,
                        0,
                        0,
                        0,
                        0,
                        0,
                        0,
                        0,
                    ];
                    let mut updated = [a; 10];
                    updated[0] &= b;
                    updated[1] |= b;
                    updated[2] ^= b;
                    updated[3] <<= count as u64;
                    updated[4] >>= count;
                    if defined[0] {
                        values[6] = a + b;
                        updated[5] += b;
                    }
                    if defined[1] {
                        values[7] = a - b;
                        updated[6] -= b;
                    }
                    if defined[2] {
                        values[8] = a * b;
                        updated[7] *= b;
                    }
                    if defined[3] {
                        values[9] = a / b;
                        values[10] = a % b;
                        values[11] = a.div_euclid(b);
                        values[12] = a.rem_euclid(b);
                        updated[8] /= b;
                        updated[9] %= b;
                    }
                    if defined[4] {
                        values[13] = a.pow(b as u32 & 7);
                    }
                    (
                        values,
                        updated,
                        [a == b, a != b, a < b, a <= b, a > b, a >= b],
                    )
                },
                |(a, b, _): Case| {
                    let count = b as u32;
                    let wrapping = [
                        a.wrapping_add(b),
                        a.wrapping_sub(b),
                        a.wrapping_mul(b),
                        a.wrapping_neg(),
                        a.wrapping_shl(count),
                        a.wrapping_shr(count),
                        a.wrapping_pow(count),
                        a << 3,
                        a >> 5,
                    ];
                    let saturating = [
                        a.saturating_add(b),
                        a.saturating_sub(b),
                        a.saturating_mul(b),
                        a.saturating_pow(count),
                    ];
                    let divided = if b == 0 {
                        [0; 5]
                    } else {
                        [
                            a.wrapping_div(b),
                            a.wrapping_rem(b),
                            a.saturating_div(b),
                            a.wrapping_div_euclid(b),
                            a.wrapping_rem_euclid(b),
                        ]
                    };
                    let ordered = [a.min(b), $ty::max(a, b), a.clamp(b.min(3), b.max(3))];
                    (wrapping, saturating, divided, ordered, a.abs_diff(b))
                },
                |(a, b, _): Case| {
                    let moved = [
                        a.rotate_left(b as u32),
                        a.rotate_right(b as u32),
                        a.reverse_bits(),
                        a.swap_bytes(),
                    ];
                    let counts = [
                        a.count_ones(),
                        a.count_zeros(),
                        a.leading_zeros(),
                        a.leading_ones(),
                        a.trailing_zeros(),
                        a.trailing_ones(),
                    ];
                    (moved, counts)
                },
                |($a, $b, _): Case| $own,
            );
        }
    };
}

macro_rules! signed {
    ($($ty:ident)*) => {$(
        table!($ty, |a, b| {
            let exact = if a == $ty::MIN { [0; 2] } else { [-a, a.abs()] };
            let total = [a.signum(), a.wrapping_abs(), a.saturating_abs(), a.saturating_neg()];
            let step = b.cast_unsigned();
            let wrapping = [a.wrapping_add_unsigned(step), a.wrapping_sub_unsigned(step)];
            let saturating = [a.saturating_add_unsigned(step), a.saturating_sub_unsigned(step)];
            let signs = [a.is_negative(), a.is_positive()];
            (exact, total, wrapping, saturating, signs, a.unsigned_abs())
        });
    )*};
}

macro_rules! unsigned {
    ($($ty:ident)*) => {$(
        table!($ty, |a, b| {
            let quotient = if b == 0 { 0 } else { a.div_ceil(b) };
            let step = b.cast_signed();
            let moved = [a.wrapping_add_signed(step), a.saturating_add_signed(step)];
            (quotient, moved, a.is_multiple_of(b), a.is_power_of_two())
        });
    )*};
}

signed!(i8 i16 i32 i64 isize);
unsigned!(u8 u16 u32 u64 usize);

#[test]
fn bool() {
    agree!(pairs(&[false, true]).repeat(5), |(a, b): (bool, bool)| {
        let mut updated = [a; 3];
        updated[0] &= b;
        updated[1] |= b;
        updated[2] ^= b;
        let logic = [!a, a & b, a | b, a ^ b, a && b, a || b];
        (logic, updated, [a == b, a != b, a <= b, a >= b])
    });
}

#[test]
#[cfg_attr(debug_assertions, ignore = "skipped: needs a release build")]
fn overflow_wraps_in_release_builds() {
    overflow_wraps();
}

mod device {
    #[test]
    #[ignore = "skipped: needs a device"]
    fn overflow_wraps() {
        assert!(super::on_device());
        super::overflow_wraps();
    }
}

fn overflow_wraps() {
    let inputs = pairs(&integer_values!(i32));
    let actual = run(
        &inputs,
        kernel!(|a: i32, b: i32| (
            [a + b, a - b, a * b, -a, a << b, a.abs()],
            a as u16 * b as u16
        )),
    );
    let expected = inputs.iter().map(|&(a, b)| {
        let wide = [
            a.wrapping_add(b),
            a.wrapping_sub(b),
            a.wrapping_mul(b),
            a.wrapping_neg(),
            a.wrapping_shl(b as u32),
            a.wrapping_abs(),
        ];
        (wide, (a as u16).wrapping_mul(b as u16))
    });
    assert_same(&inputs, &actual, expected);
}

#[test]
fn bytes_shift_by_one_count_without_touching_their_neighbours() {
    agree!((0..=u8::MAX).map(|x| x.wrapping_mul(167)), |x: u8| {
        let mut shifted = [(0, 0); 8];
        for (count, pair) in shifted.iter_mut().enumerate() {
            *pair = (x << count, x >> count);
        }
        shifted
    });
}
