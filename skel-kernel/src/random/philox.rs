//! The block function beneath every draw.

use crate::kernel_fn;

const LOW_HALF: u64 = 0xffff_ffff;
const MULTIPLIERS: [u64; 2] = [0xd251_1f53, 0xcd9e_8d57];
/// The fractional bits of the golden ratio and of √3.
const KEY_STEPS: [u64; 2] = [0x9e37_79b9, 0xbb67_ae85];

/// Philox4x32-10: four random words for each counter and key.
///
/// This is the generator of Salmon, Moraes, Dror and Shaw. [`Rng`](super::Rng) turns
/// its blocks into a sequence of draws.
///
/// ```
/// let block = skel::random::philox4x32([0; 4], [0; 2]);
/// assert_eq!(block, [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8]);
/// ```
#[kernel_fn]
pub fn philox4x32(counter: [u32; 4], key: [u32; 2]) -> [u32; 4] {
    // The words are the low halves of 64-bit variables, so that in SIMD lanes no round has to
    // widen or narrow them.
    let words = (
        counter[0] as u64,
        counter[1] as u64,
        counter[2] as u64,
        counter[3] as u64,
    );
    // A loop would carry more than AVX2's registers hold, and would step a key that lanes share.
    let words = round(round(words, key, 0), key, 1);
    let words = round(round(words, key, 2), key, 3);
    let words = round(round(words, key, 4), key, 5);
    let words = round(round(words, key, 6), key, 7);
    let (a, b, c, d) = round(round(words, key, 8), key, 9);
    [a as u32, b as u32, c as u32, d as u32]
}

#[kernel_fn]
fn round((a, b, c, d): (u64, u64, u64, u64), key: [u32; 2], number: u64) -> (u64, u64, u64, u64) {
    let key_a = (key[0] as u64).wrapping_add(number.wrapping_mul(KEY_STEPS[0]));
    let key_c = (key[1] as u64).wrapping_add(number.wrapping_mul(KEY_STEPS[1]));
    let from_a = (a & LOW_HALF).wrapping_mul(MULTIPLIERS[0]);
    let from_c = (c & LOW_HALF).wrapping_mul(MULTIPLIERS[1]);
    (
        (from_c >> 32) ^ (b ^ key_a),
        from_c,
        (from_a >> 32) ^ (d ^ key_c),
        from_a,
    )
}
