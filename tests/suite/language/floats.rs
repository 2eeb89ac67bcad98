//! Each operator and exact method of `f32` and `f64`, over boundary values.

use skel::prelude::*;

use super::{agree, float_values, pairs};

macro_rules! table {
    ($($ty:ident)*) => {$(
        #[test]
        fn $ty() {
            agree!(
                pairs(&float_values!($ty)),
                |(a, b): ($ty, $ty)| {
                    let mut updated = [a; 5];
                    updated[0] += b;
                    updated[1] -= b;
                    updated[2] *= b;
                    updated[3] /= b;
                    updated[4] %= b;
                    let values = [a + b, a - b, a * b, a / b, a % b, -a];
                    (values, updated, [a == b, a != b, a < b, a <= b, a > b, a >= b])
                },
                |(a, b): ($ty, $ty)| {
                    // Adding zero hides which zero was picked, and a NaN has no sign to rely on.
                    let ordered = [a.min(b) + 0.0, $ty::max(a, b) + 0.0];
                    let number = if b.is_nan() { 1.0 } else { b };
                    let signed = [a.copysign(number), a.clamp(-number.abs(), number.abs())];
                    let fused = [a.mul_add(b, -0.3), a.mul_add(a, b), a.mul_add(b, -(a * b))];
                    (ordered, signed, fused, [a.rem_euclid(b), a.div_euclid(b)])
                },
                |(a, _): ($ty, $ty)| {
                    let rounded = [a.floor(), a.ceil(), a.trunc(), a.round(), a.round_ties_even()];
                    let others = [a.fract(), a.abs(), a.sqrt(), a.recip(), a.signum()];
                    let angles = [a.to_degrees(), a.to_radians()];
                    let number = if a.is_nan() { 1.0 } else { a };
                    let classes = [a.is_finite(), a.is_infinite(), a.is_subnormal()];
                    let signs = [number.is_sign_negative(), number.is_sign_positive()];
                    let bits = (number.to_bits(), $ty::from_bits(number.to_bits() ^ 1));
                    (rounded, others, angles, classes, signs, bits)
                },
            );
        }
    )*};
}

table!(f32 f64);
