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

/// As ndarray's.
struct Array2(Vec<f32>, usize);

impl std::ops::Index<[usize; 2]> for Array2 {
    type Output = f32;

    fn index(&self, [row, col]: [usize; 2]) -> &f32 {
        &self.0[row * self.1 + col]
    }
}

fn foreign_container(grid: Array2) {
    let _ = kernel!(|i: usize| grid[[i, 0]] + 1.0);
}

fn slice_out_of_a_branch(even: &[f32], odd: &[f32]) {
    let _ = kernel!(|i: usize| {
        let chosen = if i % 2 == 0 { even } else { odd };
        chosen[0]
    });
}

fn mutable_reference_assigned() {
    let _ = kernel!(|mut a: f32, mut b: f32| {
        let mut chosen = &mut a;
        chosen = &mut b;
        *chosen = 0.0;
        a + b
    });
}

#[kernel_fn]
fn function_parameter(_plain: Plain) -> f32 {
    1.0
}

#[derive(Clone, Copy, Element)]
struct Named {
    name: &'static str,
}

fn bare_closure(x: Vector<f32>) {
    let _ = x.map(|x: f32| x + 1.0);
}

fn main() {}
