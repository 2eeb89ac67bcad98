//! `Option`, `Result` and `Ordering`.

#![allow(
    clippy::question_mark,
    clippy::unnecessary_lazy_evaluations,
    clippy::unnecessary_result_map_or_else,
    reason = "kernels must take these forms too"
)]

use std::cmp::Ordering;

use skel::prelude::*;

use super::{agree, numbers, pairs};

#[derive(Clone, Copy, Debug, PartialEq, Element)]
enum Problem {
    Negative,
    Odd(i32),
}

#[kernel_fn]
fn halve(x: i32) -> Result<i32, Problem> {
    match x {
        ..0 => Err(Problem::Negative),
        _ if x % 2 == 1 => Err(Problem::Odd(x)),
        _ => Ok(x / 2),
    }
}

#[kernel_fn]
fn quarter(x: i32) -> Result<f32, Problem> {
    Ok(halve(halve(x)?)? as f32)
}

fn options() -> Vec<(Option<i32>, Option<i32>)> {
    pairs(&[None, Some(0), Some(-3), Some(8), None, Some(8)])
}

#[test]
fn methods_of_options() {
    agree!(
        options(),
        |(a, b): (Option<i32>, Option<i32>)| (
            a.is_some(),
            a.is_none(),
            a.or(b),
            a.and(b),
            a.xor(b),
            a.zip(b),
            a.ok_or(b),
            Some(a).flatten()
        ),
        |(a, b): (Option<i32>, Option<i32>)| (
            a.unwrap_or(5),
            a.unwrap_or_default(),
            a.unwrap_or_else(|| b.map_or(1, i32::abs)),
            a.zip(b).unzip(),
            a.as_ref().copied()
        ),
        |(a, b): (Option<i32>, Option<i32>)| (
            a.map(|x| x as f64),
            a.and_then(|x| b?.checked_div(x)),
            a.filter(|&x| x > 0),
            a.or_else(|| b.map(|y| y + 1))
        ),
        |(a, b): (Option<i32>, Option<i32>)| (
            a.is_some_and(|x| x > 0),
            a.is_none_or(|x| x > 0),
            a.map_or_else(|| 0.5, |x| x as f32),
            a.ok_or_else(|| b.is_some())
        ),
        |(mut a, mut b): (Option<i32>, Option<i32>)| {
            if let Some(x) = &mut b {
                *x += 1;
            }
            (a.take(), a, b.replace(4), b)
        },
        |(a, b): (Option<i32>, Option<i32>)| (
            a == b,
            a != Some(8),
            a < b,
            a >= b,
            a.cmp(&b),
            std::cmp::max(a, b)
        ),
    );
}

#[test]
fn methods_of_results() {
    agree!(
        numbers(),
        |x: i32| (
            quarter(x),
            halve(x).is_ok(),
            halve(x).is_err(),
            halve(x).ok(),
            halve(x).err(),
            halve(x) == Err(Problem::Odd(3))
        ),
        |x: i32| (
            halve(x).map(|y| y as u8),
            halve(x).and_then(halve),
            halve(x).map_err(|e| e == Problem::Negative),
            halve(x).or_else(|_| halve(x + 1))
        ),
        |x: i32| (
            halve(x).unwrap_or(-1),
            halve(x).unwrap_or_default(),
            halve(x).unwrap_or_else(|e| (e == Problem::Negative) as i32),
            halve(x).and(halve(6)),
            halve(x).or(halve(3))
        ),
        |x: i32| (
            halve(x).is_ok_and(|y| y > 2),
            halve(x).is_err_and(|e| e != Problem::Negative),
            halve(x).map_or(0, |y| y + 1),
            halve(x).map_or_else(|_| 0, |y| y)
        ),
        |x: i32| (
            halve(2 * x.abs()).unwrap(),
            halve(-1).unwrap_err(),
            halve(4 * x.abs()).expect("it is even")
        ),
    );
}

#[test]
fn orderings() {
    agree!(
        pairs(&[0.0_f32, -0.0, 1.5, -2.0, f32::INFINITY, f32::NAN]),
        |(a, b): (f32, f32)| (
            a.partial_cmp(&b),
            a.total_cmp(&b),
            (a, 1).partial_cmp(&(b, 0)),
            [a, b].partial_cmp(&[b, a]),
            [a, b] <= [b, a],
            (1, a) > (1, b)
        ),
        |(a, b): (f32, f32)| {
            let order = (a as i32).cmp(&(b as i32));
            let tests = [
                order.is_lt(),
                order.is_le(),
                order.is_eq(),
                order.is_ne(),
                order.is_ge(),
                order.is_gt(),
            ];
            (
                tests,
                order.reverse(),
                order.then(Ordering::Less),
                order.then_with(|| b.total_cmp(&a)),
                order as i8,
            )
        },
    );
}

#[test]
fn patterns_look_into_options() {
    agree!(
        options(),
        |(a, b): (Option<i32>, Option<i32>)| match (a, b) {
            (Some(0), _) | (None, None) => 0,
            (Some(x), Some(y)) if x == y => 1,
            (Some(x @ 1..), None) | (None, Some(x)) => x,
            _ => -1,
        },
        |(a, b): (Option<i32>, Option<i32>)| {
            let Some(x) = a else { return None };
            let (Ok(y) | Err(y)) = b.ok_or(x + 1);
            Some(x * y + b?)
        },
        |(a, b): (Option<i32>, Option<i32>)| {
            let (mut slots, mut sum) = ([None; 3], 0);
            slots[a.unwrap_or(1).rem_euclid(3) as usize] = b;
            for slot in &mut slots {
                while let Some(x) = *slot {
                    sum += x;
                    *slot = (x > 0).then(|| x / 2);
                }
            }
            sum
        },
    );
}
