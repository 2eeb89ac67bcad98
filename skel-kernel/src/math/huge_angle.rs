//! Exact reduction of huge angles, after Payne and Hanek, in integers alone.

use super::constants::TURNS_PER_RADIAN;
use crate::kernel_fn;

/// The fraction of a turn in `significand * 2^exponent` radians, as the high and low
/// halves of 128 bits after the point. The exponent is from -64 to 971.
#[kernel_fn]
pub(super) fn fraction_of_turn(significand: u64, exponent: i32) -> (u64, u64) {
    // Earlier bits of 1/2π add only whole turns, and later ones less than the last bit.
    let start = (exponent + 64) as u32;
    let first = table_bits(start);
    let second = table_bits(start + 64);
    let third = table_bits(start + 128);
    let partial = significand.wrapping_mul(second);
    let low = partial.wrapping_add(high_product(significand, third));
    let high = significand
        .wrapping_mul(first)
        .wrapping_add(high_product(significand, second))
        .wrapping_add((low < partial) as u64);
    (high, low)
}

/// The 64 bits of the table from bit `start` on.
#[kernel_fn]
fn table_bits(start: u32) -> u64 {
    let word = (start >> 6) as usize;
    let shift = start & 63;
    (TURNS_PER_RADIAN[word] << shift) | ((TURNS_PER_RADIAN[word + 1] >> 1) >> (63 - shift))
}

/// The high half of a 128-bit product.
#[kernel_fn]
fn high_product(a: u64, b: u64) -> u64 {
    let (a_high, a_low) = (a >> 32, a & 0xffff_ffff);
    let (b_high, b_low) = (b >> 32, b & 0xffff_ffff);
    let middle = a_high * b_low + ((a_low * b_low) >> 32);
    let other_middle = a_low * b_high + (middle & 0xffff_ffff);
    a_high * b_high + (middle >> 32) + (other_middle >> 32)
}
