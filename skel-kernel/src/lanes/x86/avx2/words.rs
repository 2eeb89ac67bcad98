//! Sixteen consecutive records, to a vector for each of their 32-bit *words* and back.
//!
//! Each half of a register has a *quarter*: four records. So no shuffle crosses the halves.

use std::arch::asm;
use std::arch::x86_64::*;

use super::transpose::transpose;
use super::{Lanes, registers};
use crate::lanes::LANES;

/// The bytes in half a register.
const CHUNK: usize = 16;

/// For each word, chunk of a quarter, and quarter, the operand of a shuffle of bytes.
type Shuffles = [[[[u8; CHUNK]; 4]; 4]; 4];

/// Where a chunk of a quarter is read, among records of this size. None passes their end.
const fn chunk_start(size: usize, quarter: usize, chunk: usize) -> usize {
    let (start, last) = (4 * size * quarter + CHUNK * chunk, LANES * size - CHUNK);
    if start < last { start } else { last }
}

/// From chunks to words, or back, for records that are shorter than a chunk.
const fn shuffles(size: usize, to_words: bool) -> Shuffles {
    const ZERO: u8 = 0x80;
    let (mut shuffles, mut byte) = ([[[[ZERO; CHUNK]; 4]; 4]; 4], 0);
    while byte < LANES * size && size < CHUNK {
        let (record, word) = (byte / size, byte % size / 4);
        let (quarter, in_quarter) = (record / 4, byte % (4 * size));
        let (chunk, in_word) = (in_quarter / CHUNK, 4 * (record % 4) + byte % size % 4);
        let shuffle = &mut shuffles[word][chunk][quarter];
        if to_words {
            shuffle[in_word] = (byte - chunk_start(size, quarter, chunk)) as u8;
        } else {
            shuffle[in_quarter % CHUNK] = in_word as u8;
        }
        byte += 1;
    }
    shuffles
}

/// Two chunks. Rust may not read padding as numbers, but assembly may.
#[inline]
#[target_feature(enable = "avx2,fma")]
unsafe fn load<const PADDED: bool>(low: *const u8, high: *const u8) -> __m256i {
    if !PADDED {
        return _mm256_loadu2_m128i(high.cast(), low.cast());
    }
    let both;
    asm!(
        "vmovdqu {both:x}, [{low}]",
        "vinserti128 {both}, {both}, [{high}], 1",
        both = out(ymm_reg) both,
        low = in(reg) low,
        high = in(reg) high,
        options(pure, readonly, nostack, preserves_flags),
    );
    both
}

/// # Safety
/// A `T` is shorter than a chunk, or consists of whole words. It is `PADDED` if it has padding.
#[inline]
#[target_feature(enable = "avx2,fma")]
pub unsafe fn to_words<T, const PADDED: bool>(records: *const T, words: *mut Lanes<u32>) {
    let (size, records) = (size_of::<T>(), records.cast::<u8>());
    let place = |word: usize, half: usize| words.add(word).cast::<__m256i>().add(half);
    if const { size_of::<T>() < CHUNK } {
        let shuffles = const { &shuffles(size_of::<T>(), true) };
        for word in 0..size.div_ceil(4) {
            for half in 0..2 {
                let mut all = _mm256_setzero_si256();
                for (chunk, shuffles) in shuffles[word][..size.div_ceil(4)].iter().enumerate() {
                    let at = |quarter| records.add(chunk_start(size, 2 * half + quarter, chunk));
                    let shuffle = _mm256_loadu_si256(shuffles.as_ptr().add(2 * half).cast());
                    let bytes = _mm256_shuffle_epi8(load::<PADDED>(at(0), at(1)), shuffle);
                    all = _mm256_or_si256(all, bytes);
                }
                place(word, half).write_unaligned(all);
            }
        }
        return;
    }
    for chunk in 0..size.div_ceil(CHUNK) {
        let start = (CHUNK * chunk).min(size - CHUNK);
        for half in 0..2 {
            let at = |record| records.add((8 * half + record) * size + start);
            let rows = registers!(4, |n| _mm256_castsi256_ps(load::<PADDED>(at(n), at(n + 4))));
            for (n, column) in transpose(rows).into_iter().enumerate() {
                place(start / 4 + n, half).write_unaligned(_mm256_castps_si256(column));
            }
        }
    }
}

/// # Safety
/// A `T` is shorter than a chunk, or consists of whole words.
#[inline]
#[target_feature(enable = "avx2,fma")]
pub unsafe fn to_records<T>(words: *const Lanes<u32>, records: *mut T) {
    let (size, records) = (size_of::<T>(), records.cast::<u8>());
    let word =
        |word: usize, half: usize| (words.add(word).cast::<__m256i>().add(half)).read_unaligned();
    if const { size_of::<T>() < CHUNK } {
        let shuffles = const { &shuffles(size_of::<T>(), false) };
        // A quarter's last chunk may reach into the next quarter, which is written after it.
        for quarter in 0..4 {
            for chunk in 0..size.div_ceil(4) {
                let mut all = _mm256_setzero_si256();
                for (n, shuffles) in shuffles[..size.div_ceil(4)].iter().enumerate() {
                    let shuffle = _mm256_loadu_si256(shuffles[chunk].as_ptr().cast());
                    all = _mm256_or_si256(all, _mm256_shuffle_epi8(word(n, quarter / 2), shuffle));
                }
                let bytes = super::mask::half(all, quarter % 2);
                let start = 4 * size * quarter + CHUNK * chunk;
                let len = CHUNK.min(LANES * size - start);
                (records.add(start)).copy_from_nonoverlapping((&raw const bytes).cast(), len);
            }
        }
        return;
    }
    for half in 0..2 {
        for chunk in 0..size.div_ceil(CHUNK) {
            let start = (CHUNK * chunk).min(size - CHUNK);
            let at = |record| records.add((8 * half + record) * size + start).cast();
            let columns = registers!(4, |n| _mm256_castsi256_ps(word(start / 4 + n, half)));
            for (n, row) in transpose(columns).into_iter().enumerate() {
                _mm256_storeu2_m128(at(n + 4), at(n), row);
            }
        }
    }
}
