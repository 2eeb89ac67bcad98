//! Reading from sixteen places. The gather instructions are slow on many CPUs, so this uses plain
//! loads.

use std::arch::x86_64::*;

use super::transpose::transpose;
use super::{Lanes, join, registers};

/// The four 32-bit items at each lane's offset from `base`, transposed.
#[inline(always)]
pub unsafe fn gather_quads(base: *const u8, offsets: Lanes<u64>) -> [Lanes<f32>; 4] {
    let [low, high] = registers!(2, |half| {
        let quads = registers!(4, |lane| {
            let quad = |lane: usize| {
                base.wrapping_add(offsets.lane(8 * half + lane) as usize)
                    .cast()
            };
            _mm256_loadu2_m128(quad(lane + 4), quad(lane))
        });
        transpose(quads)
    });
    registers!(4, |item| join([low[item], high[item]]))
}
