//! Zeros, infinities, NaN, the ends of the range, and results that must be exact.

use skel_kernel::math::{double, single};

use crate::functions::{FUNCTIONS, is_special};
use crate::sampler::Format;
use crate::ulps::mismatch;
use crate::wide::scale;

/// Boundary values of both signs, all exact in the format.
fn boundaries(format: Format) -> Vec<f64> {
    let (precision, max_exponent) = format.limits();
    let epsilon = scale(1.0, 1 - precision);
    let least_normal = scale(1.0, 2 - max_exponent);
    let tiny = [
        least_normal * epsilon,
        least_normal * (1.0 - epsilon),
        least_normal,
    ];
    let plain = [
        0.0,
        0.5,
        1.0 - epsilon / 2.0,
        1.0,
        1.0 + epsilon,
        2.0,
        2.5,
        3.0,
    ];
    let last_odd = 2.0 / epsilon - 1.0;
    let huge = [
        last_odd,
        last_odd + 1.0,
        scale(2.0 - epsilon, max_exponent - 1),
    ];
    let values = [&tiny[..], &plain, &huge, &[f64::INFINITY, f64::NAN]].concat();
    values.into_iter().flat_map(|x| [x, -x]).collect()
}

#[test]
fn boundary_values_give_the_results_of_std() {
    for (function, format) in FUNCTIONS
        .iter()
        .flat_map(|f| [(f, Format::F32), (f, Format::F64)])
    {
        let values = boundaries(format);
        let seconds = if function.unary { &[1.0] } else { &values[..] };
        for (x, y) in values
            .iter()
            .flat_map(|&x| seconds.iter().map(move |&y| (x, y)))
        {
            let exact = (function.std)(x, y);
            let (result, expected) = match format {
                Format::F32 => (
                    (function.single)(x as f32, y as f32).into(),
                    (exact as f32).into(),
                ),
                Format::F64 => ((function.double)(x, y), exact),
            };
            let right = if is_special(x) || is_special(y) || is_special(expected) {
                mismatch(result, expected) == 0.0
            } else {
                function.error(format, x, y) <= function.bound
            };
            let name = function.name;
            assert!(
                right,
                "{format:?} {name}({x:e}, {y:e}) = {result:e}, not {expected:e}"
            );
        }
    }
}

#[test]
fn powers_of_two_are_exact() {
    for n in -149..128 {
        let power = scale(1.0, n) as f32;
        assert_eq!(
            (single::exp2(n as f32), single::log2(power)),
            (power, n as f32)
        );
    }
    for n in -1074..1024 {
        let power = scale(1.0, n);
        assert_eq!(
            (double::exp2(n.into()), double::log2(power)),
            (power, n.into())
        );
    }
}

#[test]
fn powers_of_ten_have_whole_logarithms() {
    for n in 0..=10 {
        assert_eq!(single::log10(10u64.pow(n) as f32), n as f32);
    }
    for n in 0..=22 {
        assert_eq!(double::log10(10u128.pow(n) as f64), f64::from(n));
    }
}

#[test]
fn perfect_cubes_have_exact_roots() {
    // A root's odd part has at most a third of the bits.
    for (odd, n) in (1..1 << 8)
        .step_by(2)
        .flat_map(|odd| (-49..35).map(move |n| (odd, n)))
    {
        let root = scale(odd.into(), n) as f32;
        assert_eq!(single::cbrt(root * root * root), root);
    }
    for odd in (1..208_064).step_by(2) {
        for n in [-358, 0, 323, odd % 680 - 358] {
            let root = scale((-odd).into(), n);
            assert_eq!(double::cbrt(root * root * root), root);
        }
    }
}

#[test]
fn powi_is_exact_where_the_power_fits() {
    for (base, n) in (-7i32..=7).flat_map(|base| (0..=8).map(move |n| (base, n))) {
        let power = base.pow(n as u32);
        assert_eq!(single::powi(base as f32, n), power as f32);
        assert_eq!(single::powi(base as f32, -n), 1.0 / power as f32);
        assert_eq!(double::powi(base.into(), n), f64::from(power));
        assert_eq!(double::powi(base.into(), -n), 1.0 / f64::from(power));
    }
}

#[test]
fn powi_squares_from_the_lowest_bit_up() {
    let x = 1.1f64;
    let fourth = (x * x) * (x * x);
    assert_eq!(double::powi(x, 13), x * fourth * (fourth * fourth));
    let x = 1.1f32;
    let fourth = (x * x) * (x * x);
    assert_eq!(single::powi(x, 13), x * fourth * (fourth * fourth));
}

#[test]
fn powi_handles_special_bases_and_extreme_exponents() {
    for x in [0.0, 0.5, 1.0, 2.0, f64::INFINITY, f64::NAN]
        .into_iter()
        .flat_map(|x| [x, -x])
    {
        for n in [
            i32::MIN,
            i32::MIN + 1,
            -2,
            -1,
            0,
            1,
            2,
            i32::MAX - 1,
            i32::MAX,
        ] {
            let expected = x.powf(n.into());
            assert_eq!(mismatch(double::powi(x, n), expected), 0.0, "{x}^{n}");
            assert_eq!(
                mismatch(single::powi(x as f32, n).into(), expected),
                0.0,
                "{x}^{n}"
            );
        }
    }
}

#[test]
fn rsqrt_is_exact_at_powers_of_four() {
    for n in -537..512 {
        assert_eq!(double::rsqrt(scale(1.0, 2 * n)), scale(1.0, -n));
    }
    for n in -74..64 {
        assert_eq!(
            single::rsqrt(scale(1.0, 2 * n) as f32),
            scale(1.0, -n) as f32
        );
    }
}
