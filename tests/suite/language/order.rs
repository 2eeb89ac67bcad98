//! The order in which the sides of a compound assignment, and indices, are computed.

use std::ops::AddAssign;

use skel::prelude::*;

use super::{agree, assert_same, numbers, run};

#[derive(Clone, Copy, Debug, Element)]
struct Total(i32);

#[kernel_fn]
impl AddAssign for Total {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

#[kernel_fn]
fn next(counter: &mut usize) -> usize {
    *counter += 1;
    *counter - 1
}

#[test]
fn the_value_comes_first_only_between_primitives() {
    agree!(
        numbers(),
        |n: i32| {
            let (mut at, mut totals, mut plain) = (n as usize & 1, [Total(0); 8], [1; 8]);
            totals[next(&mut at)] += Total(10 + next(&mut at) as i32);
            plain[next(&mut at)] += 10 + next(&mut at) as i32;
            plain[next(&mut at)] /= next(&mut at) as i32 - 9;
            (totals, plain)
        },
        |n: i32| {
            // A reference on the right makes the operator a call.
            let (mut at, mut plain) = (n as usize & 1, [0; 4]);
            plain[at] += &(next(&mut at) as i32 + 5);
            plain
        },
        |n: i32| {
            let (mut at, mut totals) = (n as usize & 1, [Total(0); 4]);
            let alias = &at;
            totals[*alias] += {
                at += 2;
                Total(at as i32)
            };
            let counter = &mut at;
            totals[*counter] += Total(next(counter) as i32);
            totals
        },
        |n: i32| {
            let (mut at, mut totals) = (0, [Total(n); 4]);
            for round in 0..3 {
                totals[next(&mut at)] += if round == n & 3 { continue } else { totals[3] };
            }
            (totals, at)
        },
    );
}

#[test]
fn in_generic_code_the_place_comes_first() {
    fn tally<T: Element + AddAssign>() -> impl Kernel<[T; 2], Output = [T; 2]> {
        kernel!(|items: [T; 2]| {
            let (mut at, mut sums) = (0, items);
            sums[next(&mut at)] += items[next(&mut at)];
            sums
        })
    }
    let inputs = [[1, 10]; 17];
    assert_same(&inputs, &run(&inputs, tally()), std::iter::repeat([11, 10]));
}

#[test]
fn an_index_may_change_an_earlier_one_or_read_the_array() {
    agree!(numbers(), |n: i32| {
        let (mut at, mut grid) = (n as usize & 1, [[0, 1], [1, 0]]);
        let first = grid[at][next(&mut at)];
        at = 0;
        grid[next(&mut at)][grid[0][1]] = 7;
        let mut shared = 1;
        (
            first,
            grid,
            [[1, 2], [3, 4]][shared][{
                shared += 5;
                shared - 6
            }],
        )
    });
}
