//! Division and remainders, where there is no vector instruction.

use skel_runtime::ir::Scalar;

use super::arch::{convert, copied};
use super::{Lanes, Mask, Simd};

/// `a / b`. A lane that divides by zero, or overflows, gets any value.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) unsafe fn quotient<P: Simd>(a: Lanes<P>, b: Lanes<P>) -> Lanes<P> {
    if const { matches!(P::SCALAR, Some(Scalar::Float(_))) || size_of::<P>() == 16 } {
        return P::div_lanes(a, b);
    }
    // The optimiser settles this for a constant divisor.
    let first = b.first();
    if const { matches!(P::SCALAR, Some(Scalar::Unsigned(_))) }
        && first.convert::<u64>().is_power_of_two()
        && all(P::eq_lanes(b, P::splat(first)))
    {
        let bits = first.convert::<u64>().trailing_zeros();
        return P::shr_lanes(a, P::splat(P::from_u64(bits.into())));
    }
    if const { size_of::<P>() < 4 } {
        convert(through_floats::<i32>(convert(a), convert(b)))
    } else if const { size_of::<P>() == 4 } {
        through_floats(a, b)
    } else if all(u64::lt_lanes(P::or_lanes(a, b).cast(), u64::splat(1 << 31))) {
        convert(through_floats::<i32>(convert(a), convert(b)))
    } else {
        copied(P::div_lanes(copied(a), copied(b)))
    }
}

/// `a % b`. A lane that divides by zero, or overflows, gets any value.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) unsafe fn remainder<P: Simd>(a: Lanes<P>, b: Lanes<P>) -> Lanes<P> {
    if const { matches!(P::SCALAR, Some(Scalar::Float(_))) } {
        float_remainder(a, b)
    } else {
        P::sub_lanes(a, P::mul_lanes(quotient(a, b), b))
    }
}

/// A small quotient rounds to the true whole quotient or to the next integer, and either way the
/// fused multiply-add is exact.
#[inline(always)]
unsafe fn float_remainder<P: Simd>(a: Lanes<P>, b: Lanes<P>) -> Lanes<P> {
    let (size, step) = (P::abs_lanes(a), P::abs_lanes(b));
    let steps = P::trunc_lanes(P::div_lanes(size, step));
    let small = P::lt_lanes(steps, P::splat(P::from_u64(1 << 22)));
    if !all(small.and(P::lt_lanes(step, P::splat(P::from_f64(f64::INFINITY))))) {
        return copied(P::rem_lanes(copied(a), copied(b)));
    }
    let rest = P::mul_add_lanes(P::neg_lanes(steps), step, size);
    let overshot = P::lt_lanes(rest, P::splat(P::default()));
    P::copysign_lanes(P::select(overshot, P::add_lanes(rest, step), rest), a)
}

#[inline(always)]
unsafe fn all(mask: Mask) -> bool {
    !Mask::all().without(mask).any()
}

/// Divides 32-bit integers as `f64`s. With ½ added to the dividend's magnitude, the exact quotient
/// lies at least 2⁻³³ of itself from any integer, which is far more than two roundings move it. The
/// reciprocal of a divisor that does not change is computed once.
#[inline(always)]
unsafe fn through_floats<P: Simd>(a: Lanes<P>, b: Lanes<P>) -> Lanes<P> {
    let (a, b) = (convert::<P, f64>(a), convert::<P, f64>(b));
    let a = f64::add_lanes(a, f64::copysign_lanes(f64::splat(0.5), a));
    convert(f64::mul_lanes(a, f64::div_lanes(f64::splat(1.0), b)))
}
