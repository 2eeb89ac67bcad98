//! Calls of what has no `#[kernel_fn]`.

use skel::prelude::*;
use std::ops::{Add, Mul, Not};

#[derive(Clone, Copy, Element)]
struct Level(f32);

impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        self.0.abs() == other.0.abs()
    }
}

impl Level {
    fn new(x: f32) -> Self {
        Self(x)
    }

    fn get(&self) -> f32 {
        self.0
    }
}

#[kernel_fn]
impl Level {
    fn raise(&mut self, by: f32) {
        self.0 += by;
    }
}

impl Add for Level {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Mul<Level> for f32 {
    type Output = f32;

    fn mul(self, level: Level) -> f32 {
        self * level.0
    }
}

#[derive(Clone, Copy, Element)]
#[repr(u8)]
enum Side {
    Left,
    Right,
}

impl Not for Side {
    type Output = Self;

    fn not(self) -> Self {
        [Self::Right, Self::Left][self as usize]
    }
}

fn half(x: f32) -> f32 {
    x / 2.0
}

fn function() {
    let _ = kernel!(|x: f32| half(x).sqrt() + 1.0);
}

#[kernel_fn]
fn function_of_std(x: u32) -> u32 {
    std::hint::black_box(x)
}

fn function_of_another_crate() {
    let _ = kernel!(|x: f32| num_traits::clamp(x, 0.0, 1.0));
    let _ = kernel!(half);
}

trait Loudness {
    fn loudness(&self) -> f32;
}

impl Loudness for Level {
    fn loudness(&self) -> f32 {
        self.0
    }
}

fn method_of_a_trait() {
    let _ = kernel!(|level: Level| level.loudness());
}

fn captured_closure() {
    let double = |x: f32| 2.0 * x;
    let _ = kernel!(|x: f32| double(x));
}

fn constructor() {
    let _ = kernel!(|x: f32| Level::new(x));
}

fn method() {
    let _ = kernel!(|level: Level| level.get() * 2.0);
}

fn methods_of_std() {
    let _ = kernel!(|x: u32| x.to_string().len());
    let _ = kernel!(|x: char| x.to_uppercase().len());
}

fn operators() {
    let _ = kernel!(|a: Level, b: Level| a + b);
    let _ = kernel!(|a: Level, b: Level| a == b);
    let _ = kernel!(|a: f32, b: Level| a * b);
    let _ = kernel!(|side: Side| !side);
}

fn method_that_writes_to_a_capture(mut level: Level) {
    let _ = kernel!(|x: f32| level.raise(x));
}

fn main() {}
