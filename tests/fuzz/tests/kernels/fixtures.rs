//! The types and functions that generated kernels use.
#![allow(dead_code, reason = "a few kernels may not use them all")]

use std::ops::{Add, AddAssign};

use skel::prelude::*;

pub type Input = (Nest, f32, i32);

/// What every kernel captures, beside a table.
#[derive(Clone, Copy)]
pub struct Shared {
    pub nest: Nest,
    pub gain: f32,
    pub count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Element)]
#[repr(u8)]
pub enum Mode {
    Off,
    Low = 3,
    High = 200,
}

#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
pub struct Pair {
    pub tag: u8,
    pub value: i64,
}

#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
pub struct Nest {
    pub mode: Mode,
    pub weights: [f32; 2],
    pub pair: Pair,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Element)]
pub enum Token {
    End,
    Byte(u8),
    Span { value: i64, is_open: bool },
    Real(f32),
}

#[kernel_fn]
pub trait Heavy {
    fn mass(&self) -> u64;

    fn doubled(&self) -> u64 {
        self.mass() << 1
    }
}

#[kernel_fn]
impl Heavy for Pair {
    fn mass(&self) -> u64 {
        self.tag.into()
    }
}

#[kernel_fn]
impl Heavy for Token {
    fn mass(&self) -> u64 {
        mix_token(0, *self) & 255
    }

    fn doubled(&self) -> u64 {
        self.mass() * 3
    }
}

#[kernel_fn]
pub fn heavier(a: impl Heavy, b: impl Heavy) -> u64 {
    a.doubled().max(b.doubled())
}

#[kernel_fn]
pub fn twice<T>(mut f: impl FnMut(T) -> T, x: T) -> T {
    let once = f(x);
    f(once)
}

#[kernel_fn]
impl Pair {
    pub fn weight(&self) -> i64 {
        self.value >> (self.tag & 7)
    }

    pub fn bump(&mut self, by: i64) -> u8 {
        if by & 1 == 0 {
            return self.tag;
        }
        self.value = self.value.wrapping_add(by);
        self.tag ^= 5;
        1
    }
}

#[kernel_fn]
impl Add for Pair {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            tag: self.tag.wrapping_sub(other.tag),
            value: self.value.wrapping_add(other.value),
        }
    }
}

#[kernel_fn]
impl AddAssign for Pair {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// Steps a counter, and gives its old value.
#[kernel_fn]
pub fn advance(counter: &mut i32) -> i32 {
    let old = *counter;
    *counter = old.wrapping_add(3);
    old
}

/// Some kernels import it as `advance`.
#[kernel_fn]
pub fn retreat(counter: &mut i32) -> i32 {
    *counter = counter.wrapping_sub(STEP);
    *counter
}

/// Some kernels have their own.
pub const STEP: i32 = 5;

#[kernel_fn]
pub fn mix(trace: u64, value: u64) -> u64 {
    (trace ^ trace >> 29).wrapping_mul(31).wrapping_add(value)
}

/// All NaNs count as one.
#[kernel_fn]
pub fn mix_float(trace: u64, value: f64) -> u64 {
    mix(trace, if value.is_nan() { 7 } else { value.to_bits() })
}

#[kernel_fn]
pub fn mix_token(trace: u64, token: Token) -> u64 {
    match token {
        Token::End => mix(trace, 1),
        Token::Byte(byte) => mix(trace, 256 + byte as u64),
        Token::Span { value, is_open } => mix(mix(trace, value as u64), is_open as u64),
        Token::Real(value) => mix_float(trace, value as f64),
    }
}

/// What the plain closures call in place of std's methods.
pub trait OwnMath {
    fn skel_exp(self) -> Self;
    fn skel_ln(self) -> Self;
    fn skel_sin(self) -> Self;
    fn skel_ln_1p(self) -> Self;
    fn skel_cbrt(self) -> Self;
    fn skel_min(self, other: Self) -> Self;
    fn skel_max(self, other: Self) -> Self;
}

macro_rules! own_math {
    ($($ty:ty),*) => {$(
        impl OwnMath for $ty {
            fn skel_exp(self) -> Self {
                skel::math::exp(self)
            }

            fn skel_ln(self) -> Self {
                skel::math::ln(self)
            }

            fn skel_sin(self) -> Self {
                skel::math::sin(self)
            }

            fn skel_ln_1p(self) -> Self {
                skel::math::ln_1p(self)
            }

            fn skel_cbrt(self) -> Self {
                skel::math::cbrt(self)
            }

            // Rust may give either of two zeros, and skel gives the second.
            fn skel_min(self, other: Self) -> Self {
                if self == other { other } else { self.min(other) }
            }

            fn skel_max(self, other: Self) -> Self {
                if self == other { other } else { self.max(other) }
            }
        }
    )*};
}

own_math!(f32, f64);
