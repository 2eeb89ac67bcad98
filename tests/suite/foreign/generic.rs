//! Kernels, functions and structs that are generic over `num_traits::Float`.

use std::fmt::Debug;

use geometry::Point;
use num_traits::Float;
use skel::math;
use skel::prelude::*;

use super::{agree, agree_with_itself, numbers};

macro_rules! in_both_widths {
    ($($name:ident)*) => {
        mod single {
            $(#[test] fn $name() { super::$name::<f32>() })*
        }

        mod double {
            $(#[test] fn $name() { super::$name::<f64>() })*
        }
    };
}

in_both_widths!(constants conversions paths structs sums);

fn constants<T: Float + Element + Debug>() {
    let gain = T::from(1.1).unwrap();
    agree_with_itself!(&numbers(), |x: T| {
        let y = if x > T::zero() {
            x * T::from(0.1).unwrap()
        } else {
            T::one() / x
        };
        [
            y * gain + T::epsilon(),
            y.max(T::neg_infinity()),
            T::max_value() / y,
        ]
    });
}

fn conversions<T: Float + Element + Debug>() {
    agree_with_itself!(&numbers(), |x: T| {
        let mut total = T::zero();
        for i in 1..5_u32 {
            total = total + x / T::from(i).unwrap() + T::from(0.1 * f64::from(i)).unwrap();
        }
        total
    });
}

fn paths<T: Float + Element + Debug>() {
    let forms = kernel!(|x: T| [
        x.sin(),
        T::sin(x),
        Float::sin(x),
        <T as Float>::sin(x),
        Float::sqrt(T::abs(x))
    ]);
    agree(&numbers(), forms, |x| {
        let sin = math::sin(x);
        [sin, sin, sin, sin, x.abs().sqrt()]
    });
}

#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
struct Path<T, const N: usize> {
    closed: bool,
    corners: [Point<T>; N],
}

#[kernel_fn]
impl<T, const N: usize> Path<T, N>
where
    T: Float,
{
    fn length(&self) -> T {
        let mut length = T::zero();
        for i in usize::from(!self.closed)..N {
            length = length + (self.corners[i] + -self.corners[(i + N - 1) % N]).norm();
        }
        length
    }
}

fn structs<T: Float + Element + Debug>() {
    agree_with_itself!(&numbers(), |x: T| {
        let corner = Point::new(x, T::one());
        let path = Path {
            closed: x < T::zero(),
            corners: [corner, corner * x, -corner],
        };
        (path, path.length())
    });
}

fn sums<T: Float + Element + Debug>() {
    let squares = generate(100, kernel!(|i: usize| T::from(i).unwrap().powi(2)));
    assert_eq!(squares.sum().unwrap(), T::from(328_350).unwrap());
}
