//! Where Rust and the device languages part ways. All operands arrive at run time.

use std::fmt::Debug;

use num_traits::Float;
use skel::prelude::*;

use super::{assert_same, run};

/// Runs a group of lanes and a tail.
#[track_caller]
fn check<T: Element + Debug, R: Element + Debug>(
    input: T,
    kernel: impl Kernel<T, Output = R>,
    expected: R,
) {
    let inputs = [input; 17];
    assert_same(&inputs, &run(&inputs, kernel), std::iter::repeat(expected));
}

#[test]
fn signed_overflow_is_defined() {
    let grows = kernel!(|x: i32, y: i64| (x.wrapping_add(1) > x, y.wrapping_add(1) > y));
    check((i32::MAX, i64::MAX), grows, (false, false));
}

#[test]
fn shift_counts_wrap_and_signs_extend() {
    let shift = kernel!(|one: i32, count: u32, x: i32| (one.wrapping_shl(count), x >> one));
    check((1, 32, -8), shift, (1, -4));
}

#[test]
fn float_to_integer_saturates() {
    let cast = kernel!(|x: [f32; 3]| (x[0] as i32, x[1] as u32, x[2] as i32));
    check([3e9, -1.0, f32::NAN], cast, (i32::MAX, 0, 0));
}

#[test]
fn remainders_take_the_sign_of_the_dividend() {
    let rest = kernel!(|a: i32, b: i32, x: f32, y: f32| (a % b, a.rem_euclid(b), x % y));
    check((-7, 3, -5.5, 2.0), rest, (-1, 2, -1.5));
}

#[test]
fn min_and_max_ignore_nan() {
    let pick = kernel!(|x: f32, nan: f32| [x.max(nan), nan.max(x), x.min(nan), nan.min(x)]);
    check((1.0, f32::NAN), pick, [1.0; 4]);
}

#[test]
fn literals_keep_every_bit() {
    let scale = kernel!(|x: f32, y: f64, n: i64| (
        [
            x * f32::NEG_INFINITY,
            x * f32::MIN,
            x * 1e-45,
            x * -0.0,
            x * f32::NAN
        ],
        [y * 0.3, y * 5e-324, y * f64::MAX],
        (
            n * i64::MIN,
            n as i32 * -2_147_483_648,
            n as u64 * 18_446_744_073_709_551_615
        ),
    ));
    let single = [f32::NEG_INFINITY, f32::MIN, 1e-45, -0.0, f32::NAN];
    check(
        (1.0, 1.0, 1),
        scale,
        (
            single,
            [0.3, 5e-324, f64::MAX],
            (i64::MIN, i32::MIN, u64::MAX),
        ),
    );
}

#[test]
fn small_integers_do_not_widen() {
    let halve = kernel!(|a: u8, b: u8| (a.wrapping_add(b) / 2, !a >> 1, (a << 1) as u32));
    check((200, 100), halve, (22, 27, 144));
}

#[test]
fn names_reserved_on_devices_are_free() {
    #[derive(Clone, Copy, Debug, Element)]
    #[repr(C)]
    struct Fault {
        kernel: i32,
        local: i32,
        half: i32,
        int: i32,
        r#struct: i32,
        größe: i32,
    }

    #[kernel_fn]
    fn float(global: i32, fault: i32) -> i32 {
        global - fault
    }

    let constant = 1;
    let reserved = kernel!(|kernel: i32| {
        let (local, half, int) = (kernel + constant, kernel + 2, kernel + 3);
        let (r#struct, größe) = (float(int, local), kernel * 2);
        Fault {
            kernel,
            local,
            half,
            int,
            r#struct,
            größe,
        }
    });
    check(
        10,
        reserved,
        Fault {
            kernel: 10,
            local: 11,
            half: 12,
            int: 13,
            r#struct: 2,
            größe: 20,
        },
    );
}

#[test]
#[expect(clippy::let_and_return)]
fn shadowing_makes_new_variables() {
    let shadow = kernel!(|x: i32| {
        let x = x + 1;
        let y = {
            let x = x * 2;
            x
        };
        x + y
    });
    check(3, shadow, 12);
}

#[test]
fn only_mul_add_is_fused() {
    let both = kernel!(|a: f32, c: f32| (a * a + c, a.mul_add(a, c)));
    check(
        (1.0 + 1.0 / 4096.0, -(1.0 + 1.0 / 2048.0)),
        both,
        (0.0, 1.0 / 16_777_216.0),
    );
}

#[test]
fn lazy_operators_skip_their_right_side() {
    let a = Vector::from(vec![1, -1]);
    let before = kernel!(|i: usize| (i != 0 && a[i - 1] > 0, i == 0 || a[i - 1] > 0));
    let expected = [(false, true), (true, true), (false, false)];
    assert_eq!(run(&[0, 1, 2].repeat(11), before), expected.repeat(11));
    assert_eq!(run(&[0; 17], before), [(false, true); 17]);
}

#[test]
fn padded_structs_survive_a_round_trip() {
    #[derive(Clone, Copy, Debug, PartialEq, Element)]
    #[repr(C)]
    struct Padded {
        a: u8,
        b: u64,
    }

    let inputs: Vec<_> = (0..35)
        .map(|a| Padded {
            a,
            b: u64::MAX / 7 * u64::from(a % 8),
        })
        .collect();
    let outputs = run(&inputs, kernel!(|p: Padded| (p, p.a, p.b)));
    assert_same(&inputs, &outputs, inputs.iter().map(|&p| (p, p.a, p.b)));
}

#[test]
#[ignore = "needs 2 GiB and a release build"]
fn offsets_have_more_than_32_bits() -> skel::Result<()> {
    let bytes = generate((1 << 31) + 3, kernel!(|i: usize| i as u8)).collect()?;
    assert_eq!(bytes.as_slice()?[(1 << 31) - 2..], [254, 255, 0, 1, 2]);
    Ok(())
}

#[test]
fn one_closure_has_a_program_for_each_type_constant_and_device() {
    fn third<T: Float + Element, const N: u8>() -> impl Kernel<T, Output = T> {
        kernel!(|x: T| x * T::from(N).unwrap() / T::from(3).unwrap())
    }

    let all = || {
        check(1.0, third::<f32, 1>(), 1.0 / 3.0);
        check(1.0, third::<f64, 1>(), 1.0 / 3.0);
        check(1.0, third::<f64, 2>(), 2.0 / 3.0);
    };
    all();
    for backend in Backend::available() {
        backend.install(all);
    }
}
