//! The active lanes.

use std::arch::x86_64::*;

use super::{Lanes, registers};

/// The active lanes, as 32-bit -1 and 0.
#[derive(Clone, Copy)]
pub struct Mask(pub(super) [__m256i; 2]);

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

impl Mask {
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub unsafe fn all() -> Self {
        Self([_mm256_set1_epi32(-1); 2])
    }

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub unsafe fn none() -> Self {
        Self([_mm256_setzero_si256(); 2])
    }

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub unsafe fn and(self, other: Self) -> Self {
        Self(registers!(2, |i| _mm256_and_si256(self.0[i], other.0[i])))
    }

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub unsafe fn or(self, other: Self) -> Self {
        Self(registers!(2, |i| _mm256_or_si256(self.0[i], other.0[i])))
    }

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub unsafe fn without(self, other: Self) -> Self {
        Self(registers!(2, |i| _mm256_andnot_si256(
            other.0[i], self.0[i]
        )))
    }

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub unsafe fn any(self) -> bool {
        _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_or_si256(self.0[0], self.0[1]))) != 0
    }

    /// Bit `n` is lane `n`.
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub unsafe fn bits(self) -> u32 {
        let [low, high] = registers!(2, |i| _mm256_movemask_ps(_mm256_castsi256_ps(self.0[i])));
        (low | (high << 8)) as u32
    }

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub unsafe fn from_bools(bools: Lanes<bool>) -> Self {
        let bytes = _mm_cmpgt_epi8(super::register(&bools, 0), _mm_setzero_si128());
        Self([
            _mm256_cvtepi8_epi32(bytes),
            _mm256_cvtepi8_epi32(_mm_unpackhi_epi64(bytes, bytes)),
        ])
    }

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub unsafe fn to_bools(self) -> Lanes<bool> {
        let [low, high] = registers!(2, |i| _mm_packs_epi32(
            half(self.0[i], 0),
            half(self.0[i], 1)
        ));
        super::join([_mm_and_si128(_mm_packs_epi16(low, high), _mm_set1_epi8(1))])
    }

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub(super) fn from_wide(wide: [__m256i; 4]) -> Self {
        Self([narrow(wide[0], wide[1]), narrow(wide[2], wide[3])])
    }

    /// The mask for register `index` of a 64-bit value.
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub(super) fn wide(self, index: usize) -> __m256d {
        _mm256_castsi256_pd(_mm256_cvtepi32_epi64(half(self.0[index / 2], index % 2)))
    }
}
