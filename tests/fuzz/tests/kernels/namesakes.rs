//! Methods and operators that mean something else than their built-in namesakes, and generic functions.
#![allow(dead_code, reason = "a few kernels may not use them all")]

use std::cmp::Ordering;
use std::ops::{Add, AddAssign, Div, Neg, Not};

use num_traits::NumCast;
use skel::prelude::*;

use crate::fixtures::Pair;

#[derive(Clone, Copy, Debug, Element)]
#[repr(i16)]
pub enum Turn {
    Left = -300,
    Ahead = 1,
    Right = 300,
    Back = 7,
}

const QUARTERS: [Turn; 4] = [Turn::Ahead, Turn::Right, Turn::Back, Turn::Left];

#[kernel_fn]
impl Turn {
    fn quarters(self) -> usize {
        match self {
            Self::Ahead => 0,
            Self::Right => 1,
            Self::Back => 2,
            Self::Left => 3,
        }
    }
}

/// Left and right count as one.
impl PartialEq for Turn {
    fn eq(&self, other: &Self) -> bool {
        (*self as i16).abs() == (*other as i16).abs()
    }
}

/// The order is against that of the discriminants, and `Back` has none.
impl PartialOrd for Turn {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        let order = (*other as i16).abs().cmp(&(*self as i16).abs());
        (order.is_eq() || ![self, other].contains(&&Self::Back)).then_some(order)
    }
}

#[kernel_fn]
impl Add for Turn {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        QUARTERS[(self.quarters() + other.quarters()) & 3]
    }
}

#[kernel_fn]
impl AddAssign for Turn {
    fn add_assign(&mut self, other: Self) {
        *self = other + other + *self;
    }
}

#[kernel_fn]
impl Not for Turn {
    type Output = Self;

    fn not(self) -> Self {
        self + Self::Back
    }
}

#[kernel_fn]
impl Pair {
    pub fn abs(self) -> Self {
        Self {
            tag: !self.tag,
            ..self
        }
    }

    pub fn min(self, other: Self) -> Self {
        if self.tag > other.tag { self } else { other }
    }

    pub fn len(&self) -> u8 {
        self.tag / 3
    }

    pub fn is_empty(&self) -> bool {
        self.value < 2
    }

    pub fn sin(&self) -> Turn {
        QUARTERS[self.value as usize % 4]
    }
}

pub trait Root {
    fn sqrt(&self) -> Self;
}

#[kernel_fn]
impl Root for Pair {
    fn sqrt(&self) -> Self {
        Self {
            value: self.value >> 2,
            ..*self
        }
    }
}

#[kernel_fn]
impl From<i64> for Pair {
    fn from(value: i64) -> Self {
        Self {
            tag: 9,
            value: !value,
        }
    }
}

impl Default for Pair {
    fn default() -> Self {
        Self { tag: 4, value: -40 }
    }
}

#[kernel_fn]
impl PartialEq for Pair {
    fn eq(&self, other: &Self) -> bool {
        self.tag & 1 == other.tag & 1
    }
}

#[kernel_fn]
impl Neg for Pair {
    type Output = Self;

    fn neg(self) -> Self {
        Self::from(self.value)
    }
}

/// It takes a zero.
#[kernel_fn]
impl Div<i64> for Pair {
    type Output = Self;

    fn div(self, by: i64) -> Self {
        Self {
            value: self.value / (by & 6 | 1),
            ..self
        }
    }
}

#[kernel_fn]
pub fn larger<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

#[kernel_fn]
pub fn narrow<T: NumCast>(x: i32) -> T {
    T::from(x).unwrap()
}
