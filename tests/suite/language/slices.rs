//! The methods of slices and arrays.

use skel::prelude::*;

use super::{agree, numbers};

/// Twelve small numbers that depend on `x`, some of them equal.
#[kernel_fn]
fn mixed(x: i32) -> [i32; 12] {
    std::array::from_fn(|k| (x * 7 + (k * k) as i32 * (x + 3)) % 9)
}

#[test]
fn slices_are_read_and_compared() {
    agree!(
        numbers(),
        |x: i32| {
            let own = mixed(x);
            let part = &own[..x.rem_euclid(4) as usize];
            let ends = (
                part.first().copied(),
                part.last().copied(),
                part.first_chunk::<2>().copied(),
                part.last_chunk::<2>().copied(),
            );
            (
                ends,
                own.get(x as usize).copied(),
                part.contains(&0),
                own.starts_with(part),
                own.ends_with(part),
                part.is_sorted(),
            )
        },
        |x: i32| {
            let (own, n) = (mixed(x), x.rem_euclid(14) as usize);
            let sum = own.get(2..n).map_or(-1, |run| run.iter().sum());
            let halves = own.split_at_checked(n).map(|(a, b)| (a.len(), b.len()));
            let (left, right) = own.split_at(n / 2);
            let inner = match left.split_first() {
                Some((&first, rest)) => first + rest.split_last().map_or(0, |(last, _)| *last),
                None => right[0],
            };
            (
                sum,
                halves,
                inner,
                own[..2] == own[n / 2..][..2],
                left == [0],
                own.as_slice().len(),
            )
        },
    );
}

#[test]
fn items_are_moved() {
    agree!(
        numbers(),
        |x: i32| {
            let (mut own, n) = (mixed(x), x.rem_euclid(6) as usize);
            own.swap(n, 11);
            own[n..].reverse();
            own.rotate_left(n);
            own[1..9].rotate_right(n);
            own[10..].fill(x);
            own
        },
        |x: i32| {
            let (mut own, mut other, n) = (mixed(x), mixed(x + 1), x.rem_euclid(6) as usize);
            own[..n].copy_from_slice(&other[6..6 + n]);
            own.copy_within(2..7, n);
            let (left, right) = other.split_at_mut(6);
            left[..n].swap_with_slice(&mut right[..n]);
            if let Some(item) = own.get_mut(3 * n) {
                *item = std::mem::replace(&mut left[0], 50) + std::mem::take(&mut right[5]);
            }
            (own, other)
        },
    );
}

#[test]
fn arrays_are_sorted_and_searched() {
    agree!(
        numbers(),
        |x: i32| {
            let mut own = mixed(x);
            own.sort_unstable();
            let by_key = own.binary_search_by_key(&(x / 2), |item| item / 2).is_ok();
            (
                own,
                own.binary_search(&x).map(|at| own[at]),
                own.partition_point(|&item| item < x),
                by_key,
                own.binary_search_by(|item| item.cmp(&9)),
            )
        },
        |x: i32| {
            let mut long: [u8; 50] = std::array::from_fn(|k| (k as i32 * x * 37 % 101) as u8);
            long.sort();
            long
        },
        |x: i32| {
            let (mut floats, mut keyed) = (mixed(x).map(|item| item as f32), mixed(x));
            floats.sort_by(|a, b| b.partial_cmp(a).unwrap());
            keyed.sort_by_key(|item| (item % 2, item.abs() / 4));
            (
                floats,
                keyed,
                *mixed(x).select_nth_unstable(6).1,
                floats.is_sorted_by(|a, b| a > b),
            )
        },
    );
}

#[test]
fn bytes_become_numbers_and_back() {
    agree!(
        numbers(),
        |x: i32| {
            let wide = (x as i64).wrapping_mul(0x0123_4567_89ab_cdef);
            let bytes = wide.to_le_bytes();
            let word =
                u32::from_be_bytes(bytes[x.rem_euclid(4) as usize..][..4].try_into().unwrap());
            (
                bytes,
                wide.to_be_bytes(),
                word,
                i16::from_ne_bytes([bytes[1], bytes[7]]),
                wide.to_be(),
                u32::from_le(word),
            )
        },
        |x: i32| {
            let bytes = (x as f32 / 3.0).to_be_bytes();
            (
                bytes,
                f32::from_be_bytes(bytes),
                f64::from_le_bytes((x as f64).to_le_bytes()),
            )
        },
        |x: i32| {
            let mut text = *b"Skel 1";
            text[5] = x as u8;
            let before = (text.is_ascii(), text.eq_ignore_ascii_case(b"sKEL \x05"));
            text[..2].make_ascii_lowercase();
            text[3..].make_ascii_uppercase();
            (before, text)
        },
    );
}

#[test]
fn bytes_are_split_trimmed_and_parsed() {
    let fields = [*b" 12 7 ", *b"-40   ", *b"      ", *b"9x 300", *b"999999"];
    agree!(fields.repeat(4), |field: [u8; 6]| {
        let parse = |digits: &[u8]| {
            digits.iter().try_fold(0_i16, |value, &byte| {
                value
                    .checked_mul(10)?
                    .checked_add((byte as char).to_digit(10)? as i16)
            })
        };
        let signed = match field.trim_ascii() {
            [b'-', digits @ ..] => parse(digits).map(|value| -value),
            [_, inner @ .., b'7'] => Some(inner.len() as i16),
            all => parse(all),
        };
        let sum: i16 = field.split(u8::is_ascii_whitespace).filter_map(parse).sum();
        (
            signed,
            sum,
            field.trim_ascii_start().len(),
            field.trim_ascii_end().len(),
        )
    });
}
