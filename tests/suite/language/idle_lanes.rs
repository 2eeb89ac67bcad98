//! Lane code overwrites a variable in idle lanes only if they never use it again.

use std::ops::AddAssign;

use skel::prelude::*;

use super::{agree, numbers};

#[test]
fn a_later_use_sees_the_lane_s_own_value() {
    agree!(
        numbers(),
        // In the other arm.
        |x: i32| {
            let mut level = 1;
            if x > 3 {
                level += 2;
                level * x
            } else {
                level
            }
        },
        // Earlier in the next round.
        |x: i32| {
            let (mut level, mut trace) = (1, 0);
            for round in 0..4 {
                trace = 7 * trace + level;
                if x % 4 == round {
                    level += 2;
                }
            }
            trace
        },
        // In an index whose base was named before.
        |x: i32| {
            let mut pair = [1, 2];
            pair[{
                if x > 3 {
                    pair[0] = 5;
                }
                0
            }]
        },
        // Through a reference.
        |x: i32| {
            let mut pair = (1, x);
            let alias = &mut pair;
            if x > 3 {
                alias.0 += 4;
            }
            pair
        },
    );
}

#[test]
fn variables_that_end_with_a_loop_stay_right_within_it() {
    let table = [3, 1, 4, 1, 5, 9, 2, 6];
    agree!(numbers(), |x: i32| {
        let (mut k, mut rest, mut sum) = (0, x, 0);
        while rest > 0 && k < table.len() {
            sum += table[k] * rest;
            rest -= 3;
            rest /= 1 + (k as i32 & 1);
            k += 1;
        }
        sum
    });
}

#[derive(Clone, Copy, Element)]
#[repr(C)]
struct Share(i32);

#[kernel_fn]
fn share_of(parts: i32) -> i32 {
    60 / parts
}

#[kernel_fn]
impl AddAssign<i32> for Share {
    fn add_assign(&mut self, parts: i32) {
        self.0 += share_of(parts);
    }
}

#[test]
fn an_assignment_that_can_fault_runs_only_in_active_lanes() {
    agree!(numbers(), |x: i32| {
        let (mut share, mut rest) = (Share(x), 100);
        if x == 0 {
            return 0;
        }
        share += x;
        rest /= x;
        share.0 + rest
    });
}
