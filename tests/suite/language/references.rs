//! References and slices, in variables and as parameters.

use skel::prelude::*;

use super::types::Point;
use super::{agree, numbers};

#[kernel_fn]
fn exchange(a: &mut i32, b: &mut i32) {
    (*a, *b) = (*b, *a);
}

#[kernel_fn]
fn sort(items: &mut [i32]) {
    for end in 1..items.len() {
        let mut at = end;
        while at > 0 && items[at - 1] > items[at] {
            (items[at - 1], items[at]) = (items[at], items[at - 1]);
            at -= 1;
        }
    }
}

#[kernel_fn]
fn across(point: &Point<i32>, scale: &i32) -> i32 {
    let Point { x, y } = point;
    x * scale - *y
}

#[kernel_fn]
fn ends(items: &[i32]) -> i32 {
    match items {
        [] => -1,
        [only] => *only,
        [first, .., last] => first * 10 + last,
    }
}

#[test]
fn writes_through_references() {
    agree!(
        numbers(),
        |x: i32| {
            let (mut items, mut shared) = ([1, 2, 3], 7);
            if x > 2 {
                exchange(&mut items[x as usize % 3], &mut shared);
            }
            (items, shared)
        },
        |x: i32| {
            let mut points = [Point { x, y: 1 }; 2];
            let point = &mut points[x as usize % 2];
            point.y += x;
            let Point { x, y } = point;
            exchange(x, y);
            points
        },
        |x: i32| {
            let mut items = [9, x, 4, -x, 0];
            sort(&mut items[x as usize % 3..]);
            let head = &mut items[..2];
            head[1] += 1;
            items[1..][0] *= 2;
            items
        },
        |x: i32| {
            let mut shared = [1, 2, 3];
            shared[1..][0] = 5;
            shared[x as usize % 3]
        },
    );
}

#[test]
fn one_function_reads_every_kind_of_memory() {
    const FIXED: [Point<i32>; 2] = [Point { x: 1, y: 2 }, Point { x: 3, y: 4 }];
    let (points, origin) = ([Point { x: 5, y: 6 }; 2].as_slice(), Point { x: 7, y: 8 });
    let table = [3, 1, 4].as_slice();
    agree!(
        numbers(),
        |x: i32| table[1..][x as usize % 2],
        |x: i32| {
            let at = x as usize % 2;
            [
                across(&FIXED[at], &x),
                across(&points[at], &2),
                across(&origin, &table[at]),
                across(&Point { x, y: 0 }, &(x + 1)),
            ]
        },
        |x: i32| [
            ends(&table[..x as usize % 4]),
            ends(&[x, 2][x as usize % 3..]),
            ends(&[x])
        ],
    );
}
