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

fn dropped_items_are_out_of_reach() {
    let _ = kernel!(|x: i32| (0..x).map(|k| 9 / k).skip(1).cycle().nth(7));
    let _ = kernel!(|x: i32| (0..x).map_while(|k| k.checked_div(k)).step_by(2).nth(1));
}

fn a_loop_over_an_option(table: Vec<Option<f32>>) {
    let _ = kernel!(|x: f32| x * table.iter().flatten().sum::<f32>());
    let _ = kernel!(|x: Option<u32>| x.iter().sum::<u32>());
}

fn a_slice_is_kept(table: Vec<f32>) {
    let _ = kernel!(|x: f32| table.windows(2).find(|pair| pair[0] > x).unwrap()[1]);
    let _ = kernel!(|k: usize| {
        let half = if k > 1 { &table[..2] } else { &table[2..] };
        half[k]
    });
}

fn a_reference_is_returned(table: Vec<f32>) {
    let _ = generate(3, kernel!(|k: usize| table.get(k))).collect();
}

#[derive(Clone, Copy, Element)]
struct Fault(u8);

#[kernel_fn]
impl From<u8> for Fault {
    fn from(code: u8) -> Self {
        Self(code)
    }
}

#[kernel_fn]
fn an_error_is_converted(tried: Result<u8, u8>) -> Result<u8, Fault> {
    Ok(tried? + 1)
}

fn a_skipped_closure_changes_a_receiver() {
    let _ = kernel!(|mut x: Option<u8>| (0..3).map(|_| x.take()).zip(0..2).count());
}

fn main() {}
