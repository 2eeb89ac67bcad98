//! Captures that Rust itself forbids.

use skel::prelude::*;

union Either {
    flag: bool,
    byte: u8,
}

fn field_of_a_union(either: Either) {
    let _ = kernel!(|x: bool| x & either.flag);
}

fn borrowed_for_too_long(gain: f32) -> impl Kernel<f32, Output = f32> {
    kernel!(|x: f32| gain * x)
}

fn main() {}
