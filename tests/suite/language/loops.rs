//! Loops of every form, which end at different times in different lanes.

use skel::prelude::*;

use super::{agree, numbers};

/// A kernel that folds the items of a loop, in order.
macro_rules! folds {
    ($inputs:expr, |$x:ident: $ty:ty|, $($items:expr),+ $(,)?) => {
        agree!($inputs, $(|$x: $ty| {
            let mut trace = 1_i64;
            for item in $items {
                trace = trace.wrapping_mul(31).wrapping_add(item as i64);
            }
            trace
        }),+)
    };
}

/// LLVM 15's loop vectoriser has made this counter end at 4.
#[test]
fn a_short_loop_leaves_its_counter_at_its_limit() {
    agree!((0..8).map(|count| (count, 5.0)), |(count, x): (
        u16,
        f32
    )| {
        let (mut round, limit, mut state) = (0_u16, count & 3, 0_u64);
        while round < limit {
            round += 1;
            state ^= x as u64;
        }
        (round, state)
    });
}

#[test]
fn ranges() {
    folds!(
        numbers(),
        |x: i32|,
        0..x,
        x..=3,
        (-2..x).rev(),
        (x..=20).step_by(3),
        (0..x).step_by(4).rev(),
        (0..=x).rev().step_by(x.unsigned_abs() as usize % 3 + 1),
        (x..).skip(2).take(x as usize % 4),
    );
}

#[test]
fn ranges_reach_the_ends_of_their_types() {
    folds!(
        0..=u8::MAX,
        |x: u8|,
        x..=u8::MAX,
        (i8::MIN..=x as i8).rev(),
        (x..u8::MAX).step_by(100),
        (0..=u64::MAX).step_by((1 << 62) + x as usize),
        (i64::MIN..=i64::MAX).rev().take(x as usize % 3),
    );
}

/// Such a loop runs with no masks, also when other lanes are idle or leave early.
#[test]
fn lanes_may_agree_on_an_end() {
    let table: [i32; 40] = std::array::from_fn(|i| (i * i) as i32);
    agree!(
        numbers(),
        |x: i32| {
            let start = x.rem_euclid(32) as usize;
            table[start..start + 8]
                .iter()
                .fold(0, |code, item| 3 * code + item)
        },
        |x: i32| {
            let (end, mut trace) = ((x / 16) as i8 - 2, 0);
            if x % 3 != 0 {
                for round in -4..=end {
                    if x & 7 == -i32::from(round) {
                        break;
                    }
                    trace = 5 * trace + i32::from(round);
                }
            }
            trace
        },
        // The low halves of these ends agree.
        |x: i32| (0..(u128::from(x > 3) << 64) + 2)
            .find(|&round| round == 3)
            .is_some(),
    );
}

#[test]
fn arrays_and_slices() {
    let table = [3, 1, 4, 1, 5, 9].as_slice();
    agree!(
        numbers(),
        |x: i32| {
            let mut sum = 0;
            for item in [x, 2, 3] {
                sum = sum * 2 + item;
            }
            for item in table {
                sum += item * x;
            }
            for &item in &table[..x as usize % 7] {
                sum = sum * 2 + item;
            }
            sum
        },
        |x: i32| {
            let mut items = [x; 4];
            for (at, (item, scale)) in items.iter_mut().zip(table.iter().rev()).enumerate() {
                if at as i32 == x {
                    break;
                }
                *item *= scale;
            }
            for (item, step) in items.iter_mut().skip(1).zip(x..) {
                *item += step;
            }
            items
        },
        |x: i32| {
            let mut sum = 0;
            for item in table.iter().step_by(x as usize % 3 + 1) {
                sum = sum * 2 + item;
            }
            for item in [2, 7, 1].into_iter().skip(x as usize % 4) {
                sum = sum * 2 + item;
            }
            sum
        },
        |x: i32| {
            let mut sum = 0.0;
            for (count, weight) in &[(x, 0.5), (2, 0.25)] {
                sum += f64::from(*count) * weight;
            }
            sum
        },
    );
}

#[test]
fn while_and_loop() {
    agree!(
        numbers(),
        |mut x: i32| {
            let mut steps = 0_u32;
            while x > 1 {
                x = if x % 2 == 0 { x / 2 } else { 3 * x + 1 };
                steps += 1;
            }
            (x, steps)
        },
        |x: i32| {
            let mut root = 0;
            let rest = loop {
                root += 1;
                if root * root > x {
                    break root * root - x;
                }
            };
            (root, rest)
        },
        |mut x: i32| {
            while let 1..=20 = x {
                x *= 3;
            }
            x
        },
        |mut x: i32| loop {
            x += 7;
            if x % 5 == 0 {
                return x;
            }
        },
    );
}

#[test]
#[expect(clippy::mut_range_bound)]
fn labels() {
    agree!(
        numbers(),
        |x: i32| {
            let mut trace = 0;
            'rows: for row in 0..6 {
                for col in 0..row {
                    match (row * col + x) % 7 {
                        0 => continue 'rows,
                        1 => continue,
                        2 => break,
                        3 if row > 3 => break 'rows,
                        _ => trace += col,
                    }
                    trace += 10;
                }
                trace += 1000;
            }
            trace
        },
        |x: i32| {
            let (mut round, mut sum) = (0, 0);
            'rounds: while {
                round += 1;
                match round * x % 7 {
                    1 => continue 'rounds,
                    2 => break 'rounds,
                    _ => round < x,
                }
            } {
                sum += round;
            }
            (round, sum)
        },
        |mut x: i32| {
            let mut sum = 0;
            for mut step in 0..x {
                x -= 1;
                step *= 2;
                sum += step;
            }
            (sum, x)
        },
    );
}
