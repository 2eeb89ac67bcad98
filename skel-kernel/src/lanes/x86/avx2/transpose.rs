//! Four neighbouring scalars of 32 or 64 bits from each of sixteen places, and back.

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
