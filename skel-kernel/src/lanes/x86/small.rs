//! The 8-bit and 16-bit scalars, whose lanes fill one register of SSE or of AVX2.

use std::arch::x86_64::*;

use skel_runtime::ir::Scalar;

use super::either::convert;
use super::{Lanes, Mask, copied, join, register};
use crate::lanes::Simd;

/// Each lane in 16 bits.
#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) unsafe fn to_words<P: Simd>(lanes: Lanes<P>) -> __m256i {
    if const { size_of::<P>() == 2 } {
        register(&lanes, 0)
    } else if const { matches!(P::SCALAR, Some(Scalar::Signed(_))) } {
        _mm256_cvtepi8_epi16(register(&lanes, 0))
    } else {
        _mm256_cvtepu8_epi16(register(&lanes, 0))
    }
}

/// The low bits of each 16-bit lane.
#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) unsafe fn from_words<P: Simd>(words: __m256i) -> Lanes<P> {
    if const { size_of::<P>() == 2 } {
        return join([words]);
    }
    let bytes = _mm256_and_si256(words, _mm256_set1_epi16(0xff));
    join([_mm_packus_epi16(
        _mm256_castsi256_si128(bytes),
        _mm256_extracti128_si256::<1>(bytes),
    )])
}

/// The count of a shift, if all lanes have the same. The optimiser settles that for a literal.
#[inline]
#[target_feature(enable = "avx2,fma")]
fn common_count(counts: __m256i) -> Option<__m128i> {
    let first = _mm256_extract_epi16::<0>(counts);
    let equal = _mm256_cmpeq_epi16(counts, _mm256_set1_epi16(first as i16));
    (_mm256_movemask_epi8(equal) == -1).then_some(_mm_cvtsi32_si128(first))
}

/// Shifts bytes as 16-bit lanes, and clears the bits that cross into a neighbour.
#[inline(always)]
unsafe fn shift_bytes<P: Simd>(bytes: Lanes<P>, shift: impl Fn(__m256i) -> __m256i) -> Lanes<P> {
    let shifted = _mm256_castsi256_si128(shift(_mm256_zextsi128_si256(register(&bytes, 0))));
    let kept = from_words::<u8>(shift(_mm256_set1_epi16(0xff)));
    join([_mm_and_si128(shifted, register(&kept, 0))])
}

/// Methods on one register. They have no AVX-512 form, so they never ask which form to run.
macro_rules! methods {
    ($v:ty: $($name:ident($($operand:ident),*) => $value:expr;)*) => {$(
        #[inline]
        #[target_feature(enable = "avx2,fma")]
        unsafe fn $name($($operand: Lanes<Self>),*) -> Lanes<Self> {
            $(let $operand: $v = register(&$operand, 0);)*
            join([$value])
        }
    )*};
}

/// What `bool` shares with the integers. Comparisons widen to 32 bits, the width of a mask's lanes.
macro_rules! common {
    ($v:ty: $splat:ident $and:ident $or:ident $xor:ident $blend:ident $narrow:ident) => {
        methods! { $v:
            and_lanes(a, b) => $and(a, b);
            or_lanes(a, b) => $or(a, b);
            xor_lanes(a, b) => $xor(a, b);
        }
        common!(@tests eq_lanes lt_lanes le_lanes);

        #[inline]
        #[target_feature(enable = "avx2,fma")]
        unsafe fn splat(value: Self) -> Lanes<Self> {
            join([$splat(value as _)])
        }

        #[inline(always)]
        unsafe fn assemble(value: impl Fn(usize) -> Self) -> Lanes<Self> {
            copied(Lanes::each(value))
        }

        #[inline(always)]
        unsafe fn select(mask: Mask, a: Lanes<Self>, b: Lanes<Self>) -> Lanes<Self> {
            let mask = convert::<i32, $narrow>(mask.0);
            join([$blend(register(&b, 0), register(&a, 0), register(&mask, 0))])
        }
    };
    (@tests $($name:ident)*) => {$(
        #[inline(always)]
        unsafe fn $name(a: Lanes<Self>, b: Lanes<Self>) -> Mask {
            i32::$name(convert(a), convert(b))
        }
    )*};
}

macro_rules! integer {
    (
        $($ty:ty, $min:ident $max:ident;)*
        @$v:ty, $narrow:ident: $splat:ident $add:ident $sub:ident $and:ident $or:ident $xor:ident $blend:ident
    ) => {$(
        impl Simd for $ty {
            common!($v: $splat $and $or $xor $blend $narrow);
            methods! { $v:
                add_lanes(a, b) => $add(a, b);
                sub_lanes(a, b) => $sub(a, b);
                not_lanes(a) => $xor(a, $splat(-1));
                neg_lanes(a) => $sub($splat(0), a);
                min_lanes(a, b) => $min(a, b);
                max_lanes(a, b) => $max(a, b);
            }

            #[inline]
            #[target_feature(enable = "avx2,fma")]
            unsafe fn mul_lanes(a: Lanes<Self>, b: Lanes<Self>) -> Lanes<Self> {
                from_words(_mm256_mullo_epi16(to_words(a), to_words(b)))
            }

            integer!(@shifts shl_lanes _mm256_sll_epi16 _mm256_sll_epi16);
            integer!(@shifts shr_lanes _mm256_srl_epi16 _mm256_sra_epi16);
        }
    )*};
    (@shifts $name:ident $unsigned:ident $signed:ident) => {
        #[inline(always)]
        unsafe fn $name(a: Lanes<Self>, b: Lanes<Self>) -> Lanes<Self> {
            let counts = Self::and_lanes(b, Self::splat(Self::BITS as Self - 1));
            // AVX2 shifts 16-bit lanes only by one count for all.
            match common_count(to_words(counts)) {
                Some(count) if Self::MIN == 0 && Self::BITS == 8 => {
                    shift_bytes(a, #[inline(always)] |words| $unsigned(words, count))
                }
                Some(count) if Self::MIN == 0 => from_words($unsigned(to_words(a), count)),
                Some(count) => from_words($signed(to_words(a), count)),
                None => convert(i32::$name(convert(a), convert(counts))),
            }
        }
    };
}

integer! {
    i8, _mm_min_epi8 _mm_max_epi8;
    u8, _mm_min_epu8 _mm_max_epu8;
    @__m128i, i8: _mm_set1_epi8 _mm_add_epi8 _mm_sub_epi8 _mm_and_si128 _mm_or_si128 _mm_xor_si128
    _mm_blendv_epi8
}

integer! {
    i16, _mm256_min_epi16 _mm256_max_epi16;
    u16, _mm256_min_epu16 _mm256_max_epu16;
    @__m256i, i16: _mm256_set1_epi16 _mm256_add_epi16 _mm256_sub_epi16 _mm256_and_si256
    _mm256_or_si256 _mm256_xor_si256 _mm256_blendv_epi8
}

impl Simd for bool {
    common!(__m128i: _mm_set1_epi8 _mm_and_si128 _mm_or_si128 _mm_xor_si128 _mm_blendv_epi8 i8);
    methods! { __m128i:
        not_lanes(a) => _mm_xor_si128(a, _mm_set1_epi8(1));
    }
}
