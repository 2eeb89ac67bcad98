//! What the macros expand must share no more variables, and no fewer types, than it does in Rust.

#![allow(
    clippy::redundant_closure_call,
    clippy::needless_borrow,
    reason = "kernels must take these forms too"
)]

use std::iter;

use skel::prelude::*;

use super::{agree, numbers};

#[test]
fn a_result_is_not_the_variable_that_it_came_from() {
    agree!(
        numbers(),
        |x: i32| {
            let (mut y, option) = (x, Some(x));
            let (changed, kept) = (&mut (|| y)(), &(|| y)());
            *changed += 1;
            y += 10;
            ((|| option)().take(), option, *changed, *kept, y)
        },
        |x: i32| {
            let nested = || ((x, 1), 2);
            let (a, b, c) = (&mut nested().0.0, &mut (x..9).start, &mut (x, 1).0);
            *a += 1;
            *b += 2;
            *c += 3;
            (x, nested(), *a, *b, *c)
        },
        |x: i32| {
            let range = 0..x;
            (
                (&mut range.clone()).next(),
                (&mut (x..50)).next(),
                range.start,
                x,
            )
        },
        |x: i32| {
            let mut rows = [[x, 1], [2, 3]];
            rows.split_at_mut(1).1[0][1] = 7;
            rows.last_mut().unwrap().reverse();
            rows
        },
    );
}

#[test]
fn a_copy_of_a_closure_has_its_own_state() {
    agree!(
        numbers(),
        |mut x: i32| {
            let mut count = move || {
                x += 1;
                x
            };
            let (mut outer, shared) = (move || count(), &count);
            let mut copy = *shared;
            let (counts, lent) = ((outer(), copy()), &mut count);
            (counts, (*lent)(), (&mut *lent)(), count())
        },
        |x: i32| {
            let mut range = 0..x;
            let end = move || range.end;
            range.end += 5;
            (end(), range.end)
        },
    );
}

#[test]
fn all_calls_of_a_closure_agree_on_the_types_inside_iterators_and_closures() {
    agree!(
        numbers(),
        |x: i32| {
            let steps = || (0..x & 7).map(|_| 0.1);
            let narrow: f32 = steps().sum();
            (narrow, steps().map(|step| step as f64).sum::<f64>())
        },
        |x: i32| {
            let (zeros, zero) = (|| iter::once(0), 0);
            let is_zero = || move |value| value == 0;
            let byte: u8 = zeros().sum();
            let flipped: i64 = zeros().map(|zero| !zero as i64).sum();
            (
                byte,
                flipped,
                is_zero()(x as u8),
                is_zero()(zero),
                !zero as i64,
            )
        },
    );
}

#[test]
fn an_iterator_may_be_an_item() {
    agree!(numbers(), |x: i32| {
        let doubled = (0..x & 7).map(|k| 2 * k);
        iter::repeat_n(doubled, 2).flatten().sum::<i32>()
    });
}
