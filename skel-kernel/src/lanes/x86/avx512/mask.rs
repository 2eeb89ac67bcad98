//! Masks. They are stored as vectors, as with AVX2, and the optimiser keeps them in mask registers.

use std::arch::x86_64::*;

use super::{Lanes, Mask, functions, join, register};

functions! {
    pub(super) unsafe fn mask([bits]: [__mmask16; 1]) -> Mask {
        Mask(join([_mm512_movm_epi32(bits)]))
    }

    pub(super) unsafe fn from_wide([low, high]: [__mmask8; 2]) -> Mask {
        let (low, high) = (_mm256_movm_epi32(low), _mm256_movm_epi32(high));
        Mask(join([_mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high)]))
    }

    /// The mask for the one register of a 32-bit value.
    pub(super) unsafe fn narrow(mask: Mask, _: usize) -> __mmask16 {
        _mm512_movepi32_mask(register(&mask.0, 0))
    }

    /// The mask for register `index` of a 64-bit value.
    pub(super) unsafe fn wide(mask: Mask, index: usize) -> __mmask8 {
        (narrow(mask, 0) >> (8 * index)) as u8
    }

    pub unsafe fn without(a: Mask, b: Mask) -> Mask {
        Mask(join([_mm512_andnot_epi32(register(&b.0, 0), register(&a.0, 0))]))
    }

    pub unsafe fn any(mask: Mask) -> bool {
        narrow(mask, 0) != 0
    }

    pub unsafe fn bits(mask: Mask) -> u32 {
        narrow(mask, 0).into()
    }

    pub unsafe fn from_bools(bools: Lanes<bool>) -> Mask {
        mask([_mm_cmpgt_epi8_mask(register(&bools, 0), _mm_setzero_si128())])
    }

    pub unsafe fn to_bools(mask: Mask) -> Lanes<bool> {
        join([_mm_maskz_mov_epi8(narrow(mask, 0), _mm_set1_epi8(1))])
    }
}
