//! The block function beneath every draw.

use crate::kernel_fn;

const ROUNDS: u32 = 10;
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
    let (mut a, mut b) = (counter[0] as u64, counter[1] as u64);
    let (mut c, mut d) = (counter[2] as u64, counter[3] as u64);
    let (mut key_a, mut key_c) = (key[0] as u64, key[1] as u64);
    for _ in 0..ROUNDS {
        let from_a = (a & LOW_HALF).wrapping_mul(MULTIPLIERS[0]);
        let from_c = (c & LOW_HALF).wrapping_mul(MULTIPLIERS[1]);
        a = (from_c >> 32) ^ b ^ key_a;
        b = from_c;
        c = (from_a >> 32) ^ d ^ key_c;
        d = from_a;
        key_a = key_a.wrapping_add(KEY_STEPS[0]);
        key_c = key_c.wrapping_add(KEY_STEPS[1]);
    }
    [a as u32, b as u32, c as u32, d as u32]
}
