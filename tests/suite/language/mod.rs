//! The kernel language: each test compares kernels with the same code as plain Rust.

mod abstraction;
mod aliasing;
mod bindings;
mod captures;
mod casts;
mod characters;
mod checked;
mod closures;
mod comparisons;
mod constants;
mod control;
mod conversions;
mod division;
mod dropped_items;
mod enums;
mod everyday;
mod faults;
mod floats;
mod functions;
mod idle_lanes;
mod inference;
mod integers;
mod iterators;
mod look_ups;
mod loops;
mod math;
mod names;
mod options;
mod order;
mod references;
mod slices;
mod std_faults;
mod stored_references;
mod traps;
mod types;
mod wide;

use std::fmt::Debug;

use skel::prelude::*;

/// A kernel's result for each input.
fn run<T: Element, R: Element>(inputs: &[T], kernel: impl Kernel<T, Output = R>) -> Vec<R> {
    let results = Vector::from(inputs.to_vec()).map(kernel).collect();
    results.and_then(Vector::into_vec).unwrap()
}

/// `Debug` tells all floats apart, zeros included, except for NaNs.
#[track_caller]
fn assert_same<T: Debug, R: Debug>(inputs: &[T], actual: &[R], expected: impl Iterator<Item = R>) {
    assert_eq!(actual.len(), inputs.len());
    for ((input, actual), expected) in inputs.iter().zip(actual).zip(expected) {
        assert_eq!(
            format!("{actual:?}"),
            format!("{expected:?}"),
            "for {input:?}"
        );
    }
}

/// Runs each closure over the inputs, as a kernel and as plain Rust. The kernels
/// are zipped, so that they make one device program.
macro_rules! agree {
    ($inputs:expr, $first:expr $(, $rest:expr)* $(,)?) => {{
        let inputs: Vec<_> = $inputs.into_iter().collect();
        let items = Vector::from(inputs.clone());
        let actual = items.map(kernel!($first)) $(.zip(items.map(kernel!($rest))))* .collect();
        let each = || inputs.iter().copied();
        let expected = each().map($first) $(.zip(each().map($rest)))*;
        super::assert_same(&inputs, &actual.and_then(Vector::into_vec).unwrap(), expected);
    }};
}
use agree;

/// Two groups of lanes that differ, one whose lanes are alike, and a tail.
fn numbers() -> Vec<i32> {
    (-8..24).chain([5; 16]).chain([100, -100, 0]).collect()
}

fn pairs<T: Copy>(values: &[T]) -> Vec<(T, T)> {
    let with = |a| values.iter().map(move |&b| (a, b));
    values.iter().copied().flat_map(with).collect()
}

/// The boundary values of an integer type, and some ordinary ones.
macro_rules! integer_values {
    ($ty:ty) => {{
        let ordinary = [0, 1, -1, 2, -2, 3, -7, 31, 64, 0x1234_5678_9abc_def5_i64];
        let (min, max) = (<$ty>::MIN, <$ty>::MAX);
        let mut values = ordinary.map(|value| value as $ty).to_vec();
        values.extend([min, min + 1, max, max - 1, max / 2, max / 2 + 1]);
        values
    }};
}
use integer_values;

/// The boundary values of a float type, and some ordinary ones, with both signs.
macro_rules! float_values {
    ($ty:ty) => {{
        let (least, whole) = (<$ty>::from_bits(1), 1.0 / <$ty>::EPSILON);
        let small = [0.0, least, <$ty>::MIN_POSITIVE - least, <$ty>::MIN_POSITIVE];
        let ordinary = [0.3, <$ty>::next_down(0.5), 0.5, 1.0, 1.5, 2.5, 7.0];
        let large = [whole - 0.5, whole + 1.0, 3e19, <$ty>::MAX, <$ty>::INFINITY];
        let positive = small.into_iter().chain(ordinary).chain(large);
        let signed = positive.flat_map(|value: $ty| [value, -value]);
        signed.chain([<$ty>::NAN]).collect::<Vec<$ty>>()
    }};
}
use float_values;

/// Checks a fault's cause, and that its place is the first line of the calling file that has `code`.
macro_rules! assert_fault {
    ($result:expr, $code:expr, $cause:expr $(,)?) => {{
        let mut lines = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", file!())).lines();
        let line = lines.position(|line| line.contains($code)).unwrap() + 1;
        $crate::support::assert_error(
            $result.and_then(Vector::into_vec),
            skel::ErrorKind::Fault,
            &[&format!("{}:{line}:", file!()), $cause],
        )
    }};
}
use assert_fault;
