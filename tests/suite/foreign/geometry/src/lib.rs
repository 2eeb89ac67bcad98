//! Kernel code for skel's tests to use from another crate.

use std::ops::{Add, AddAssign, Mul, Neg};

use num_traits::Float;
use skel::prelude::*;

/// A point of the plane.
#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
pub struct Point<T> {
    /// Eastward.
    pub x: T,
    /// Northward.
    pub y: T,
}

/// A half of the plane.
#[derive(Clone, Copy, Debug, PartialEq, Element)]
#[repr(u8)]
pub enum Side {
    /// Where `x` is negative.
    West,
    /// The rest.
    East,
}

#[kernel_fn]
impl<T: Float> Point<T> {
    /// The point with these coordinates.
    pub fn new(x: T, y: T) -> Self {
        Self { x, y }
    }

    /// Its distance from the origin.
    pub fn norm(&self) -> T {
        self.x.hypot(self.y)
    }

    /// The half that it lies in.
    pub fn side(self) -> Side {
        if self.x < T::zero() {
            Side::West
        } else {
            Side::East
        }
    }

    /// Turns it about the origin.
    pub fn rotate(&mut self, angle: T) {
        let (sin, cos) = angle.sin_cos();
        *self = Self::new(cos * self.x - sin * self.y, sin * self.x + cos * self.y);
    }
}

#[kernel_fn]
impl<T: Float> Add for Point<T> {
    type Output = Self;

    fn add(self, other: Self) -> Self::Output {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

#[kernel_fn]
impl<T: Float> AddAssign for Point<T> {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

#[kernel_fn]
impl<T: Float> Neg for Point<T> {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

#[kernel_fn]
impl<T: Float> Mul<T> for Point<T> {
    type Output = Self;

    fn mul(self, factor: T) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

#[kernel_fn]
impl Mul<Point<f32>> for f32 {
    type Output = Point<f32>;

    fn mul(self, point: Point<f32>) -> Point<f32> {
        point * self
    }
}

/// Points are equal when they share a unit square, so that no derived `==` can pass for this one.
#[kernel_fn]
impl<T: Float> PartialEq for Point<T> {
    fn eq(&self, other: &Self) -> bool {
        self.x.floor() == other.x.floor() && self.y.floor() == other.y.floor()
    }
}

/// A mean whose state is private.
#[derive(Clone, Copy, Debug, Default, Element)]
#[repr(C)]
pub struct Mean {
    count: u8,
    total: f64,
}

#[kernel_fn]
impl Mean {
    /// Takes in a value, and gives the mean so far.
    pub fn push(&mut self, value: f64) -> f64 {
        self.count += 1;
        self.total += value;
        self.total / f64::from(self.count)
    }
}

pub use curves::{cubic as smoothstep, polynomial};

/// Functions of one variable.
pub mod curves {
    use super::*;

    const RISE: [f32; 4] = [0.0, 0.0, 3.0, -2.0];

    /// The polynomial with these coefficients, the constant one first.
    #[kernel_fn]
    pub fn polynomial<T: Float>(coefficients: &[T], x: T) -> T {
        let mut value = T::zero();
        for &coefficient in coefficients.iter().rev() {
            value = value * x + coefficient;
        }
        value
    }

    /// A smooth rise from 0 to 1.
    #[kernel_fn]
    pub fn cubic(x: f32) -> f32 {
        polynomial(&RISE, saturate(x))
    }

    #[kernel_fn]
    fn saturate(x: f32) -> f32 {
        x.clamp(0.0, 1.0)
    }

    /// The logarithm of a number that must be positive.
    #[kernel_fn]
    pub fn logarithm(x: f32) -> f32 {
        assert!(x.min(1.0) > 0.0);
        x.ln()
    }
}
