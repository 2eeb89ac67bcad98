//! `as` between vectors.

use std::arch::x86_64::*;

use skel_runtime::ir::Scalar::{Bool, Float, Signed, Unsigned};

use super::{Lanes, functions, join, register, registers};
use crate::lanes::Simd;

const TWO_TO_31: f32 = (1_u64 << 31) as f32;
const TWO_TO_63: f32 = (1_u64 << 63) as f32;

/// A float's conversion to a signed integer. NaN is masked out. Out of range the instruction
/// gives the least value, so what is too large is replaced by the greatest.
macro_rules! signed {
    ($x:ident, $limit:expr, $greatest:expr, $compare:ident $convert:ident $blend:ident) => {
        $blend(
            $compare::<_CMP_GE_OQ>($x, $limit),
            $convert($compare::<_CMP_ORD_Q>($x, $x), $x),
            $greatest,
        )
    };
}

functions! {
    /// `from as B`, where that changes the bits. The tests are constants, so each instance is one
    /// conversion.
    pub unsafe fn convert<A: Simd, B: Simd>(from: Lanes<A>) -> Lanes<B> {
        macro_rules! choose {
            ($(($a:pat, $b:pat) => $shape:ident |$x:ident| $value:expr,)*) => {
                $(if const { matches!((A::SCALAR, B::SCALAR), (Some($a), Some($b))) } {
                    choose!(@$shape |$x| $value)
                } else)* {
                    unreachable!()
                }
            };
            (@narrow |$x:ident| $value:expr) => { join([{ let $x = register(&from, 0); $value }]) };
            (@wide |$x:ident| $value:expr) => {
                join(registers!(2, |i| { let $x = register(&from, i); $value }))
            };
            (@widen |$x:ident| $value:expr) => {
                join(registers!(2, |i| { let $x = half(register(&from, 0), i); $value }))
            };
            (@shrink |$x:ident| $value:expr) => {
                join([both(registers!(2, |i| { let $x = register(&from, i); $value }))])
            };
        }
        choose! {
            (Signed(8), _) => narrow |x| _mm512_cvtepi8_epi32(x),
            (Unsigned(8) | Bool, _) => narrow |x| _mm512_cvtepu8_epi32(x),
            (Signed(16), _) => narrow |x| _mm512_cvtepi16_epi32(x),
            (Unsigned(16), _) => narrow |x| _mm512_cvtepu16_epi32(x),
            (_, Signed(8) | Unsigned(8)) => narrow |x| _mm512_cvtepi32_epi8(x),
            (_, Signed(16) | Unsigned(16)) => narrow |x| _mm512_cvtepi32_epi16(x),
            (Signed(32), Signed(64) | Unsigned(64)) => widen |x| _mm512_cvtepi32_epi64(x),
            (Unsigned(32), Signed(64) | Unsigned(64)) => widen |x| _mm512_cvtepu32_epi64(x),
            (Signed(64) | Unsigned(64), Signed(32) | Unsigned(32)) => shrink |x| _mm512_cvtepi64_epi32(x),
            (Float(32), Float(64)) => widen |x| _mm512_cvtps_pd(x),
            (Float(64), Float(32)) => shrink |x| _mm512_cvtpd_ps(x),
            (Signed(32), Float(32)) => narrow |x| _mm512_cvtepi32_ps(x),
            (Unsigned(32), Float(32)) => narrow |x| _mm512_cvtepu32_ps(x),
            (Signed(32), Float(64)) => widen |x| _mm512_cvtepi32_pd(x),
            (Unsigned(32), Float(64)) => widen |x| _mm512_cvtepu32_pd(x),
            (Signed(64), Float(32)) => shrink |x| _mm512_cvtepi64_ps(x),
            (Unsigned(64), Float(32)) => shrink |x| _mm512_cvtepu64_ps(x),
            (Signed(64), Float(64)) => wide |x| _mm512_cvtepi64_pd(x),
            (Unsigned(64), Float(64)) => wide |x| _mm512_cvtepu64_pd(x),
            (Float(32), Signed(32)) => narrow |x| signed!(
                x, _mm512_set1_ps(TWO_TO_31), _mm512_set1_epi32(i32::MAX),
                _mm512_cmp_ps_mask _mm512_maskz_cvttps_epi32 _mm512_mask_blend_epi32
            ),
            (Float(32), Signed(64)) => widen |x| signed!(
                x, _mm256_set1_ps(TWO_TO_63), _mm512_set1_epi64(i64::MAX),
                _mm256_cmp_ps_mask _mm512_maskz_cvttps_epi64 _mm512_mask_blend_epi64
            ),
            (Float(64), Signed(64)) => wide |x| signed!(
                x, _mm512_set1_pd(TWO_TO_63.into()), _mm512_set1_epi64(i64::MAX),
                _mm512_cmp_pd_mask _mm512_maskz_cvttpd_epi64 _mm512_mask_blend_epi64
            ),
            (Float(64), Signed(32)) => shrink |x| _mm512_maskz_cvttpd_epi32(
                _mm512_cmp_pd_mask::<_CMP_ORD_Q>(x, x),
                _mm512_min_pd(x, _mm512_set1_pd(i32::MAX.into())),
            ),
            // Out of range these give the greatest value. `max` gives its second operand for NaN.
            (Float(32), Unsigned(32)) => narrow |x| _mm512_cvttps_epu32(_mm512_max_ps(x, _mm512_setzero_ps())),
            (Float(32), Unsigned(64)) => widen |x| _mm512_cvttps_epu64(_mm256_max_ps(x, _mm256_setzero_ps())),
            (Float(64), Unsigned(32)) => shrink |x| _mm512_cvttpd_epu32(_mm512_max_pd(x, _mm512_setzero_pd())),
            (Float(64), Unsigned(64)) => wide |x| _mm512_cvttpd_epu64(_mm512_max_pd(x, _mm512_setzero_pd())),
        }
    }

    /// Truncates to an integer from 0 to `greatest`.
    pub unsafe fn saturate(x: Lanes<f32>, greatest: f32) -> Lanes<i32> {
        let positive = _mm512_max_ps(register(&x, 0), _mm512_setzero_ps());
        join([_mm512_cvttps_epi32(_mm512_min_ps(positive, _mm512_set1_ps(greatest)))])
    }

    /// The lower (0) or upper (1) half of a register.
    unsafe fn half<V>(register: __m512i, which: usize) -> V {
        std::mem::transmute_copy(&match which {
            0 => _mm512_castsi512_si256(register),
            _ => _mm512_extracti64x4_epi64::<1>(register),
        })
    }

    unsafe fn both<V>([low, high]: [V; 2]) -> __m512i {
        let (low, high) = (std::mem::transmute_copy(&low), std::mem::transmute_copy(&high));
        _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high)
    }
}
