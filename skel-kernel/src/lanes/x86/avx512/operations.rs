//! Arithmetic on the 32-bit and 64-bit scalars.

use std::arch::x86_64::*;

use super::mask::{from_wide, mask, narrow, wide};
use super::{Lanes, Mask, Ops, functions, join, register, registers};

macro_rules! values {
    ($($all:tt)*) => { super::super::values! { "avx512f,avx512dq,avx512bw,avx512vl", $($all)* } };
}

macro_rules! tests {
    ($($all:tt)*) => { super::super::tests! { "avx512f,avx512dq,avx512bw,avx512vl", $($all)* } };
}

macro_rules! select {
    ($ty:ty, $n:tt, $part:ident, $blend:ident) => {
        functions! {
            pub unsafe fn select(mask: Mask, a: Lanes<$ty>, b: Lanes<$ty>) -> Lanes<$ty> {
                join(registers!($n, |i| $blend($part(mask, i), register(&b, i), register(&a, i))))
            }
        }
    };
}

macro_rules! float {
    (
        $ty:ty, $n:tt $v:ty, $mask:ident $part:ident: $splat:ident $add:ident $sub:ident $mul:ident
        $div:ident $min:ident $max:ident $sqrt:ident $round:ident $fma:ident $and:ident
        $andnot:ident $or:ident $xor:ident $blend:ident $compare:ident
    ) => {
        impl Ops<$ty> {
            select!($ty, $n, $part, $blend);
            values! { $ty, $n $v:
                add_lanes(a, b) => $add(a, b);
                sub_lanes(a, b) => $sub(a, b);
                mul_lanes(a, b) => $mul(a, b);
                div_lanes(a, b) => $div(a, b);
                // The instructions give their second operand if either is NaN.
                min_lanes(a, b) => $min(a, $compare::<_CMP_ORD_Q>(b, b), a, b);
                max_lanes(a, b) => $max(a, $compare::<_CMP_ORD_Q>(b, b), a, b);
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
                eq_lanes(a, b) => $compare::<_CMP_EQ_OQ>(a, b);
                lt_lanes(a, b) => $compare::<_CMP_LT_OQ>(a, b);
                le_lanes(a, b) => $compare::<_CMP_LE_OQ>(a, b);
            }
        }
    };
}

float! {
    f32, 1 __m512, mask narrow: _mm512_set1_ps _mm512_add_ps _mm512_sub_ps _mm512_mul_ps
    _mm512_div_ps _mm512_mask_min_ps _mm512_mask_max_ps _mm512_sqrt_ps _mm512_roundscale_ps
    _mm512_fmadd_ps _mm512_and_ps _mm512_andnot_ps _mm512_or_ps _mm512_xor_ps _mm512_mask_blend_ps
    _mm512_cmp_ps_mask
}

float! {
    f64, 2 __m512d, from_wide wide: _mm512_set1_pd _mm512_add_pd _mm512_sub_pd _mm512_mul_pd
    _mm512_div_pd _mm512_mask_min_pd _mm512_mask_max_pd _mm512_sqrt_pd _mm512_roundscale_pd
    _mm512_fmadd_pd _mm512_and_pd _mm512_andnot_pd _mm512_or_pd _mm512_xor_pd _mm512_mask_blend_pd
    _mm512_cmp_pd_mask
}

macro_rules! integer {
    (
        $($ty:ty, $min:ident $max:ident $right:ident $compare:ident;)*
        @$n:tt, $mask:ident $part:ident: $splat:ident $add:ident $sub:ident $mul:ident $and:ident
        $or:ident $xor:ident $left:ident $blend:ident
    ) => {$(
        impl Ops<$ty> {
            select!($ty, $n, $part, $blend);
            values! { $ty, $n __m512i:
                add_lanes(a, b) => $add(a, b);
                sub_lanes(a, b) => $sub(a, b);
                mul_lanes(a, b) => $mul(a, b);
                and_lanes(a, b) => $and(a, b);
                or_lanes(a, b) => $or(a, b);
                xor_lanes(a, b) => $xor(a, b);
                not_lanes(a) => $xor(a, $splat(-1));
                neg_lanes(a) => $sub($splat(0), a);
                shl_lanes(a, b) => $left(a, $and(b, $splat((<$ty>::BITS - 1) as _)));
                shr_lanes(a, b) => $right(a, $and(b, $splat((<$ty>::BITS - 1) as _)));
                min_lanes(a, b) => $min(a, b);
                max_lanes(a, b) => $max(a, b);
            }
            tests! { $ty, $n __m512i, $mask:
                eq_lanes(a, b) => $compare::<_MM_CMPINT_EQ>(a, b);
                lt_lanes(a, b) => $compare::<_MM_CMPINT_LT>(a, b);
                le_lanes(a, b) => $compare::<_MM_CMPINT_LE>(a, b);
            }
        }
    )*};
}

integer! {
    i32, _mm512_min_epi32 _mm512_max_epi32 _mm512_srav_epi32 _mm512_cmp_epi32_mask;
    u32, _mm512_min_epu32 _mm512_max_epu32 _mm512_srlv_epi32 _mm512_cmp_epu32_mask;
    @1, mask narrow: _mm512_set1_epi32 _mm512_add_epi32 _mm512_sub_epi32 _mm512_mullo_epi32
    _mm512_and_epi32 _mm512_or_epi32 _mm512_xor_epi32 _mm512_sllv_epi32 _mm512_mask_blend_epi32
}

integer! {
    i64, _mm512_min_epi64 _mm512_max_epi64 _mm512_srav_epi64 _mm512_cmp_epi64_mask;
    u64, _mm512_min_epu64 _mm512_max_epu64 _mm512_srlv_epi64 _mm512_cmp_epu64_mask;
    @2, from_wide wide: _mm512_set1_epi64 _mm512_add_epi64 _mm512_sub_epi64 _mm512_mullo_epi64
    _mm512_and_epi64 _mm512_or_epi64 _mm512_xor_epi64 _mm512_sllv_epi64 _mm512_mask_blend_epi64
}

functions! {
    pub unsafe fn stream<P>(lanes: Lanes<P>, to: *mut P) {
        for index in 0..size_of::<Lanes<P>>() / size_of::<__m512i>() {
            _mm512_stream_si512(to.cast::<__m512i>().add(index).cast(), register(&lanes, index));
        }
    }

    /// Whether `a` and `b` are equal in every lane.
    pub unsafe fn identical(a: Lanes<u64>, b: Lanes<u64>) -> bool {
        let [low, high] = registers!(2, |i| _mm512_cmpneq_epi64_mask(register(&a, i), register(&b, i)));
        low | high == 0
    }

    /// Whether any lane has its top bit set.
    pub unsafe fn any_top_bit(values: Lanes<u64>) -> bool {
        _mm512_movepi64_mask(_mm512_or_epi64(register(&values, 0), register(&values, 1))) != 0
    }
}
