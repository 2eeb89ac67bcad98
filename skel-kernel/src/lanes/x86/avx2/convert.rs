//! `as` between vectors.

use std::arch::x86_64::*;

use skel_runtime::ir::Scalar::{Bool, Float, Signed, Unsigned};

use super::super::copied;
use super::mask::{half, narrow};
use super::{Lanes, Ops, join, register, registers};
use crate::lanes::Simd;
use crate::lanes::primitive::convert_each;

const TWO_TO_31: f64 = (1_u64 << 31) as f64;
const TWO_TO_52: f64 = (1_u64 << 52) as f64;
const TWO_TO_63: f64 = (1_u64 << 63) as f64;
const TWO_TO_84: f64 = (1_u128 << 84) as f64;

/// `from as B`, where that changes the bits. The tests are constants, so each instance is one
/// conversion.
#[inline]
#[target_feature(enable = "avx2,fma")]
pub unsafe fn convert<A: Simd, B: Simd>(from: Lanes<A>) -> Lanes<B> {
    macro_rules! choose {
        ($(($a:pat, $b:pat) => $convert:expr,)*) => {
            $(if const { matches!((A::SCALAR, B::SCALAR), (Some($a), Some($b))) } {
                $convert.cast()
            } else)* {
                convert_each(from)
            }
        };
    }
    choose! {
        (Signed(8), _) => i8_to_i32(from.cast()),
        (Unsigned(8) | Bool, _) => u8_to_i32(from.cast()),
        (Signed(16), _) => i16_to_i32(from.cast()),
        (Unsigned(16), _) => u16_to_i32(from.cast()),
        (_, Signed(8) | Unsigned(8)) => i32_to_i8(from.cast()),
        (_, Signed(16) | Unsigned(16)) => i32_to_i16(from.cast()),
        (Signed(32), Signed(64) | Unsigned(64)) => i32_to_i64(from.cast()),
        (Unsigned(32), Signed(64) | Unsigned(64)) => u32_to_u64(from.cast()),
        (Signed(64) | Unsigned(64), Signed(32) | Unsigned(32)) => i64_to_i32(from.cast()),
        (Float(32), Float(64)) => f32_to_f64(from.cast()),
        (Float(64), Float(32)) => f64_to_f32(from.cast()),
        (Signed(32), Float(32)) => i32_to_f32(from.cast()),
        (Signed(32), Float(64)) => i32_to_f64(from.cast()),
        (Unsigned(32), Float(32)) => u32_to_f32(from.cast()),
        (Unsigned(32), Float(64)) => u64_to_f64(u32_to_u64(from.cast())),
        (Signed(64), Float(64)) => i64_to_f64(from.cast()),
        (Unsigned(64), Float(64)) => u64_to_f64(from.cast()),
        (Signed(64) | Unsigned(64), Float(32)) => long_to_f32(from),
        (Float(32), Signed(32)) => f32_to_i32(from.cast()),
        (Float(64), Signed(32)) => f64_to_i32(from.cast()),
        (Float(_), Signed(64) | Unsigned(32 | 64)) => float_to_long::<A, B>(from),
    }
}

#[inline(always)]
unsafe fn convert_rare<A: Simd, B: Simd>(from: Lanes<A>) -> Lanes<B> {
    #[cold]
    #[inline(never)]
    unsafe fn each<A: Simd, B: Simd>(from: Lanes<A>) -> Lanes<B> {
        convert_each(from)
    }
    // The call takes addresses. Giving it copies keeps the common path's values in registers.
    copied(each(copied(from)))
}

/// AVX2 converts only 32-bit integers, and nearly all values fit in one.
#[inline(always)]
unsafe fn long_to_f32<A: Simd>(from: Lanes<A>) -> Lanes<f32> {
    let bias = if const { matches!(A::SCALAR, Some(Signed(_))) } {
        1 << 30
    } else {
        0
    };
    let splat = Ops::<u64>::splat;
    let excess = Ops::<u64>::shr_lanes(Ops::<u64>::add_lanes(from.cast(), splat(bias)), splat(31));
    if super::identical(excess, splat(0)) {
        i32_to_f32(i64_to_i32(from.cast()))
    } else {
        convert_rare(from)
    }
}

/// A float to `i64`, `u64` or `u32`, through `i32` if every lane fits in one.
#[inline(always)]
unsafe fn float_to_long<A: Simd, B: Simd>(from: Lanes<A>) -> Lanes<B> {
    let signed = const { matches!(B::SCALAR, Some(Signed(_))) };
    macro_rules! fitting {
        ($ty:ty) => {{
            let from = from.cast();
            let size = if signed {
                Ops::<$ty>::abs_lanes(from)
            } else {
                from
            };
            Ops::<$ty>::lt_lanes(size, Ops::<$ty>::splat(TWO_TO_31 as $ty))
        }};
    }
    let fitting = if const { size_of::<A>() == 4 } {
        fitting!(f32)
    } else {
        fitting!(f64)
    };
    if super::mask::bits(fitting) != 0xffff {
        return convert_rare(from);
    }
    // What is too negative for an `i32` becomes its least value.
    let small: Lanes<i32> = if const { matches!(A::SCALAR, Some(Float(32))) } {
        truncate_f32(from.cast())
    } else {
        truncate_f64(from.cast())
    };
    if signed {
        return i32_to_i64(small).cast();
    }
    let small = at_least_zero(small);
    if const { size_of::<B>() == 4 } {
        small.cast()
    } else {
        u32_to_u64(small).cast()
    }
}

macro_rules! conversions {
    ($($name:ident($x:ident: $from:ty) -> $to:ty, $n:tt, |$i:ident| $value:expr;)*) => {$(
        #[inline]
        #[target_feature(enable = "avx2,fma")]
        unsafe fn $name($x: Lanes<$from>) -> Lanes<$to> {
            join(registers!($n, |$i| $value))
        }
    )*};
}

conversions! {
    i8_to_i32(x: i8) -> i32, 2, |i| _mm256_cvtepi8_epi32(eight_bytes(register(&x, 0), i));
    u8_to_i32(x: u8) -> i32, 2, |i| _mm256_cvtepu8_epi32(eight_bytes(register(&x, 0), i));
    i16_to_i32(x: i16) -> i32, 2, |i| _mm256_cvtepi16_epi32(quarter(&x, i));
    u16_to_i32(x: u16) -> i32, 2, |i| _mm256_cvtepu16_epi32(quarter(&x, i));
    // Packing saturates, so the upper bits are cleared first.
    i32_to_i16(x: i32) -> i16, 1, |_i| {
        let [a, b] = registers!(2, |i| _mm256_and_si256(register(&x, i), _mm256_set1_epi32(0xffff)));
        _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi32(a, b))
    };
    // These are plain shuffles, so the optimiser cancels them against a widening.
    i32_to_i8(x: i32) -> i8, 1, |_i| {
        let [a, b] = registers!(2, |i| {
            let low = _mm256_shuffle_epi8(register(&x, i), _mm256_set1_epi32(0x0c08_0400));
            half(_mm256_permutevar8x32_epi32(low, _mm256_set1_epi64x(4 << 32)), 0)
        });
        _mm_unpacklo_epi64(a, b)
    };
    at_least_zero(x: i32) -> u32, 2, |i| _mm256_max_epi32(register(&x, i), _mm256_setzero_si256());
    i32_to_i64(x: i32) -> i64, 4, |i| _mm256_cvtepi32_epi64(quarter(&x, i));
    u32_to_u64(x: u32) -> u64, 4, |i| _mm256_cvtepu32_epi64(quarter(&x, i));
    i64_to_i32(x: i64) -> i32, 2, |i| narrow(register(&x, 2 * i), register(&x, 2 * i + 1));
    f32_to_f64(x: f32) -> f64, 4, |i| _mm256_cvtps_pd(_mm_castsi128_ps(quarter(&x, i)));
    f64_to_f32(x: f64) -> f32, 2, |i| _mm256_setr_m128(
        _mm256_cvtpd_ps(register(&x, 2 * i)),
        _mm256_cvtpd_ps(register(&x, 2 * i + 1)),
    );
    i32_to_f32(x: i32) -> f32, 2, |i| _mm256_cvtepi32_ps(register(&x, i));
    i32_to_f64(x: i32) -> f64, 4, |i| _mm256_cvtepi32_pd(quarter(&x, i));
    // Both halves convert exactly, so the sum rounds once.
    u32_to_f32(x: u32) -> f32, 2, |i| _mm256_fmadd_ps(
        _mm256_cvtepi32_ps(_mm256_srli_epi32::<16>(register(&x, i))),
        _mm256_set1_ps(65536.0),
        _mm256_cvtepi32_ps(_mm256_and_si256(register(&x, i), _mm256_set1_epi32(0xffff))),
    );
    u64_to_f64(x: u64) -> f64, 4, |i| halves_to_f64(register(&x, i), 0.0);
    i64_to_f64(x: i64) -> f64, 4, |i| {
        halves_to_f64(_mm256_xor_si256(register(&x, i), _mm256_set1_epi64x(i64::MIN)), TWO_TO_63)
    };
    truncate_f32(x: f32) -> i32, 2, |i| _mm256_cvttps_epi32(register(&x, i));
    truncate_f64(x: f64) -> i32, 2, |i| _mm256_setr_m128i(
        _mm256_cvttpd_epi32(register(&x, 2 * i)),
        _mm256_cvttpd_epi32(register(&x, 2 * i + 1)),
    );
    // Out of range the instruction gives the least value, whose complement is the greatest.
    f32_to_i32(x: f32) -> i32, 2, |i| {
        let x: __m256 = register(&x, i);
        let number = _mm256_and_ps(x, _mm256_cmp_ps::<_CMP_ORD_Q>(x, x));
        let too_large = _mm256_cmp_ps::<_CMP_GE_OQ>(x, _mm256_set1_ps(TWO_TO_31 as f32));
        _mm256_xor_si256(_mm256_cvttps_epi32(number), _mm256_castps_si256(too_large))
    };
    at_most_i32(x: f64) -> f64, 4, |i| {
        let x: __m256d = register(&x, i);
        let number = _mm256_and_pd(x, _mm256_cmp_pd::<_CMP_ORD_Q>(x, x));
        _mm256_min_pd(number, _mm256_set1_pd(TWO_TO_31 - 1.0))
    };
}

#[inline(always)]
unsafe fn f64_to_i32(x: Lanes<f64>) -> Lanes<i32> {
    truncate_f64(at_most_i32(x))
}

/// The lower (0) or upper (1) half of a register, in the lower half.
#[inline]
#[target_feature(enable = "avx2,fma")]
fn eight_bytes(bytes: __m128i, which: usize) -> __m128i {
    match which {
        0 => bytes,
        _ => _mm_unpackhi_epi64(bytes, bytes),
    }
}

/// Sixteen bytes of a value.
#[inline]
#[target_feature(enable = "avx2,fma")]
unsafe fn quarter<P>(lanes: &Lanes<P>, index: usize) -> __m128i {
    half(register(lanes, index / 2), index % 2)
}

/// `x - bias`. Each half becomes the mantissa of a double, and their sum rounds once.
#[inline]
#[target_feature(enable = "avx2,fma")]
fn halves_to_f64(x: __m256i, bias: f64) -> __m256d {
    let exponent = |power: f64| _mm256_castpd_si256(_mm256_set1_pd(power));
    let low = _mm256_blend_epi32::<0b0101_0101>(exponent(TWO_TO_52), x);
    let high = _mm256_or_si256(_mm256_srli_epi64::<32>(x), exponent(TWO_TO_84));
    let offset = _mm256_set1_pd(TWO_TO_84 + bias + TWO_TO_52);
    _mm256_add_pd(
        _mm256_sub_pd(_mm256_castsi256_pd(high), offset),
        _mm256_castsi256_pd(low),
    )
}

/// Truncates to an integer from 0 to `greatest`. `max` gives its second operand for NaN.
#[inline]
#[target_feature(enable = "avx2,fma")]
pub unsafe fn saturate(x: Lanes<f32>, greatest: f32) -> Lanes<i32> {
    join(registers!(2, |i| {
        let positive = _mm256_max_ps(register(&x, i), _mm256_setzero_ps());
        _mm256_cvttps_epi32(_mm256_min_ps(positive, _mm256_set1_ps(greatest)))
    }))
}
