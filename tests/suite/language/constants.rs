//! Constants by any path, and const generics.

use std::f64::consts::PI;

use skel::prelude::*;

use super::types::{Level, Point};
use super::{agree, numbers};

mod tables {
    pub const PRIMES: [u16; 5] = [2, 3, 5, 7, 11];
    pub const GRID: [[f32; 2]; 2] = [[0.1, -0.0], [f32::INFINITY, 4.0]];
    pub const ODD: &[i64] = &[1, -3, i64::MIN + 1];
}

const CORNERS: [(Level, Point<i8>); 2] = [
    (Level::Low, Point { x: -128, y: 1 }),
    (Level::High, Point::ORIGIN),
];

impl Point<i8> {
    const ORIGIN: Self = Self { x: 0, y: 7 };
}

#[kernel_fn]
fn ramp<const N: usize, const UP: bool>(start: i32) -> [i32; N] {
    let mut items = [start; N];
    for (at, item) in items.iter_mut().enumerate() {
        *item += if UP { at } else { N - at } as i32;
    }
    items
}

#[test]
fn scalars() {
    agree!(numbers(), |x: i32| {
        const OWN: i32 = 1 << 4;
        let floats = (
            x as f64 * PI,
            x as f32 * std::f32::consts::E,
            f32::MAX / x as f32,
        );
        (
            floats,
            x + OWN + const { 3 * 4 },
            x as u32 % u8::BITS,
            Point::<i8>::ORIGIN.y,
        )
    });
}

#[test]
fn arrays_and_structs() {
    agree!(
        0..35,
        |i: usize| (
            tables::PRIMES[i % tables::PRIMES.len()],
            tables::GRID[i % 2][i / 2 % 2]
        ),
        |i: usize| (tables::ODD[i % 3], CORNERS[i % 2], CORNERS[1].1.y),
        |i: usize| {
            let mut copy = tables::PRIMES;
            for prime in tables::PRIMES {
                copy[i % 5] += prime;
            }
            for prime in &tables::PRIMES[i % 5..] {
                copy[0] += prime;
            }
            copy
        },
    );
}

#[test]
fn const_generics() {
    agree!(numbers(), |x: i32| {
        let inferred: [i32; 2] = ramp::<_, true>(x);
        (inferred, ramp::<3, true>(x), ramp::<3, false>(x))
    });
}
