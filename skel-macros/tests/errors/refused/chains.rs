//! What a program that was written for iterators meets first.

use skel::prelude::*;

fn vec_as_an_input(x: &Vector<f32>, y: Vec<f32>) {
    let _ = x.zip(&y);
}

fn update_through_a_reference(mut x: Vector<f32>) {
    let _ = x.update(kernel!(|x: &mut f32| *x *= 2.0));
}

fn sum_of_flags(flags: Vector<bool>) {
    let _ = flags.sum();
}

fn max_of_pairs(pairs: Vector<(f32, f32)>) {
    let _ = pairs.max();
}

fn main() {}
