//! What `#[kernel_fn]` and `#[derive(Element)]` refuse at sight.

use skel::prelude::*;

#[kernel_fn]
fn factorial(n: u32) -> u32 {
    if n == 0 { 1 } else { n * factorial(n - 1) }
}

#[kernel_fn]
fn first(items: &mut [f32]) -> &mut f32 {
    &mut items[0]
}

#[kernel_fn]
fn squares(n: u32) -> impl Iterator<Item = u32> {
    (0..n).map(|i| i * i)
}

#[kernel_fn]
struct NoFunction;

#[derive(Clone, Copy, Element)]
struct Level(f32);

impl Level {
    #[kernel_fn]
    fn get(self) -> f32 {
        self.0
    }
}

#[kernel_fn]
impl Level {
    fn abs(&mut self) {
        self.0 = 0.0;
    }
}

trait Double {
    fn double(self) -> Self;
}

#[kernel_fn]
impl Double for f32 {
    fn double(self) -> f32 {
        2.0 * self
    }
}

#[derive(Clone, Copy, Element)]
#[repr(C, packed)]
struct Packed(u8, u32);

#[derive(Clone, Copy, Element)]
union Bits {
    float: f32,
}

fn main() {}
