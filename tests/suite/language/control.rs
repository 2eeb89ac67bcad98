//! Branches, `match` and early exits.

use skel::prelude::*;

use super::types::{Level, Point};
use super::{agree, numbers};

const LIMIT: i32 = 12;

#[test]
fn branches_are_expressions() {
    let wide = true;
    agree!(
        numbers(),
        |x: i32| 1 + if x < 0 {
            -x
        } else if x % 2 == 0 {
            x / 2
        } else {
            3 * x
        },
        |x: i32| if if wide { x > 3 } else { x > 9 } {
            (x, 1.0)
        } else {
            (0, 2.0)
        },
        |x: i32| {
            let mut steps = 0;
            let found = (x > 0 && {
                steps += 1;
                x % 2 == 0
            }) || {
                steps += 10;
                wide && x < -4
            };
            (found, steps)
        },
        |x: i32| if let (1..=5, y) = (x, x + 1)
            && y != 3
        {
            y
        } else {
            0
        },
    );
}

#[test]
fn match_has_literals_ranges_alternatives_and_guards() {
    agree!(
        numbers(),
        |x: i32| match x {
            i32::MIN..-5 => 0,
            -1 | 1 => 1,
            LIMIT => 2,
            n @ 2..=9 if n % 2 == 0 => n * 10,
            n @ (3 | 20..) => -n,
            _ => 3,
        },
        |x: i32| match (x % 3, x > 4, x) {
            (0, true, n) | (n, false, 2) => n,
            (n, _, 7) | (1, _, n) if n > 1 => n + 100,
            (_, true, _) => -1,
            (_, false, _) => -2,
        },
        |x: i32| match x as f32 / 2.0 {
            0.0 => Level::Low,
            -1.0..1.5 => Level::Middle,
            _ => Level::High,
        },
        |x: i32| match (Point { x, y: x % 4 }, [x & 1, x & 2]) {
            (Point { x: 0, .. }, _) => 0,
            (Point { y: 1, x }, [_, 0]) => x,
            (_, [0, other]) => other,
            _ => 9,
        },
        |x: i32| matches!((x + 150) as u8, b'a'..=b'z' | 150 if x != 0),
    );
}

#[test]
#[expect(clippy::diverging_sub_expression, clippy::needless_return)]
fn exits_leave_from_any_depth() {
    agree!(
        numbers(),
        |x: i32| {
            let half = if x % 2 == 0 { x / 2 } else { return -1 };
            half + match half {
                3 => return -2,
                _ => 1,
            }
        },
        |x: i32| 'outer: {
            let inner = 'inner: {
                if x < 0 {
                    break 'outer 0;
                }
                if x < 5 {
                    break 'inner 1;
                }
                x
            };
            inner * 2
        },
        |x: i32| {
            let large = x > 3 && (x < 9 || return 7);
            i32::from(large)
        },
        |x: i32| {
            if x > 0 {
                return x;
            } else {
                return -x;
            }
        },
    );
}
