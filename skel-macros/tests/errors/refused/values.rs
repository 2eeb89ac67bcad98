//! Values that are not elements.

use skel::prelude::*;

#[derive(Clone, Copy)]
struct Plain(f32);

fn capture(plain: Plain) {
    let _ = kernel!(|x: f32| {
        let copy = plain;
        x * copy.0
    });
}

fn capture_of_a_table(table: Vec<Plain>) {
    let _ = kernel!(|i: usize| table[i].0);
}

fn parameter() {
    let _ = kernel!(|_plain: Plain| 1.0);
}

fn result() {
    let _ = kernel!(|x: f32| &x);
}

fn wide_integer() {
    let _ = kernel!(|x: u64| x as u128);
}

fn reference_out_of_a_branch() {
    let _ = kernel!(|a: f32, b: f32| {
        let larger = if a > b { &a } else { &b };
        *larger
    });
}

fn reference_assigned() {
    let _ = kernel!(|a: f32, b: f32| {
        let mut chosen = &a;
        chosen = &b;
        *chosen
    });
}

#[kernel_fn]
fn function_parameter(_plain: Plain) -> f32 {
    1.0
}

#[derive(Clone, Copy, Element)]
struct Named {
    name: char,
}

fn bare_closure(x: Vector<f32>) {
    let _ = x.map(|x: f32| x + 1.0);
}

fn main() {}
