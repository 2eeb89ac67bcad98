//! Kernels give the bits of `skel::math` and `skel::random` called from plain Rust.

use skel::math;
use skel::prelude::*;
use skel::random::{Rng, philox4x32};

use super::{agree, assert_same, float_values, pairs, run};
use crate::support::is_small;

macro_rules! table {
    ($($ty:ident)*) => {$(
        #[test]
        fn $ty() {
            let (mut rng, values) = (Rng::new(3, 0), float_values!($ty));
            let (step, count) = if is_small() { (13, 6) } else { (1, 1000) };
            let mut inputs: Vec<_> = pairs(&values).into_iter().step_by(step).collect();
            for scale in [1.0, 8.0, 800.0, 1e7] {
                let mut draw = || (scale * (2.0 * rng.uniform_f64() - 1.0)) as $ty;
                inputs.extend((0..count).map(|_| (draw(), draw() / 4.0)));
                let mut draw = || $ty::from_bits(rng.next_u64() as _);
                let any = (0..count).map(|_| (draw(), draw()));
                inputs.extend(any.filter(|(x, y)| !x.is_nan() && !y.is_nan()));
            }
            let kernel = kernel!(|x: $ty, y: $ty| [
                x.exp(), x.exp2(), x.ln(), x.log2(), x.log10(), x.sin(), $ty::cos(x), x.tan(),
                x.asin(), x.acos(), x.atan(), math::tanh(x), x.atan2(y), x.hypot(y), x.powf(y),
                x.powi(y as i32),
            ]);
            let plain = |&(x, y): &($ty, $ty)| [
                math::exp(x), math::exp2(x), math::ln(x), math::log2(x), math::log10(x),
                math::sin(x), math::cos(x), math::tan(x), math::asin(x), math::acos(x),
                math::atan(x), math::tanh(x), math::atan2(x, y), math::hypot(x, y),
                math::powf(x, y), math::powi(x, y as i32),
            ];
            assert_same(&inputs, &run(&inputs, kernel), inputs.iter().map(plain));

            let kernel = kernel!(|x: $ty, y: $ty| [
                x.exp_m1(), $ty::ln_1p(x), x.sinh(), x.cosh(), x.asinh(), x.acosh(), x.atanh(),
                x.cbrt(), math::erf(x), math::erfc(x), math::erfc(y), x.log(y), math::rsqrt(x),
            ]);
            let plain = |&(x, y): &($ty, $ty)| [
                math::exp_m1(x), math::ln_1p(x), math::sinh(x), math::cosh(x), math::asinh(x),
                math::acosh(x), math::atanh(x), math::cbrt(x), math::erf(x), math::erfc(x),
                math::erfc(y), math::ln(x) / math::ln(y), math::rsqrt(x),
            ];
            assert_same(&inputs, &run(&inputs, kernel), inputs.iter().map(plain));
        }
    )*};
}

table!(f32 f64);

#[test]
fn philox_gives_the_known_answer() {
    let blocks = run(
        &[0; 17],
        kernel!(|zero: u32| philox4x32([zero; 4], [zero; 2])),
    );
    assert_eq!(
        blocks,
        [[0x6627_e8d5, 0xe169_c58d, 0xbc57_ac4c, 0x9b00_dbd8]; 17]
    );
}

#[test]
fn draws_agree_when_lanes_draw_at_different_rates() {
    let seed = 0x1_0000_002a;
    agree!(0..50, |stream: u64| {
        let mut rng = Rng::at(seed, stream, u64::from(u32::MAX) - stream % 2);
        let mut draws = [0.0; 6];
        for draw in &mut draws {
            *draw = match rng.next_u32() % 5 {
                0 => f64::from(rng.uniform_f32()),
                1 => rng.uniform_f64(),
                2 | 3 => f64::from(rng.normal_f32()),
                _ => rng.normal_f64(),
            };
        }
        (draws, Rng::new(seed, stream).next_u64(), rng)
    });
}
