//! The methods of integers whose operand has the other signedness.

use super::Integer;
use crate::kernel_fn;

#[kernel_fn]
pub fn wrapping_add_signed<T: Integer>(x: T, step: T::Signed) -> T {
    x + T::skel_from_signed(step)
}

#[kernel_fn]
pub fn wrapping_add_unsigned<T: Integer>(x: T, step: T::Unsigned) -> T {
    x + T::skel_from_unsigned(step)
}

#[kernel_fn]
pub fn wrapping_sub_unsigned<T: Integer>(x: T, step: T::Unsigned) -> T {
    x - T::skel_from_unsigned(step)
}

#[kernel_fn]
pub fn saturating_add_signed<T: Integer>(x: T, step: T::Signed) -> T {
    let sum = wrapping_add_signed(x, step);
    match (step < <T::Signed>::ZERO, sum < x) {
        (true, false) => T::MIN,
        (false, true) => T::MAX,
        _ => sum,
    }
}

#[kernel_fn]
pub fn saturating_add_unsigned<T: Integer>(x: T, step: T::Unsigned) -> T {
    let sum = wrapping_add_unsigned(x, step);
    if sum < x { T::MAX } else { sum }
}

#[kernel_fn]
pub fn saturating_sub_unsigned<T: Integer>(x: T, step: T::Unsigned) -> T {
    let difference = wrapping_sub_unsigned(x, step);
    if difference > x { T::MIN } else { difference }
}

#[kernel_fn]
pub fn wrapping_sub_signed<T: Integer>(x: T, step: T::Signed) -> T {
    x - T::skel_from_signed(step)
}

#[kernel_fn]
pub fn overflowing_sub_signed<T: Integer>(x: T, step: T::Signed) -> (T, bool) {
    let difference = wrapping_sub_signed(x, step);
    (difference, (difference > x) != (step < <T::Signed>::ZERO))
}

#[kernel_fn]
pub fn checked_sub_signed<T: Integer>(x: T, step: T::Signed) -> Option<T> {
    let (difference, overflows) = overflowing_sub_signed(x, step);
    (!overflows).then_some(difference)
}

#[kernel_fn]
pub fn saturating_sub_signed<T: Integer>(x: T, step: T::Signed) -> T {
    let limit = if step < <T::Signed>::ZERO {
        T::MAX
    } else {
        T::MIN
    };
    checked_sub_signed(x, step).unwrap_or(limit)
}
