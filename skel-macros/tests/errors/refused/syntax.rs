//! What `kernel!` refuses at sight.

use skel::prelude::*;

fn allocation() {
    let _ = kernel!(|x: f32| vec![x; 3][0]);
    let _ = kernel!(|x: f32| *Box::new(x));
    let _ = kernel!(|x: [f32; 2]| x.to_vec()[0]);
}

fn input_and_output() {
    let _ = kernel!(|x: f32| println!("{x}"));
    let _ = kernel!(|x: usize| x + "text".len());
}

fn writes_to_captures(total: f32, table: [f32; 4]) {
    let _ = kernel!(|x: f32| total += x);
    let _ = kernel!(|i: usize| table[i] = 0.0);
    let _ = kernel!(|x: f32| {
        let total = &mut total;
        *total = x;
    });
}

fn expressions() {
    let _ = kernel!(|x: u32| unsafe { x.unchecked_add(1) });
    let _ = kernel!(|x: u32| x + line!());
}

fn iterators() {
    let _ = kernel!(|x: u32| (0..x).collect::<Vec<_>>().len());
    let _ = kernel!(|x: u32| (0..x).map(|i| i + 1));
    let _ = kernel!(|x: u32| {
        let mut calls = 0;
        let count = |i| {
            calls += 1;
            i
        };
        (0..x).map(count).zip(0..3).count() + calls
    });
    let _ = kernel!(|x: u32| {
        let step = if x > 0 { |i: u32| i + 1 } else { |i: u32| i - 1 };
        step(x)
    });
}

fn signatures() {
    let _ = kernel!(f32::sin);
    let _ = kernel!(|x| x);
    let _ = kernel!(|| 1);
}

fn what_only_scalar_code_would_obey() {
    let _ = kernel!(|mut x: u32| {
        #[cfg(any())]
        {
            x += 1;
        }
        x
    });
    let _ = kernel!(|x: f32| {
        let half = {
            use std::f32::consts::*;
            PI / 2.0
        };
        x * half
    });
}

fn rayon_s_habits() {
    let _ = kernel!(|(a, b)| a * b);
    let _ = kernel!(|&x| x);
}

#[allow(unused_imports)]
fn hidden_names() {
    use std::f32::consts;
    const K: f32 = 1.0;
    let _ = kernel!(|x: f32| {
        let wide = {
            use std::f64::consts::{self};
            consts::PI
        };
        wide as f32 + consts::PI * x
    });
    let _ = kernel!(|x: f32| {
        let inner = {
            const K: f32 = 2.0;
            K * x
        };
        (inner, Point { x:-K })
    });
}

fn main() {}
