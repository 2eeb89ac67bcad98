//! Sixteen consecutive records of 64-bit scalars, to the layout of lanes and back.
//!
//! Two records of `F` fields are `F` *pairs* of scalars. A register holds a pair of two
//! records, and the same pair of the next two, so no shuffle crosses its halves.

use std::arch::x86_64::*;

/// One scalar of each pair in `a`, and one of each in `b`: the second if `in_a` or `in_b` is odd.
#[inline(always)]
unsafe fn pick((a, in_a): (__m256d, usize), (b, in_b): (__m256d, usize)) -> __m256d {
    match (in_a % 2, in_b % 2) {
        (0, 0) => _mm256_shuffle_pd::<0b0000>(a, b),
        (0, _) => _mm256_shuffle_pd::<0b1010>(a, b),
        (_, 0) => _mm256_shuffle_pd::<0b0101>(a, b),
        (_, _) => _mm256_shuffle_pd::<0b1111>(a, b),
    }
}

#[inline]
#[target_feature(enable = "avx2,fma")]
pub unsafe fn to_fields<T>(records: *const T, lanes: *mut T) {
    let fields = size_of::<T>() / 8;
    for field in 0..fields {
        for quarter in 0..4 {
            let pair_of = |scalar: usize| {
                let low = records.add(4 * quarter).cast::<f64>().add(scalar / 2 * 2);
                (_mm256_loadu2_m128d(low.add(2 * fields), low), scalar)
            };
            let to = lanes.cast::<__m256d>().add(4 * field + quarter);
            to.write_unaligned(pick(pair_of(field), pair_of(fields + field)));
        }
    }
}

#[inline]
#[target_feature(enable = "avx2,fma")]
pub unsafe fn to_records<T>(lanes: *const T, records: *mut T) {
    let fields = size_of::<T>() / 8;
    for quarter in 0..4 {
        for pair in 0..fields {
            let field_of = |scalar: usize| {
                let from = lanes.cast::<__m256d>().add(4 * (scalar % fields) + quarter);
                (from.read_unaligned(), scalar / fields)
            };
            let low = records.add(4 * quarter).cast::<f64>().add(2 * pair);
            let pairs = pick(field_of(2 * pair), field_of(2 * pair + 1));
            _mm256_storeu2_m128d(low.add(2 * fields), low, pairs);
        }
    }
}
