//! `f16` and `bf16`.

use half::{bf16, f16};
use skel::prelude::*;

use crate::foreign::agree_with_itself;
use crate::support::is_small;

macro_rules! tests {
    ($module:ident, $half:ident) => {
        mod $module {
            use super::*;

            /// All values, unless the device is too slow for that.
            fn values() -> Vec<$half> {
                let bits = (0..=u16::MAX).step_by(if is_small() { 127 } else { 1 });
                bits.map($half::from_bits).collect()
            }

            #[test]
            fn each_value_widens_exactly() -> skel::Result<()> {
                let values = values();
                let widen = kernel!(|x: $half| (x.to_f32().to_bits(), (-x).to_bits()));
                let expected = values
                    .iter()
                    .map(|&x| (x.to_f32().to_bits(), (-x).to_bits()));
                assert!(
                    view(&values)
                        .map(widen)
                        .collect()?
                        .into_vec()?
                        .into_iter()
                        .eq(expected)
                );
                Ok(())
            }

            /// Each value, the point halfway to the next, and the neighbours of that point.
            #[test]
            fn narrowing_rounds_to_the_nearest_even() -> skel::Result<()> {
                let around = |x: &$half| {
                    let before = $half::from_bits(x.to_bits().wrapping_sub(1)).to_f64();
                    let tie = (before.midpoint(x.to_f64())) as f32;
                    [x.to_f32(), tie.next_down(), tie, tie.next_up()]
                };
                let mut inputs = Vec::from_iter(values().iter().flat_map(around));
                let last_ties = [65520.0, f32::from_bits(0x7f7f_8000)];
                inputs.extend(
                    last_ties
                        .iter()
                        .flat_map(|x| [x.next_down(), *x, -x.next_up()]),
                );
                inputs.extend([1, 0x7f80_0001, 0xffff_ffff, 0x7f7f_ffff].map(f32::from_bits));
                let narrowed = view(&inputs)
                    .map(kernel!(|x: f32| $half::from_f32(x)))
                    .collect()?;
                for (&x, actual) in inputs.iter().zip(&narrowed) {
                    assert_eq!(actual.to_bits(), $half::from_f32(x).to_bits(), "for {x:e}");
                }
                Ok(())
            }

            #[test]
            fn operators() {
                let special = [0.0, -0.0, 1.0, -2.5, 6e4, f32::INFINITY, f32::NAN];
                let special = special.map($half::from_f32);
                let mut pairs = special.map(|a| special.map(|b| (a, b))).concat();
                let any = |k: u16| $half::from_bits(k.wrapping_mul(25_173));
                pairs.extend((0..300).map(|k| (any(k), any(k * 89 + 7))));
                agree_with_itself!(&pairs, |(a, b): ($half, $half)| {
                    let mut z = [a; 5];
                    z[0] += b;
                    z[1] -= $half::ONE;
                    z[2] *= b;
                    z[3] /= b;
                    z[4] %= $half::from_bits(0x4321);
                    (
                        [a + b, a - b, a * b, a / b, a % b],
                        z,
                        [a == b, a != b, a < b, a <= b, a > b, a >= b],
                        a.to_f64(),
                    )
                });
            }
        }
    };
}

tests!(ieee, f16);
tests!(brain, bf16);
