//! Moving the items that a mask keeps together.

use std::arch::x86_64::*;

use crate::lanes::{LANES, Lanes};

/// For each mask of a register's items of `width` words, the words that stay: one in each four bits.
const fn kept_words<const MASKS: usize>(width: usize) -> [u32; MASKS] {
    let (mut table, mut mask) = ([0; MASKS], 0);
    while mask < MASKS {
        let mut word = 8;
        while word > 0 {
            word -= 1;
            if mask >> (word / width) & 1 == 1 {
                table[mask] = table[mask] << 4 | word as u32;
            }
        }
        mask += 1;
    }
    table
}

static NARROW: [u32; 256] = kept_words(1);
static WIDE: [u32; 16] = kept_words(2);

/// Copies those of 64 items whose bits are set in each mask. An item has one word, or else two.
/// It may write a register's bytes beyond the last that stays.
#[target_feature(enable = "avx2,popcnt")]
pub unsafe fn compress(masks: &[u64], is_wide: bool, from: *const u32, to: *mut u32) {
    #[inline(always)]
    unsafe fn with<const WIDTH: usize>(
        table: &[u32],
        masks: &[u64],
        mut from: *const u32,
        mut to: *mut u32,
    ) {
        let shifts = _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28);
        for &mask in masks {
            for gang in 0..4 * WIDTH {
                Lanes::read_ahead(from.add(gang * LANES));
            }
            for register in 0..8 * WIDTH {
                let bits = (mask >> (register * 8 / WIDTH)) as usize % table.len();
                let order = _mm256_srlv_epi32(_mm256_set1_epi32(table[bits] as i32), shifts);
                let kept = _mm256_permutevar8x32_epi32(_mm256_loadu_si256(from.cast()), order);
                _mm256_storeu_si256(to.cast(), kept);
                (from, to) = (from.add(8), to.add(WIDTH * bits.count_ones() as usize));
            }
        }
    }
    match is_wide {
        true => with::<2>(&WIDE, masks, from, to),
        false => with::<1>(&NARROW, masks, from, to),
    }
}
