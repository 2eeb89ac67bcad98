//! Functions, methods and operators that another crate defines.

use geometry::curves::cubic as renamed;
use geometry::{Mean, Point, Side};
use skel::prelude::*;
use skel::{ErrorKind, math};

use super::{agree, agree_with_itself, numbers};
use crate::support::assert_error;

fn points() -> Vec<Point<f32>> {
    numbers()
        .windows(2)
        .map(|pair| Point::new(pair[0], pair[1]))
        .collect()
}

#[test]
fn functions_are_found_by_any_path() {
    let plain = |x: f32| {
        let t = x.clamp(0.0, 1.0);
        (-2.0 * t + 3.0) * t * t
    };
    let paths = kernel!(|x: f32| [
        renamed(x),
        geometry::smoothstep(x),
        ::geometry::curves::cubic(x)
    ]);
    agree(&numbers(), paths, |x| [plain(x); 3]);
}

#[test]
fn a_generic_function_takes_a_table() {
    let table = Vector::from(vec![0.1, -0.7, 1.3]);
    let both = kernel!(|x: f64| (
        geometry::polynomial(table, x),
        geometry::polynomial::<f64>(&table[1..], x)
    ));
    agree(&numbers(), both, |x| {
        ((1.3 * x - 0.7) * x + 0.1, 1.3 * x - 0.7)
    });
}

#[test]
fn methods_use_skels_float_functions() {
    let turn = kernel!(|mut p: Point<f32>| {
        if p.side() == Side::West {
            p.rotate(p.y);
        }
        (p, p.norm(), Point::norm(&p))
    });
    agree(&points(), turn, |Point { x, y }| {
        let (sin, cos) = (math::sin(y), math::cos(y));
        let (x, y) = if x < 0.0 {
            (cos * x - sin * y, sin * x + cos * y)
        } else {
            (x, y)
        };
        (Point { x, y }, math::hypot(x, y), math::hypot(x, y))
    });
}

#[test]
fn operators_are_the_other_crates() {
    let shift = Point::new(0.25, 0.5);
    agree_with_itself!(&points(), |p: Point<f32>| {
        let mut q = 0.3 * p + -shift * p.x;
        while q.x < 2.0 {
            q += shift;
        }
        (q, p == p + shift, p != p * 1.1)
    });
}

#[test]
fn private_fields_carry_state() -> skel::Result<()> {
    let mut means = Vector::filled(19, Mean::default());
    let step = kernel!(|mean: &mut Mean, item: usize, step: usize| mean.push((item * step) as f64));
    let history = means.unfold(4, step).collect()?;
    let expected: Vec<_> = (0..4 * 19)
        .map(|i| f64::from(i / 19 * (i % 19)) / 2.0)
        .collect();
    assert_eq!(history.as_slice()?, expected);
    Ok(())
}

#[test]
fn a_fault_names_the_other_crates_file() {
    let x = Vector::from(numbers::<f32>());
    let sum = x
        .map(kernel!(|x: f32| geometry::curves::logarithm(x)))
        .sum();
    assert_error(
        sum,
        ErrorKind::Fault,
        &["geometry", "lib.rs:", "assertion failed: x.min(1.0) > 0.0"],
    );
}
