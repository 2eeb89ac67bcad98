//! Arithmetic on the 32-bit and 64-bit scalars.

use std::arch::x86_64::*;

use super::mask::{from_wide, mask, wide};
use super::{Lanes, Mask, Ops, join, register, registers};

macro_rules! values {
    ($($all:tt)*) => { super::super::values! { "avx2,fma", $($all)* } };
}

macro_rules! tests {
    ($($all:tt)*) => { super::super::tests! { "avx2,fma", $($all)* } };
}

/// `splat`, `assemble` and `select`.
macro_rules! moves {
    ($ty:ty, 2, $splat:ident, $set:ident) => {
        moves!($ty, 2, $splat, $set, [0 1 2 3 4 5 6 7], |mask, i, a, b| {
            _mm256_blendv_ps(b, a, register(&mask.0, i))
        });
    };
    ($ty:ty, 4, $splat:ident, $set:ident) => {
        moves!($ty, 4, $splat, $set, [0 1 2 3], |mask, i, a, b| _mm256_blendv_pd(b, a, wide(mask, i)));
    };
    (
        $ty:ty, $n:tt, $splat:ident, $set:ident, [$($lane:literal)*],
        |$mask:ident, $i:ident, $a:ident, $b:ident| $blend:expr
    ) => {
        #[inline]
        #[target_feature(enable = "avx2,fma")]
        pub unsafe fn splat(value: $ty) -> Lanes<$ty> {
            join([$splat(value as _); $n])
        }

        #[inline(always)]
        pub unsafe fn assemble(value: impl Fn(usize) -> $ty) -> Lanes<$ty> {
            join(registers!($n, |i| $set($(value(16 / $n * i + $lane) as _),*)))
        }

        #[inline]
        #[target_feature(enable = "avx2,fma")]
        pub unsafe fn select($mask: Mask, a: Lanes<$ty>, b: Lanes<$ty>) -> Lanes<$ty> {
            join(registers!($n, |$i| {
                let ($a, $b) = (register(&a, $i), register(&b, $i));
                $blend
            }))
        }
    };
}

macro_rules! float {
    (
        $ty:ty, $n:tt $v:ty, $mask:path: $splat:ident $set:ident $add:ident $sub:ident $mul:ident
        $div:ident $min:ident $max:ident $sqrt:ident $round:ident $fma:ident $and:ident
        $andnot:ident $or:ident $xor:ident $blend:ident $compare:ident $bits:ident
    ) => {
        impl Ops<$ty> {
            moves!($ty, $n, $splat, $set);
            values! { $ty, $n $v:
                add_lanes(a, b) => $add(a, b);
                sub_lanes(a, b) => $sub(a, b);
                mul_lanes(a, b) => $mul(a, b);
                div_lanes(a, b) => $div(a, b);
                // The instructions give their second operand if either is NaN.
                min_lanes(a, b) => $blend($min(a, b), a, $compare::<_CMP_UNORD_Q>(b, b));
                max_lanes(a, b) => $blend($max(a, b), a, $compare::<_CMP_UNORD_Q>(b, b));
                copysign_lanes(a, b) => $or($andnot($splat(-0.0), a), $and($splat(-0.0), b));
                neg_lanes(a) => $xor($splat(-0.0), a);
                abs_lanes(a) => $andnot($splat(-0.0), a);
                sqrt_lanes(a) => $sqrt(a);
                floor_lanes(a) => $round::<{ _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC }>(a);
                ceil_lanes(a) => $round::<{ _MM_FROUND_TO_POS_INF | _MM_FROUND_NO_EXC }>(a);
                trunc_lanes(a) => $round::<{ _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC }>(a);
                round_lanes(a) => $round::<{ _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC }>(a);
                mul_add_lanes(a, b, c) => $fma(a, b, c);
            }
            tests! { $ty, $n $v, $mask:
                eq_lanes(a, b) => $bits($compare::<_CMP_EQ_OQ>(a, b));
                lt_lanes(a, b) => $bits($compare::<_CMP_LT_OQ>(a, b));
                le_lanes(a, b) => $bits($compare::<_CMP_LE_OQ>(a, b));
            }
        }
    };
}

float! {
    f32, 2 __m256, mask: _mm256_set1_ps _mm256_setr_ps _mm256_add_ps _mm256_sub_ps _mm256_mul_ps
    _mm256_div_ps _mm256_min_ps _mm256_max_ps _mm256_sqrt_ps _mm256_round_ps _mm256_fmadd_ps
    _mm256_and_ps _mm256_andnot_ps _mm256_or_ps _mm256_xor_ps _mm256_blendv_ps _mm256_cmp_ps
    _mm256_castps_si256
}

float! {
    f64, 4 __m256d, from_wide: _mm256_set1_pd _mm256_setr_pd _mm256_add_pd _mm256_sub_pd
    _mm256_mul_pd _mm256_div_pd _mm256_min_pd _mm256_max_pd _mm256_sqrt_pd _mm256_round_pd
    _mm256_fmadd_pd _mm256_and_pd _mm256_andnot_pd _mm256_or_pd _mm256_xor_pd _mm256_blendv_pd
    _mm256_cmp_pd _mm256_castpd_si256
}

macro_rules! integer {
    (
        $($ty:ty),*: $n:tt, $mask:path: $splat:ident $set:ident $add:ident $sub:ident $mul:ident
        $left:ident $right:ident $signed_right:ident $equal:ident $greater:ident
    ) => {$(
        impl Ops<$ty> {
            moves!($ty, $n, $splat, $set);
            values! { $ty, $n __m256i:
                add_lanes(a, b) => $add(a, b);
                sub_lanes(a, b) => $sub(a, b);
                mul_lanes(a, b) => $mul(a, b);
                and_lanes(a, b) => _mm256_and_si256(a, b);
                or_lanes(a, b) => _mm256_or_si256(a, b);
                xor_lanes(a, b) => _mm256_xor_si256(a, b);
                not_lanes(a) => _mm256_xor_si256(a, $splat(-1));
                neg_lanes(a) => $sub($splat(0), a);
                shl_lanes(a, b) => $left(a, _mm256_and_si256(b, $splat((<$ty>::BITS - 1) as _)));
                shr_lanes(a, b) => {
                    let count = _mm256_and_si256(b, $splat((<$ty>::BITS - 1) as _));
                    if <$ty>::MIN == 0 { $right(a, count) } else { $signed_right(a, count) }
                };
                min_lanes(a, b) => _mm256_blendv_epi8(a, b, integer!(@greater $ty, $splat $greater a b));
                max_lanes(a, b) => _mm256_blendv_epi8(b, a, integer!(@greater $ty, $splat $greater a b));
            }
            tests! { $ty, $n __m256i, $mask:
                eq_lanes(a, b) => $equal(a, b);
                lt_lanes(a, b) => integer!(@greater $ty, $splat $greater b a);
                le_lanes(a, b) => _mm256_xor_si256(integer!(@greater $ty, $splat $greater a b), $splat(-1));
            }
        }
    )*};
    // The instruction is signed: flipping the top bits makes it unsigned.
    (@greater $ty:ty, $splat:ident $greater:ident $a:ident $b:ident) => {{
        let flip = $splat(if <$ty>::MIN == 0 { 1 << (<$ty>::BITS - 1) } else { 0 });
        $greater(_mm256_xor_si256($a, flip), _mm256_xor_si256($b, flip))
    }};
}

integer! {
    i32, u32: 2, mask: _mm256_set1_epi32 _mm256_setr_epi32 _mm256_add_epi32 _mm256_sub_epi32
    _mm256_mullo_epi32 _mm256_sllv_epi32 _mm256_srlv_epi32 _mm256_srav_epi32 _mm256_cmpeq_epi32
    _mm256_cmpgt_epi32
}

integer! {
    i64, u64: 4, from_wide: _mm256_set1_epi64x _mm256_setr_epi64x _mm256_add_epi64
    _mm256_sub_epi64 multiply_64 _mm256_sllv_epi64 _mm256_srlv_epi64 signed_right_64
    _mm256_cmpeq_epi64 _mm256_cmpgt_epi64
}

/// The terms with a high half that is known to be zero fold away.
#[inline]
#[target_feature(enable = "avx2,fma")]
fn multiply_64(a: __m256i, b: __m256i) -> __m256i {
    let cross = _mm256_add_epi64(
        _mm256_mul_epu32(_mm256_srli_epi64::<32>(a), b),
        _mm256_mul_epu32(a, _mm256_srli_epi64::<32>(b)),
    );
    _mm256_add_epi64(_mm256_mul_epu32(a, b), _mm256_slli_epi64::<32>(cross))
}

#[inline]
#[target_feature(enable = "avx2,fma")]
fn signed_right_64(a: __m256i, count: __m256i) -> __m256i {
    let sign = _mm256_srlv_epi64(_mm256_set1_epi64x(i64::MIN), count);
    _mm256_sub_epi64(_mm256_xor_si256(_mm256_srlv_epi64(a, count), sign), sign)
}

/// Whether `a` and `b` are equal in every lane.
#[inline]
#[target_feature(enable = "avx2,fma")]
pub unsafe fn identical(a: Lanes<u64>, b: Lanes<u64>) -> bool {
    let [a, b, c, d] = registers!(4, |i| _mm256_cmpeq_epi64(register(&a, i), register(&b, i)));
    let all = _mm256_and_si256(_mm256_and_si256(a, b), _mm256_and_si256(c, d));
    _mm256_movemask_pd(_mm256_castsi256_pd(all)) == 0b1111
}

/// Whether any lane has its top bit set.
#[inline]
#[target_feature(enable = "avx2,fma")]
pub unsafe fn any_top_bit(values: Lanes<u64>) -> bool {
    let [a, b, c, d] = registers!(4, |i| register(&values, i));
    let any = _mm256_or_si256(_mm256_or_si256(a, b), _mm256_or_si256(c, d));
    _mm256_movemask_pd(_mm256_castsi256_pd(any)) != 0
}
