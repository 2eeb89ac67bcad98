//! Ordinary mistakes, for which rustc's own message comes first.

use skel::prelude::*;

#[kernel_fn]
fn half(x: f32) -> f32 {
    x / 2.0
}

fn operands() {
    let _ = kernel!(|x: f32, n: u32| x * n);
}

fn operands_of_a_division() {
    let _ = kernel!(|x: f32, n: u32| x / n);
}

fn binding() {
    let _ = kernel!(|x: f32| {
        let y: f64 = x;
        y
    });
}

fn argument() {
    let _ = kernel!(|x: f64| half(x));
}

fn branches() {
    let _ = kernel!(|x: f32| if x > 0.0 { x } else { 0 });
}

fn field() {
    let _ = kernel!(|pair: (f32, f32)| pair.2);
}

fn method() {
    let _ = kernel!(|x: f32| x.root());
}

fn variable() {
    let _ = kernel!(|x: f32| x * gain);
}

fn immutable() {
    let _ = kernel!(|x: f32| {
        let y = x;
        y += 1.0;
        y
    });
}

#[kernel_fn]
fn result(x: f32) -> f64 {
    x + 1.0
}

fn main() {}
