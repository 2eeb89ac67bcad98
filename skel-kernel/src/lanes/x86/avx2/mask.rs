//! Masks in two registers.

use std::arch::x86_64::*;

use super::{Lanes, Mask, join, register, registers};

/// The low halves of eight 64-bit lanes.
#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) fn narrow(low: __m256i, high: __m256i) -> __m256i {
    let halves =
        _mm256_shuffle_ps::<0b10_00_10_00>(_mm256_castsi256_ps(low), _mm256_castsi256_ps(high));
    _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_castps_si256(halves))
}

/// The lower (0) or upper (1) half of a register.
#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) fn half(register: __m256i, which: usize) -> __m128i {
    match which {
        0 => _mm256_castsi256_si128(register),
        _ => _mm256_extracti128_si256::<1>(register),
    }
}

#[inline(always)]
pub(super) unsafe fn mask(registers: [__m256i; 2]) -> Mask {
    Mask(join(registers))
}

#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) unsafe fn from_wide(wide: [__m256i; 4]) -> Mask {
    mask([narrow(wide[0], wide[1]), narrow(wide[2], wide[3])])
}

/// The mask for register `index` of a 64-bit value.
#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) unsafe fn wide(mask: Mask, index: usize) -> __m256d {
    let quarter = half(register(&mask.0, index / 2), index % 2);
    _mm256_castsi256_pd(_mm256_cvtepi32_epi64(quarter))
}

#[inline]
#[target_feature(enable = "avx2,fma")]
pub unsafe fn without(a: Mask, b: Mask) -> Mask {
    mask(registers!(2, |i| _mm256_andnot_si256(
        register(&b.0, i),
        register(&a.0, i)
    )))
}

#[inline]
#[target_feature(enable = "avx2,fma")]
pub unsafe fn any(mask: Mask) -> bool {
    _mm256_movemask_ps(_mm256_or_ps(register(&mask.0, 0), register(&mask.0, 1))) != 0
}

#[inline]
#[target_feature(enable = "avx2,fma")]
pub unsafe fn bits(mask: Mask) -> u32 {
    let [low, high] = registers!(2, |i| _mm256_movemask_ps(register(&mask.0, i)));
    (low | (high << 8)) as u32
}

#[inline]
#[target_feature(enable = "avx2,fma")]
pub unsafe fn from_bools(bools: Lanes<bool>) -> Mask {
    let bytes = _mm_cmpgt_epi8(register(&bools, 0), _mm_setzero_si128());
    mask([
        _mm256_cvtepi8_epi32(bytes),
        _mm256_cvtepi8_epi32(_mm_unpackhi_epi64(bytes, bytes)),
    ])
}

#[inline]
#[target_feature(enable = "avx2,fma")]
pub unsafe fn to_bools(mask: Mask) -> Lanes<bool> {
    let [low, high] = registers!(2, |i| {
        let register = register(&mask.0, i);
        _mm_packs_epi32(half(register, 0), half(register, 1))
    });
    join([_mm_and_si128(_mm_packs_epi16(low, high), _mm_set1_epi8(1))])
}
