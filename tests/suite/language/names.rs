//! Names that are built in for numbers, or that mean something else further out.
//!
//! What a kernel cannot run as rustc would is in `skel-macros/tests/errors/refused`.

use std::sync::Arc;

use skel::ErrorKind::Fault;
use skel::prelude::*;

use super::{agree, numbers, run};
use crate::support::assert_error;

#[derive(Clone, Copy, Debug, Element)]
struct Span<T>(T, T);

type Interval = Span<i32>;

#[kernel_fn]
impl Interval {
    fn new(low: i32) -> Self {
        Self(low, low + 3)
    }

    fn len(&self) -> i32 {
        self.1 - self.0
    }

    fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0), other.1)
    }

    fn take(self, count: usize) -> [i32; 2] {
        [self.0, count as i32]
    }

    fn widen(&mut self, by: i32) {
        self.1 += by;
    }
}

trait Shape<Unit = Self> {
    fn area(self) -> i32;
    fn exp(&self, unit: Unit) -> i32;
    fn grow(&mut self);
}

#[kernel_fn]
impl Shape for Interval {
    fn area(self) -> i32 {
        self.len() * 2
    }

    fn exp(&self, unit: Self) -> i32 {
        self.0 * unit.1
    }

    fn grow(&mut self) {
        self.widen(1);
    }
}

#[test]
fn methods_are_found_through_references() {
    let shared = &Interval::new(4);
    agree!(
        numbers(),
        |n: i32| {
            let mut span = Interval::new(n);
            let near = &mut span;
            near.grow();
            near.widen(shared.len());
            let (far, items) = (&&span, &[n; 3]);
            (
                far.len(),
                far.area(),
                far.exp(*shared),
                far.min(*shared),
                items.len(),
            )
        },
        |n: i32| (
            Interval::area(Span(n, 9)),
            Interval::exp(shared, Span(0, n))
        ),
        |n: i32| {
            let mut sum = 0;
            for item in Interval::new(n).take(1) {
                sum += item;
            }
            sum
        },
    );
}

#[test]
fn a_trait_does_not_change_loops_and_patterns() {
    trait Padded {
        fn len(&self) -> usize {
            1
        }
    }
    impl Padded for [i32; 3] {}
    assert_eq!([0; 3].len(), 1);

    agree!(numbers(), |n: i32| {
        let (items, mut sum) = ([n, 2, 3], 0);
        for item in items {
            sum += item;
        }
        let [.., last] = items;
        (sum, last)
    });
}

#[test]
fn items_of_the_body_do_not_change_its_parameters() {
    type Number = i32;
    agree!(numbers(), |n: Number| {
        use std::primitive::f32 as Number;
        n as Number / 2.0
    });
}

#[test]
fn a_label_in_a_macro_is_not_its_callers() {
    macro_rules! rounds {
        ($label:tt) => {
            kernel!(|n: i32| {
                let mut count = 0;
                $label: for _ in 0..3 {
                    'inner: for step in 0..4 {
                        count += 1;
                        if step == n {
                            break $label;
                        } else if step == 2 {
                            break 'inner;
                        }
                    }
                }
                count
            })
        };
    }
    assert_eq!(run(&[1, 9].repeat(9), rounds!('inner)), [2, 9].repeat(9));
}

#[test]
fn captures_lie_behind_stds_pointers() {
    let (table, span) = (&Arc::new(vec![3, 4]), Box::new(7));
    assert_eq!(
        run(
            &[1; 17],
            kernel!(|i: usize| table[i] + table.len() as i32 + *span)
        ),
        [13; 17]
    );
}

mod marked {
    #[skel::kernel_fn]
    pub fn scale(x: i32) -> i32 {
        2 * x
    }
}

mod hiding {
    pub use super::marked::*;

    pub fn scale(x: i32) -> i32 {
        3 * x
    }
}

#[test]
fn a_function_that_hides_a_marked_one_runs_or_is_a_fault() {
    assert_eq!(run(&[5; 32], kernel!(|x: i32| marked::scale(x))), [10; 32]);
    match Vector::filled(32, 5)
        .map(kernel!(|x: i32| hiding::scale(x)))
        .collect_vec()
    {
        Ok(scaled) => assert_eq!(scaled, [15; 32]),
        refused => assert_error(refused, Fault, &[file!(), "hides one that has"]),
    }
}

#[kernel_fn]
fn offset<'a>(items: &'a [i32], by: &'a i32) -> i32 {
    items[1] + *by
}

#[test]
fn parameters_may_share_a_lifetime() {
    agree!(numbers(), |n: i32| offset(&[n, 2 * n], &n));
}
