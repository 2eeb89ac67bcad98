//! Iterators and closures whose state a kernel could not follow.

use skel::prelude::*;

fn a_reference_to_an_iterator_is_used_twice() {
    let _ = kernel!(|x: i32| {
        let mut all = 0..x;
        let rest = &mut all;
        (rest.count(), rest.count())
    });
    let _ = kernel!(|x: [i32; 4]| {
        let mut all = x.into_iter();
        let pair = (all.by_ref(), 1);
        (pair.0.nth(1), pair.0.nth(1))
    });
}

fn a_receiver_changes_under_map() {
    let _ = kernel!(|mut x: [i32; 3]| {
        let items = &mut x;
        items.map(|item| {
            items[2] += 1;
            item
        })
    });
}

#[kernel_fn]
fn a_parameter_may_be_skipped(mut f: impl FnMut(i32) -> i32) -> i32 {
    (0..5).map(|k| f(k)).take(3).rev().sum()
}

fn state_is_cloned() {
    let _ = kernel!(|mut x: i32| {
        let mut count = move || {
            x += 1;
            x
        };
        let counts = (0..2).map(move |_| count());
        counts.clone().sum::<i32>() + counts.sum::<i32>()
    });
}

fn main() {}
