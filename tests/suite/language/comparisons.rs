//! Comparisons that are written by hand, and the zero that `min` and `max` pick.

use std::cmp::Ordering;

use num_traits::Float;
use skel::prelude::*;

use super::{agree, assert_same, pairs, run};

#[derive(Clone, Copy, Debug, PartialEq, Element)]
#[repr(u8)]
enum Priority {
    High,
    Low,
}

impl PartialOrd for Priority {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        (*other as u8).partial_cmp(&(*self as u8))
    }
}

#[derive(Clone, Copy, Debug, Element)]
#[repr(i16)]
enum Answer {
    No = -700,
    Unknown = 2,
    Yes = 700,
}

/// As in SQL, `Unknown` is neither equal nor unequal.
impl PartialEq for Answer {
    fn eq(&self, other: &Self) -> bool {
        matches!((self, other), (Self::No, Self::No) | (Self::Yes, Self::Yes))
    }

    #[expect(clippy::partialeq_ne_impl, reason = "it is no negation")]
    fn ne(&self, other: &Self) -> bool {
        matches!((self, other), (Self::No, Self::Yes) | (Self::Yes, Self::No))
    }
}

impl PartialEq<Priority> for Answer {
    fn eq(&self, other: &Priority) -> bool {
        matches!((self, other), (Self::Yes, Priority::High))
    }
}

#[kernel_fn]
fn larger<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

#[test]
fn an_enum_has_the_order_that_was_written_for_it() {
    assert_eq!(
        run(
            &[Priority::High; 32],
            kernel!(|p: Priority| p > Priority::Low)
        ),
        [true; 32]
    );
    let shared = Priority::Low;
    agree!(
        pairs(&[Priority::High, Priority::Low]).repeat(9),
        |(a, b): (Priority, Priority)| [a < b, a <= b, a > b, a >= b, a == b],
        |(a, b): (Priority, Priority)| (larger(a, b), shared < Priority::High),
    );
}

#[test]
fn an_enum_has_the_equality_that_was_written_for_it() {
    agree!(
        pairs(&[Answer::No, Answer::Unknown, Answer::Yes]).repeat(4),
        |(a, b): (Answer, Answer)| (a == b, a != b, a == Priority::High, b != Priority::High),
        // Patterns do not ask `PartialEq`.
        |(a, _): (Answer, Answer)| matches!(a, Answer::Unknown),
    );
}

fn extremes<T: Float + Element>() -> impl Kernel<(T, T), Output = [T; 4]> {
    kernel!(|a: T, b: T| [a.min(b), a.max(b), T::min(a, b), Float::max(a, b)])
}

#[test]
fn min_and_max_give_the_second_of_two_zeros() {
    let zeros = pairs(&[0.0_f32, -0.0]).repeat(9);
    assert_same(
        &zeros,
        &run(&zeros, extremes()),
        zeros.iter().map(|pair| [pair.1; 4]),
    );
    let wide = pairs(&[0.0_f64, -0.0]).repeat(9);
    assert_same(
        &wide,
        &run(&wide, extremes()),
        wide.iter().map(|pair| [pair.1; 4]),
    );

    // A compiler that knows an operand, or both, must not pick another.
    let shared = -0.0_f32;
    let known = kernel!(|a: f32, _: f32| [
        a.max(0.0),
        0.0_f32.min(a),
        f32::max(0.0, -0.0),
        shared.min(0.0)
    ]);
    assert_same(
        &zeros,
        &run(&zeros, known),
        zeros.iter().map(|pair| [0.0, pair.0, -0.0, 0.0]),
    );
}

#[test]
fn a_choice_by_comparison_with_zero_keeps_the_sign_of_zero() {
    // Plain Rust cannot be the reference: the optimiser of Rust 1.95 gets two of these wrong.
    let chosen = kernel!(|x: f32| [
        larger(larger(0.0, x), 0.0) as f64,
        (if x < 0.0 { x } else { 0.0 }) as f64,
        (if x >= 0.0 { 0.0 } else { x }) as f64,
        if x as f64 <= 0.0 { x as f64 } else { 0.0 },
    ]);
    let inputs = [0.0_f32, -0.0, 1.0, -1.0].repeat(9);
    let expected = [
        [0.0; 4],
        [0.0, 0.0, 0.0, -0.0],
        [1.0, 0.0, 0.0, 0.0],
        [0.0, -1.0, -1.0, -1.0],
    ];
    assert_same(
        &inputs,
        &run(&inputs, chosen),
        expected.repeat(9).into_iter(),
    );
}

/// A maximum of a maximum, and a minimum that is widened, by each way to compare. Both are computed
/// from an item and from a capture, which lane code keeps scalar.
macro_rules! assert_ties {
    ($(|$a:ident, $b:ident| $at_most:expr;)*) => {$(
        for x in [0.0_f32, -0.0, 1.0, -1.0] {
            let chosen = kernel!(|item: f32| {
                let larger = |$a: f32, $b: f32| if $at_most { $b } else { $a };
                let smaller = |$a: f64, $b: f64| if $at_most { $a } else { $b };
                [
                    larger(larger(0.0, item), 0.0) as f64,
                    larger(larger(0.0, x), 0.0) as f64,
                    smaller(item as f64, 0.0),
                    smaller(x as f64, 0.0),
                ]
            });
            let (high, low) = if x == 1.0 { (1.0, 0.0) } else { (0.0, f64::from(x)) };
            let expected = [[high, high, low, low]; 20];
            assert_same(&[x; 20], &run(&[x; 20], chosen), expected.into_iter());
        }
    )*};
}

#[test]
fn every_way_to_compare_keeps_the_sign_of_zero() {
    assert_ties! {
        |a, b| a <= b;
        |a, b| &a <= &b;
        |a, b| (a, 1) <= (b, 1);
        |a, b| a.partial_cmp(&b) != Some(Ordering::Greater);
        |a, b| (-9.0..=b).contains(&a);
    }
}

#[test]
fn a_pattern_that_ends_at_zero_keeps_the_sign_of_zero() {
    const ZERO: f64 = 0.0;
    let chosen = kernel!(|x: f32| [
        match x as f64 {
            wide @ ..=0.0 => wide,
            _ => 0.0,
        },
        if matches!(x as f64, ..=ZERO) {
            x as f64
        } else {
            0.0
        },
        if let wide @ ..=0.0 = x as f64 {
            wide
        } else {
            0.0
        },
        'chosen: {
            let wide @ ..=0.0 = x as f64 else {
                break 'chosen 0.0;
            };
            wide * 1.0
        },
    ]);
    let inputs = [0.0_f32, -0.0, 1.0, -1.0].repeat(9);
    let expected = [[0.0; 4], [-0.0; 4], [0.0; 4], [-1.0; 4]].repeat(9);
    assert_same(&inputs, &run(&inputs, chosen), expected.into_iter());
}

#[test]
fn an_arm_of_such_a_pattern_may_start_with_a_branch() {
    macro_rules! with_arm {
        ($arm:expr) => {
            kernel!(|x: f32| if let 0.0..=1.0 = x {
                1.0
            } else {
                match x {
                    ..0.0 => $arm,
                    _ => x,
                }
            })
        };
    }
    let chosen = with_arm!(if f32::MAX > 1.0 { 2.0 } else { 3.0 } + 1.0);
    assert_eq!(run(&[-1.0, 0.5, 7.0], chosen), [3.0, 1.0, 7.0]);
}

#[test]
fn zero_less_a_converted_zero_is_positive() {
    let inputs = [0_i32; 20];
    let differences = run(&inputs, kernel!(|n: i32| 0.0 - n as f32));
    assert_same(&inputs, &differences, [0.0_f32; 20].into_iter());
}
