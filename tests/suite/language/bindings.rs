//! `let`, patterns, assignment, and the order of evaluation.

use skel::prelude::*;

use super::types::Point;
use super::{agree, numbers};

#[test]
fn shadowing_and_late_initialisation() {
    agree!(
        numbers(),
        |x: i32| {
            let x = x as f32 / 2.0;
            let (x, y) = (x > 1.0, x);
            let (x, y) = (y, x);
            (x, y)
        },
        |x: i32| {
            let (sign, size);
            let mut twice: i64;
            if x < 0 {
                (sign, size) = (-1.0, -x);
                twice = 1;
            } else {
                sign = 1.0;
                size = x;
                twice = 2;
            }
            twice *= 2;
            (sign, size, twice)
        },
    );
}

#[test]
fn patterns_take_values_apart() {
    agree!(
        numbers(),
        |x: i32| {
            let (a, (_, mut b), ..) = (x, (1, x + 2), 3, 4);
            let Point { x: across, y } = Point { x: a, y: b };
            let whole @ Point { y: down, .. } = Point { x, y: -x };
            b += across;
            (b, y, whole, down)
        },
        |x: i32| {
            let [first, .., (last, _)] = [(x, 0), (2, 1), (3, 2), (x * 4, 3)];
            let [[a, _], [_, b]] = [[x, 1], [2, -x]];
            (first, last, a, b)
        },
        |x: i32| {
            let (0..=9, y) = (x, x * 2) else { return -1 };
            y
        },
    );
}

#[test]
fn destructuring_assignment() {
    agree!(numbers(), |x: i32| {
        let (mut a, mut b, mut items) = (x, 1, [0; 3]);
        (a, b) = (b, a + b);
        [items[x as usize % 3], _, a] = [a, 0, b * 2];
        Point { x: b, y: items[0] } = Point { x: a + b, y: 9 };
        let first = (a, b);
        (a, ..) = (b, 0, 0);
        [.., b] = items;
        Point { y: items[1], .. } = Point { x, y: b };
        (first, a, b, items)
    });
}

#[kernel_fn]
fn next(counter: &mut usize) -> usize {
    *counter += 1;
    *counter % 3
}

#[test]
fn operands_are_computed_in_order() {
    agree!(
        0..35,
        |mut n: usize| (
            n + next(&mut n) * 10 + n * 100,
            n.max(next(&mut n)),
            [n, next(&mut n), n]
        ),
        |mut n: usize| Point {
            y: next(&mut n),
            x: next(&mut n)
        },
        |mut n: usize| {
            let mut items = [0; 3];
            items[next(&mut n)] = next(&mut n) + 10;
            items[next(&mut n)] += next(&mut n) + 20;
            n += next(&mut n);
            (items, n)
        },
        |n: usize| {
            let mut items = [n, 1, 2];
            (items[next(&mut items[0])], items)
        },
    );
}

#[test]
fn a_macros_variables_are_not_its_callers() {
    macro_rules! with_namesakes {
        (|$parameter:ident| $value:expr) => {{
            let captured = 7;
            agree!(numbers(), |$parameter: i32| {
                let (x, local) = ($parameter * 2, 3);
                ([x, local, captured], $value)
            })
        }};
    }
    let (local, captured) = (30, 70);
    with_namesakes!(|x| [x, local, captured]);
}
