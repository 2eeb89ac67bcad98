//! Neighbouring scalars from each of sixteen places, and back: four of 32 or 64 bits, or sixteen bytes
//! of smaller ones.

use std::arch::x86_64::*;

use super::{Lanes, join, register, registers};
use crate::lanes::LANES;

/// Transposes the 4 × 4 matrix in the registers' lower halves, and that in their upper halves.
#[inline(always)]
pub(super) unsafe fn transpose([a, b, c, d]: [__m256; 4]) -> [__m256; 4] {
    let (ab, cd) = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
    let (upper_ab, upper_cd) = (_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
    [
        _mm256_shuffle_ps::<0b01_00_01_00>(ab, cd),
        _mm256_shuffle_ps::<0b11_10_11_10>(ab, cd),
        _mm256_shuffle_ps::<0b01_00_01_00>(upper_ab, upper_cd),
        _mm256_shuffle_ps::<0b11_10_11_10>(upper_ab, upper_cd),
    ]
}

/// The same for 2 × 2 matrices.
#[inline(always)]
unsafe fn transpose_wide([a, b]: [__m256d; 2]) -> [__m256d; 2] {
    [_mm256_unpacklo_pd(a, b), _mm256_unpackhi_pd(a, b)]
}

/// The items from `index` on at each lane's address.
#[inline(always)]
pub unsafe fn read_quads<T>(firsts: &[*const T; LANES], index: usize) -> [Lanes<T>; 4] {
    let at = |lane: usize| firsts[lane].add(index);
    if size_of::<T>() == 4 {
        let halves = registers!(2, |half| transpose(registers!(4, |n| {
            _mm256_loadu2_m128(at(8 * half + n + 4).cast(), at(8 * half + n).cast())
        })));
        return registers!(4, |item| join(registers!(2, |half| halves[half][item])));
    }
    let pairs = registers!(2, |pair| registers!(4, |quarter| transpose_wide(
        registers!(2, |n| {
            let (low, high) = (at(4 * quarter + n), at(4 * quarter + n + 2));
            _mm256_loadu2_m128d(high.add(2 * pair).cast(), low.add(2 * pair).cast())
        })
    )));
    registers!(4, |item| join(
        registers!(4, |quarter| pairs[item / 2][quarter][item % 2])
    ))
}

/// Overwrites the items from `index` on at each lane's address.
#[inline(always)]
pub unsafe fn write_quads<T>(firsts: &[*const T; LANES], index: usize, quad: [Lanes<T>; 4]) {
    let at = |lane: usize| firsts[lane].cast_mut().add(index);
    if size_of::<T>() == 4 {
        for half in 0..2 {
            let rows = transpose(registers!(4, |item| register(&quad[item], half)));
            for (n, row) in rows.into_iter().enumerate() {
                _mm256_storeu2_m128(at(8 * half + n + 4).cast(), at(8 * half + n).cast(), row);
            }
        }
        return;
    }
    for quarter in 0..4 {
        for pair in 0..2 {
            let rows = transpose_wide(registers!(2, |n| register(&quad[2 * pair + n], quarter)));
            for (n, row) in rows.into_iter().enumerate() {
                let (low, high) = (at(4 * quarter + n), at(4 * quarter + n + 2));
                _mm256_storeu2_m128d(high.add(2 * pair).cast(), low.add(2 * pair).cast(), row);
            }
        }
    }
}

/// In each half of the registers, turns eight rows into columns, by three perfect shuffles.
#[inline(always)]
unsafe fn transpose_small<T>(mut rows: [__m256i; 8]) -> [__m256i; 8] {
    for _ in 0..3 {
        rows = registers!([0 1 2 3 4 5 6 7], |n| {
            let (a, b) = (rows[n / 2], rows[n / 2 + 4]);
            match (size_of::<T>(), n % 2) {
                (1, 0) => _mm256_unpacklo_epi8(a, b),
                (1, _) => _mm256_unpackhi_epi8(a, b),
                (_, 0) => _mm256_unpacklo_epi16(a, b),
                (_, _) => _mm256_unpackhi_epi16(a, b),
            }
        });
    }
    rows
}

/// Fills the gangs at `to` from the sixteen bytes at `index` of each lane's address. The items have
/// 8 or 16 bits.
#[inline(always)]
pub unsafe fn read_small<T>(firsts: &[*const T; LANES], index: usize, to: *mut Lanes<T>) {
    let at = |lane: usize| firsts[lane].add(index).cast();
    let rows = registers!([0 1 2 3 4 5 6 7], |n| _mm256_loadu2_m128i(at(n + 8), at(n)));
    for (n, gangs) in transpose_small::<T>(rows).into_iter().enumerate() {
        // Each half has eight lanes of two gangs of bytes.
        let gangs = match size_of::<T>() {
            1 => _mm256_permute4x64_epi64::<0b11_01_10_00>(gangs),
            _ => gangs,
        };
        to.cast::<__m256i>().add(n).write_unaligned(gangs);
    }
}

/// The reverse of [`read_small`].
#[inline(always)]
pub unsafe fn write_small<T>(firsts: &[*const T; LANES], index: usize, from: *const Lanes<T>) {
    let at = |lane: usize| firsts[lane].cast_mut().add(index).cast();
    let gangs = registers!([0 1 2 3 4 5 6 7], |n| {
        let gangs = from.cast::<__m256i>().add(n).read_unaligned();
        match size_of::<T>() {
            // Interleaves the two gangs, so that a lane's pair moves as one item of 16 bits.
            1 => {
                let pairs = _mm_setr_epi8(0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15);
                let halves = _mm256_permute4x64_epi64::<0b11_01_10_00>(gangs);
                _mm256_shuffle_epi8(halves, _mm256_broadcastsi128_si256(pairs))
            }
            _ => gangs,
        }
    });
    for (n, row) in transpose_small::<u16>(gangs).into_iter().enumerate() {
        _mm256_storeu2_m128i(at(n + 8), at(n), row);
    }
}
