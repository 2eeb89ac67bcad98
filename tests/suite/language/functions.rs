//! `#[kernel_fn]` on functions, methods and operators.

use std::ops::{Add, AddAssign, Mul, Neg};

use num_traits::Float;
use skel::prelude::*;

use super::types::Point;
use super::{agree, numbers};

mod elsewhere {
    use skel::kernel_fn;

    #[kernel_fn]
    pub fn gcd(mut a: u32, mut b: u32) -> u32 {
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a
    }

    #[kernel_fn]
    pub fn lcm(a: u32, b: u32) -> u32 {
        if a == 0 || b == 0 {
            return 0;
        }
        a / gcd(a, b) * b
    }
}

use elsewhere::gcd as divisor;

#[kernel_fn]
impl<T: Float> Point<T> {
    fn new(x: T, y: T) -> Self {
        Self { x, y }
    }

    fn norm(&self) -> T {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    fn halve(&mut self) {
        let half = T::from(0.5).unwrap();
        *self = Self::new(self.x * half, self.y * half);
    }

    /// It has the name of a built-in method.
    fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.max(T::zero()))
    }
}

#[kernel_fn]
impl<T: Float> Add for Point<T> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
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
impl Mul<Point<f32>> for f32 {
    type Output = Point<f32>;

    fn mul(self, point: Point<f32>) -> Point<f32> {
        Point::new(self * point.x, self * point.y)
    }
}

#[kernel_fn]
fn horner<T: Float>(coefficients: &[T], x: T) -> T {
    let mut sum = T::zero();
    for &coefficient in coefficients.iter().rev() {
        sum = sum * x + coefficient;
    }
    sum
}

#[test]
fn functions_from_any_module() {
    let shared = 12;
    agree!(0..40, |x: u32| (
        divisor(x, 18),
        elsewhere::lcm(shared, x),
        divisor(shared, 8)
    ));
}

#[test]
fn methods_constructors_and_operators() {
    agree!(
        numbers(),
        |x: i32| {
            let mut points = [Point::new(x as f32, -3.0); 2];
            while points[x as usize % 2].norm() > 2.0 {
                points[x as usize % 2].halve();
            }
            points[0] += 0.3 * -points[1] + points[0].abs();
            (points, Point::norm(&points[0]))
        },
        |x: i32| {
            let mut shared = Point::<f64>::new(1.0, 2.0);
            if x > 3 {
                shared.halve();
            }
            shared
        },
    );
}

#[test]
fn generic_over_floats() {
    let captured = [0.1, 0.2, 0.3].as_slice();
    agree!(numbers(), |x: i32| (
        horner(captured, x as f64),
        horner(&[1.0, x as f32], 0.7)
    ));
}
