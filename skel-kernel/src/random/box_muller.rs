//! The Box-Muller transform, from random bits to pairs of normal draws.
//!
//! The bits bound every argument, so nothing here branches. The angle is taken to within
//! a quarter turn of 0 or π, and the half turn goes into the sign of the radius.

use super::constants::{
    cos_pi_f32_series, cos_pi_f64_series, radius_f32_series, sin_pi_f32_series, sin_pi_f64_series,
};
use crate::kernel_fn;
use crate::math::{double, single};

const TWO_TO_MINUS_31: f32 = 1.0 / (1u64 << 31) as f32;
const TWO_TO_MINUS_32: f32 = 1.0 / (1u64 << 32) as f32;
const MINUS_TWO_LN_2: f32 = -2.0 * std::f32::consts::LN_2;

const ONE_BITS: u64 = 1f64.to_bits();
const JUST_BELOW_ONE: f64 = 1.0 - f64::EPSILON / 2.0;

#[kernel_fn]
pub(super) fn normal_pair_f32(radius_bits: u32, angle_bits: u32) -> (f32, f32) {
    let u = ((radius_bits >> 1) as i32 as f32).mul_add(TWO_TO_MINUS_31, TWO_TO_MINUS_32);
    let (exponent, f) = single::split_normal(u);
    let p = radius_f32_series(f);
    let length = exponent.mul_add(MINUS_TWO_LN_2, f * p).sqrt();

    let sign = angle_bits.wrapping_add(1 << 30) & (1 << 31);
    let radius = f32::from_bits(length.to_bits() ^ sign);
    let t = (angle_bits << 1) as i32 as f32 * TWO_TO_MINUS_32;
    let z = t * t;
    let cos = cos_pi_f32_series(z);
    let sin_over_t = sin_pi_f32_series(z);
    (radius * cos, radius * (t * sin_over_t))
}

#[kernel_fn]
pub(super) fn normal_pair_f64(radius_bits: u64, angle_bits: u64) -> (f64, f64) {
    let u = f64::from_bits(ONE_BITS | (radius_bits >> 12)) - JUST_BELOW_ONE;
    let (exponent, f) = double::split_normal(u);
    let length = (-2.0 * double::ln_of_split(exponent, f)).sqrt();

    let advanced = angle_bits.wrapping_add(1 << 62);
    let radius = f64::from_bits(length.to_bits() ^ (advanced & (1 << 63)));
    let t = f64::from_bits(ONE_BITS | ((advanced << 1) >> 12)) - 1.5;
    let z = t * t;
    let cos = cos_pi_f64_series(z);
    let sin_over_t = sin_pi_f64_series(z);
    (radius * cos, radius * (t * sin_over_t))
}

#[cfg(test)]
mod tests {
    use super::{normal_pair_f32, normal_pair_f64};

    #[test]
    fn extreme_bits_give_the_documented_range() {
        assert!((6.66..6.67).contains(&normal_pair_f32(0, 0).0));
        assert!((8.57..8.58).contains(&normal_pair_f64(0, 0).0));
        assert_eq!(normal_pair_f32(u32::MAX, u32::MAX), (0.0, 0.0));
        assert!((1.4e-8..1.5e-8).contains(&normal_pair_f64(u64::MAX, u64::MAX).0));
    }
}
