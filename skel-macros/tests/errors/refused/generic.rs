//! Operators on a type parameter that stands for an enum. They could make a value that is no variant.

use skel::prelude::*;
use std::ops::{Add, Not};

#[derive(Clone, Copy, Element)]
#[repr(u8)]
enum Side {
    Left,
    Right,
}

#[kernel_fn]
impl Add for Side {
    type Output = Self;

    fn add(self, _: Self) -> Self {
        self
    }
}

#[kernel_fn]
impl Not for Side {
    type Output = Self;

    fn not(self) -> Self {
        [Self::Right, Self::Left][self as usize]
    }
}

fn twice<T: Element + Add<Output = T>>() -> impl Kernel<T, Output = T> {
    kernel!(|x: T| x + x)
}

#[kernel_fn]
fn flip<T: Not<Output = T>>(x: T) -> T {
    !x
}

fn main() {
    let sides = Vector::filled(4, Side::Right);
    let _ = sides.map(twice()).collect();
    let _ = sides.map(kernel!(|side: Side| flip(side))).collect();
}
