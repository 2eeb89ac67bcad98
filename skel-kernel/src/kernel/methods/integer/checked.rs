//! Arithmetic that says whether it overflowed.

use num_traits::PrimInt;

use super::Integer;
use super::arithmetic::{abs, unsigned_abs};
use super::division::{
    is_minus_one, wrapping_div, wrapping_div_euclid, wrapping_rem, wrapping_rem_euclid,
};
use super::mixed_signs::{wrapping_add_signed, wrapping_add_unsigned, wrapping_sub_unsigned};
use crate::kernel_fn;

/// Declares the `checked_` form of each `overflowing_` function.
macro_rules! checked {
    ($($checked:ident $overflowing:ident($($other:ident: $ty:ty)?);)*) => {$(
        #[kernel_fn]
        pub fn $checked<T: Integer>(x: T $(, $other: $ty)?) -> Option<T> {
            let (result, overflows) = $overflowing(x $(, $other)?);
            (!overflows).then_some(result)
        }
    )*};
}

checked! {
    checked_add overflowing_add(other: T);
    checked_sub overflowing_sub(other: T);
    checked_mul overflowing_mul(other: T);
    checked_neg overflowing_neg();
    checked_abs overflowing_abs();
    checked_pow overflowing_pow(exponent: u32);
    checked_shl overflowing_shl(count: u32);
    checked_shr overflowing_shr(count: u32);
    checked_add_signed overflowing_add_signed(step: T::Signed);
    checked_add_unsigned overflowing_add_unsigned(step: T::Unsigned);
    checked_sub_unsigned overflowing_sub_unsigned(step: T::Unsigned);
}

macro_rules! divisions {
    ($($checked:ident $overflowing:ident $wrapping:ident;)*) => {$(
        #[kernel_fn]
        #[track_caller]
        pub fn $overflowing<T: Integer>(x: T, divisor: T) -> (T, bool) {
            ($wrapping(x, divisor), x == T::MIN && is_minus_one(divisor))
        }

        #[kernel_fn]
        pub fn $checked<T: Integer>(x: T, divisor: T) -> Option<T> {
            let (result, overflows) = $overflowing(x, if divisor == T::ZERO { T::ONE } else { divisor });
            (divisor != T::ZERO && !overflows).then_some(result)
        }
    )*};
}

divisions! {
    checked_div overflowing_div wrapping_div;
    checked_rem overflowing_rem wrapping_rem;
    checked_div_euclid overflowing_div_euclid wrapping_div_euclid;
    checked_rem_euclid overflowing_rem_euclid wrapping_rem_euclid;
}

#[kernel_fn]
pub fn overflowing_add<T: Integer>(a: T, b: T) -> (T, bool) {
    let sum = a.skel_plus(b);
    (sum, (sum < a) != (b < T::ZERO))
}

#[kernel_fn]
pub fn overflowing_sub<T: Integer>(a: T, b: T) -> (T, bool) {
    let difference = a - b;
    (difference, (difference > a) != (b < T::ZERO))
}

#[kernel_fn]
pub fn overflowing_neg<T: Integer>(x: T) -> (T, bool) {
    overflowing_sub(T::ZERO, x)
}

#[kernel_fn]
pub fn overflowing_abs<T: Integer>(x: T) -> (T, bool) {
    (abs(x), x == T::MIN)
}

/// Up to 32 bits, the whole product is at hand. Else the leading zeros decide all but one case, in
/// which half the product fits.
#[kernel_fn]
pub fn overflowing_mul<T: Integer>(a: T, b: T) -> (T, bool) {
    let product = a.skel_times(b);
    if T::BITS <= 32 {
        let whole = a.skel_cast::<i64>().wrapping_mul(b.skel_cast::<i64>());
        return (product, whole != product.skel_cast::<i64>());
    }
    let limit = unsigned_abs(if (a ^ b) < T::ZERO { T::MIN } else { T::MAX });
    let (a, b) = (unsigned_abs(a), unsigned_abs(b));
    let (half, whole) = (a.skel_times(b >> 1), a.skel_times(b));
    let is_long = a.leading_zeros() + b.leading_zeros() < T::BITS - 1;
    let carries = (half.leading_zeros() == 0) | (whole < half << 1);
    (product, is_long | carries | (whole > limit))
}

#[kernel_fn]
pub fn overflowing_pow<T: Integer>(mut base: T, mut exponent: u32) -> (T, bool) {
    let (mut power, mut overflows, mut is_base_wrapped) = (T::ONE, false, false);
    while exponent > 0 {
        if exponent & 1 == 1 {
            let (product, wraps) = overflowing_mul(power, base);
            (power, overflows) = (product, overflows | wraps | is_base_wrapped);
        }
        let (square, wraps) = overflowing_mul(base, base);
        (base, is_base_wrapped) = (square, is_base_wrapped | wraps);
        exponent >>= 1;
    }
    (power, overflows)
}

#[kernel_fn]
pub fn overflowing_shl<T: Integer>(x: T, count: u32) -> (T, bool) {
    (x << count as usize, count >= T::BITS)
}

#[kernel_fn]
pub fn overflowing_shr<T: Integer>(x: T, count: u32) -> (T, bool) {
    (x >> count as usize, count >= T::BITS)
}

#[kernel_fn]
pub fn unbounded_shl<T: Integer>(x: T, count: u32) -> T {
    if count < T::BITS {
        x << count as usize
    } else {
        T::ZERO
    }
}

#[kernel_fn]
pub fn unbounded_shr<T: Integer>(x: T, count: u32) -> T {
    let shifted = x >> count.min(T::BITS - 1) as usize;
    if count < T::BITS {
        shifted
    } else {
        shifted >> 1
    }
}

#[kernel_fn]
pub fn overflowing_add_signed<T: Integer>(x: T, step: T::Signed) -> (T, bool) {
    let sum = wrapping_add_signed(x, step);
    (sum, (sum < x) != (step < <T::Signed>::ZERO))
}

#[kernel_fn]
pub fn overflowing_add_unsigned<T: Integer>(x: T, step: T::Unsigned) -> (T, bool) {
    let sum = wrapping_add_unsigned(x, step);
    (sum, sum < x)
}

#[kernel_fn]
pub fn overflowing_sub_unsigned<T: Integer>(x: T, step: T::Unsigned) -> (T, bool) {
    let difference = wrapping_sub_unsigned(x, step);
    (difference, difference > x)
}
