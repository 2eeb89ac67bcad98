//! `Complex`, against num-complex itself.

use num_complex::{Complex, Complex32};
use skel::prelude::*;

use super::{agree, agree_with_itself, numbers};

macro_rules! tests {
    ($module:ident, $real:ident) => {
        mod $module {
            use skel::math;

            use super::*;

            type C = Complex<$real>;

            /// Every combination of special parts, then ordinary numbers.
            fn values() -> Vec<C> {
                let special = [
                    0.0,
                    -0.0,
                    1.5,
                    -0.3,
                    $real::MAX,
                    $real::INFINITY,
                    -$real::INFINITY,
                    $real::NAN,
                ];
                let mut values = special.map(|re| special.map(|im| C::new(re, im))).concat();
                values.extend(numbers().windows(2).map(|pair| C::new(pair[0], pair[1])));
                values
            }

            fn pairs() -> Vec<(C, C)> {
                let values = values();
                let shifted = |by| {
                    values
                        .iter()
                        .copied()
                        .zip(values.iter().copied().cycle().skip(by))
                };
                [0, 1, 7, 29].into_iter().flat_map(shifted).collect()
            }

            #[test]
            fn operators() {
                agree_with_itself!(&pairs(), |(a, b): (C, C)| {
                    let x = b.re;
                    (
                        [a + b, a - b, a * b, a / b, -a],
                        [
                            a + x,
                            a - x,
                            a * x,
                            a / x,
                            x + a,
                            x - a,
                            x * a,
                            x / a,
                            2.0 * a - 0.5,
                        ],
                        [a == b, a != b],
                    )
                });
            }

            #[test]
            fn compound_assignments() {
                agree_with_itself!(&pairs(), |(a, b): (C, C)| {
                    let mut z = [a; 8];
                    z[0] += b;
                    z[1] -= b;
                    z[2] *= b;
                    z[3] /= b;
                    if a.re < b.im {
                        z[4] += b.re;
                        z[5] -= b.re;
                        z[6] *= b.re;
                        z[7] /= b.re;
                        z[0].im = 1.0;
                    }
                    z
                });
            }

            #[test]
            fn exact_methods() {
                agree_with_itself!(&pairs(), |(a, b): (C, C)| {
                    let Complex { re, im } = b;
                    (
                        [a.conj(), a.inv(), a.scale(re), a.unscale(im)],
                        [C::new(im, re), C::from(re), Complex::i(), C::ONE],
                        [a.norm_sqr(), a.l1_norm()],
                        [a.is_nan(), a.is_finite()],
                    )
                });
            }

            #[test]
            fn integer_powers() {
                let items: Vec<_> = values().into_iter().zip((-6..7).cycle()).collect();
                agree_with_itself!(&items, |(z, n): (C, i32)| (
                    z.powi(n),
                    z.powu(n.unsigned_abs())
                ));
            }

            #[test]
            fn polar_forms_use_skels_float_functions() {
                let forms = kernel!(|z: C| {
                    let results = [
                        C::cis(z.re),
                        C::from_polar(z.re, z.im),
                        z.ln(),
                        z.powf(0.7),
                        z.powf(0.0),
                    ];
                    ((z.norm(), z.arg()), z.to_polar(), results)
                });
                agree(&values(), forms, |z| {
                    let polar =
                        |r: $real, angle| C::new(r * math::cos(angle), r * math::sin(angle));
                    let (r, angle) = (math::hypot(z.re, z.im), math::atan2(z.im, z.re));
                    let (ln, power) = (
                        C::new(math::ln(r), angle),
                        polar(math::powf(r, 0.7), angle * 0.7),
                    );
                    (
                        (r, angle),
                        (r, angle),
                        [polar(1.0, z.re), polar(z.re, z.im), ln, power, C::ONE],
                    )
                });
            }

            #[test]
            fn exp_has_num_complexs_limits() {
                agree(&values(), kernel!(|z: C| z.exp()), |z| {
                    match z.is_finite() {
                        true => C::new(math::cos(z.im), math::sin(z.im)) * math::exp(z.re),
                        false => z.exp(),
                    }
                });
            }
        }
    };
}

tests!(single, f32);
tests!(double, f64);

#[test]
fn tables_captures_and_references() {
    let taps = [Complex::new(0.1, 0.7), Complex::new(-0.4, 0.2)];
    let (table, turn) = (&taps[..], Complex32::new(0.6, 0.8));
    agree_with_itself!(&numbers(), |x: f32| {
        let mut z = Complex::new(0.0, 0.0);
        for tap in table {
            z = z * turn + tap * x - -tap / tap.norm_sqr();
            z += tap;
        }
        z
    });
}

#[test]
fn generic_code() {
    fn check<T: num_traits::Float + Element + std::fmt::Debug>() {
        agree_with_itself!(&numbers(), |x: T| {
            let z = Complex::new(x, T::one());
            (z * z.conj() + x) / z
        });
    }
    check::<f32>();
    check::<f64>();
}

#[test]
fn reductions() -> skel::Result<()> {
    let terms = generate(1001, kernel!(|i: usize| Complex::new(i as f32, -2.0)));
    let total = terms.reduce(Complex::ZERO, kernel!(|a: Complex32, b: Complex32| a + b))?;
    assert_eq!(total, Complex::new(500_500.0, -2002.0));
    Ok(())
}
