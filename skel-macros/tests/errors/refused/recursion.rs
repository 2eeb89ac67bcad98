//! Functions that call each other.

use skel::prelude::*;

#[kernel_fn]
fn is_even(n: u32) -> bool {
    n == 0 || is_odd(n - 1)
}

#[kernel_fn]
fn is_odd(n: u32) -> bool {
    n != 0 && is_even(n - 1)
}

fn main() {
    let _ = generate(4, kernel!(|i: usize| is_even(i as u32))).collect();
}
