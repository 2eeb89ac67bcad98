//! `T::from(x).unwrap()` against num-traits, and values that the host computes.

use std::fmt::Debug;
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;

use num_traits::{NumCast, ToPrimitive};
use skel::ErrorKind::Fault;
use skel::prelude::*;

use super::{assert_same, run};
use crate::support::assert_error;

/// The values that fit convert as num-traits has it, and each other one is a fault.
#[track_caller]
fn check<A: Element + ToPrimitive + Debug, T: Element + NumCast + Debug>(values: &[A]) {
    let convert = kernel!(|x: A| T::from(x).unwrap());
    let (fit, others): (Vec<A>, Vec<A>) = values.iter().partition(|&&x| T::from(x).is_some());
    let fit = fit.repeat(9);
    assert_same(
        &fit,
        &run(&fit, convert),
        fit.iter().flat_map(|&x| T::from(x)),
    );
    for x in others {
        let converted = Vector::filled(16, x).map(convert).collect_vec();
        assert_error(converted, Fault, &[file!(), "cannot hold"]);
    }
}

#[test]
fn a_number_that_does_not_fit_is_a_fault() {
    check::<f32, u8>(&[-1.0, -0.99, 0.0, 255.9, 256.0, 300.0, f32::NAN]);
    let edge = 2_147_483_648.0_f32;
    check::<f32, i32>(&[(-edge).next_down(), -edge, edge.next_down(), edge]);
    check::<f64, i32>(&[
        -2_147_483_649.0,
        -2_147_483_648.9,
        2_147_483_647.9,
        2_147_483_648.0,
    ]);
    check::<f64, u64>(&[-1.0, (u64::MAX as f64).next_down(), u64::MAX as f64]);
    check::<i32, u64>(&[-1, 0, i32::MAX]);
    check::<u64, i8>(&[0, 127, 128, u64::MAX]);
    check::<f64, f32>(&[1e300, -0.1, f64::NAN]);
}

fn constant<T: Element + NumCast>() -> impl Kernel<bool, Output = T> {
    kernel!(|large: bool| if large {
        T::from(300.0).unwrap()
    } else {
        T::from(2 + 1).unwrap()
    })
}

#[test]
fn a_constant_that_does_not_fit_is_a_fault_where_it_is_reached() {
    assert_eq!(run(&[false; 20], constant::<u8>()), [3; 20]);
    assert_eq!(run(&[true; 20], constant::<u16>()), [300; 20]);
    let reached = Vector::filled(20, true).map(constant::<u8>()).collect_vec();
    assert_error(reached, Fault, &[file!(), "cannot hold"]);
}

#[test]
fn a_default_is_asked_for_at_each_call() {
    static GAIN: AtomicI32 = AtomicI32::new(1);
    #[derive(Clone, Copy, Element)]
    struct Config {
        gain: i32,
    }
    impl Default for Config {
        fn default() -> Self {
            Self {
                gain: GAIN.load(Relaxed),
            }
        }
    }
    #[kernel_fn]
    fn gain() -> i32 {
        Config::default().gain
    }

    for value in [2, 3] {
        GAIN.store(value, Relaxed);
        assert_eq!(
            run(&[10; 20], kernel!(|x: i32| x * Config::default().gain)),
            [10 * value; 20]
        );
        assert_eq!(
            run(&[10; 20], kernel!(|x: i32| x + gain())),
            [10 + value; 20]
        );
    }
}

#[test]
fn a_default_that_counts_is_called_for_each_item_or_is_a_fault() {
    static NEXT: AtomicI32 = AtomicI32::new(0);
    #[derive(Clone, Copy, Element)]
    struct Serial(i32);
    impl Default for Serial {
        fn default() -> Self {
            Self(NEXT.fetch_add(1, Relaxed))
        }
    }

    match generate(64, kernel!(|_: usize| Serial::default().0)).collect_vec() {
        Ok(serials) => {
            // Each rank of a cluster counts for itself.
            let ranks = Backend::current().unwrap().ranks();
            let uses = |serial| serials.iter().filter(|&other| other == serial).count();
            assert!(
                serials.iter().all(|serial| uses(serial) <= ranks),
                "{serials:?}"
            );
        }
        refused => assert_error(refused, Fault, &[file!(), "another value at each call"]),
    }
}
