//! A user's `Deref`, `Index`, `From` and `PartialEq`, which a kernel would pass by.

use skel::prelude::*;
use std::ops::{Deref, Index};

struct OneBased(Vec<i32>);

impl Deref for OneBased {
    type Target = [i32];

    fn deref(&self) -> &[i32] {
        &self.0
    }
}

impl Index<usize> for OneBased {
    type Output = i32;

    fn index(&self, at: usize) -> &i32 {
        &self.0[at - 1]
    }
}

fn captured(table: OneBased) {
    let _ = kernel!(|_: usize| table[1]);
}

#[derive(Clone, Copy, Element)]
struct Gains {
    left: f32,
    all: [f32; 2],
}

#[derive(Clone, Copy, Element)]
struct Second(f32, Gains);

impl Deref for Second {
    type Target = Gains;

    fn deref(&self) -> &Gains {
        &self.1
    }
}

#[kernel_fn]
fn left(gains: &Gains) -> f32 {
    gains.left
}

fn through_deref(shared: Second) {
    let _ = kernel!(|second: Second| (*second).left);
    let _ = kernel!(|_: usize| left(&shared));
    let _ = kernel!(|_: usize| {
        let copy = shared;
        copy.left
    });
    let _ = kernel!(|_: usize| {
        let gains: &Gains = &shared;
        gains.all
    });
}

#[derive(Clone, Copy, Element)]
#[repr(u8)]
enum Material {
    Water,
    Steel,
}

impl From<Material> for f32 {
    fn from(material: Material) -> f32 {
        [1000.0, 7850.0][material as usize]
    }
}

impl PartialEq<&Material> for Material {
    fn eq(&self, _: &&Material) -> bool {
        true
    }
}

fn of_an_enum() {
    let _ = kernel!(|material: Material| f32::from(material));
    let _ = kernel!(|a: Material, b: Material| a == &b);
}

mod private {
    #[derive(Clone, Copy, skel::Element)]
    pub struct Inner {
        pub size: u32,
    }

    #[derive(Clone, Copy, skel::Element)]
    pub struct Outer {
        size: u32,
        inner: Inner,
    }

    impl std::ops::Deref for Outer {
        type Target = Inner;

        fn deref(&self) -> &Inner {
            &self.inner
        }
    }
}

fn past_a_private_field() {
    let _ = kernel!(|outer: private::Outer| outer.size);
}

fn main() {}
