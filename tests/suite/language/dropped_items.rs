//! A closure runs for the same items on every backend, also for those that a later adaptor drops.

#![allow(clippy::iter_nth, reason = "kernels must take these forms too")]

use std::iter;

use skel::ErrorKind;
use skel::prelude::*;

use super::{agree, numbers};

/// Each chain starts from `$items`, whose closure faults at one of five items. Its range has the items that are computed.
macro_rules! computed {
    ($items:ident: $($case:literal => $chain:expr, $range:expr;)*) => {
        let plain = |case: u8| {
            let $items = (0..5).map(|k: i32| 60 / (k ^ 7));
            match case { $($case => $chain,)* _ => 0 }
        };
        let kernel = kernel!(|case: u8, bad: i32| {
            let $items = (0..5).map(|k: i32| 60 / (k ^ bad));
            match case { $($case => $chain,)* _ => 0 }
        });
        let run = |case: u8, bad: i32| Vector::filled(17, (case, bad)).map(&kernel).collect_vec();
        for (case, computed) in [$(($case, $range)),*] {
            assert_eq!(run(case, 7).unwrap(), [plain(case); 17], "case {case}");
            for bad in 0..5 {
                let fault = run(case, bad).err().map(|error| error.kind());
                let expected = computed.contains(&bad).then_some(ErrorKind::Fault);
                assert_eq!(fault, expected, "case {case}, item {bad}");
            }
        }
    };
}

#[test]
fn a_dropped_item_faults_on_every_backend_or_on_none() {
    computed! { items:
        0 => items.take(3).rev().sum::<i32>(), 0..5;
        1 => items.step_by(3).rev().fold(0, |all, item| 9 * all + item), 0..5;
        2 => items.skip(2).rev().sum::<i32>(), 2..5;
        3 => items.skip(9).take(2).sum::<i32>(), 0..5;
        4 => items.take(0).rev().nth(1).unwrap_or(-1), 0..0;
        5 => items.zip(0..3).map(|(a, b)| a * b).sum::<i32>(), 0..3;
        6 => items.zip(0..3).rev().map(|(a, b)| a * b).sum::<i32>(), 0..5;
        7 => items.skip(1).zip(0..2).map(|(a, b)| a * b).sum::<i32>(), 0..3;
        8 => items.filter(|&item| item > 0).zip(0..4).count() as i32, 0..4;
        9 => items.zip((0..9).filter(|&k| k < 2)).count() as i32, 0..2;
        10 => iter::zip(1..3, items.step_by(2)).map(|(a, b)| a * b).sum::<i32>(), 0..3;
        11 => items.enumerate().rev().take(2).rev().map(|(at, a)| at as i32 * a).sum::<i32>(), 0..5;
    }
}

#[test]
fn a_closure_that_may_be_skipped_calls_methods_of_a_mutable_variable() {
    agree!(numbers(), |mut x: i32| {
        x += 3;
        let ones = (0..4).map(|k| (k < x).then_some(x.count_ones()).map_or(0, |n| n + 1));
        ones.zip(1..4).map(|(a, b)| a * b).sum::<u32>()
    });
}
