//! Signs, powers and saturating arithmetic.

use super::Integer;
use crate::kernel_fn;

#[kernel_fn]
pub fn abs<T: Integer>(x: T) -> T {
    if x < T::ZERO { x.wrapping_neg() } else { x }
}

#[kernel_fn]
pub fn unsigned_abs<T: Integer>(x: T) -> T::Unsigned {
    abs(x).skel_unsigned()
}

#[kernel_fn]
pub fn abs_diff<T: Integer>(a: T, b: T) -> T::Unsigned {
    (a.max(b) - a.min(b)).skel_unsigned()
}

#[kernel_fn]
pub fn signum<T: Integer>(x: T) -> T {
    if x < T::ZERO { !T::ZERO } else { x.min(T::ONE) }
}

#[kernel_fn]
pub fn is_negative<T: Integer>(x: T) -> bool {
    x < T::ZERO
}

#[kernel_fn]
pub fn is_positive<T: Integer>(x: T) -> bool {
    x > T::ZERO
}

#[kernel_fn]
pub fn is_power_of_two<T: Integer>(x: T) -> bool {
    x.count_ones() == 1
}

#[kernel_fn]
pub fn pow<T: Integer>(mut base: T, mut exponent: u32) -> T {
    let mut power = T::ONE;
    while exponent > 0 {
        power = if exponent & 1 == 1 {
            power * base
        } else {
            power
        };
        base = base * base;
        exponent >>= 1;
    }
    power
}

#[kernel_fn]
pub fn saturating_pow<T: Integer>(mut base: T, mut exponent: u32) -> T {
    let mut power = T::ONE;
    while exponent > 0 {
        if exponent & 1 == 1 {
            power = saturating_mul(power, base);
        }
        base = saturating_mul(base, base);
        exponent >>= 1;
    }
    power
}

#[kernel_fn]
pub fn saturating_add<T: Integer>(a: T, b: T) -> T {
    if b < T::ZERO {
        a.max(T::MIN - b) + b
    } else {
        a.min(T::MAX - b) + b
    }
}

#[kernel_fn]
pub fn saturating_sub<T: Integer>(a: T, b: T) -> T {
    if b < T::ZERO {
        a.min(T::MAX + b) - b
    } else {
        a.max(T::MIN + b) - b
    }
}

#[kernel_fn]
pub fn saturating_mul<T: Integer>(a: T, b: T) -> T {
    let limit = if (a ^ b) < T::ZERO { T::MIN } else { T::MAX };
    if b != T::ZERO && unsigned_abs(a) > unsigned_abs(limit) / unsigned_abs(b) {
        limit
    } else {
        a * b
    }
}

#[kernel_fn]
pub fn saturating_neg<T: Integer>(x: T) -> T {
    if x == T::MIN {
        T::MAX
    } else {
        x.wrapping_neg()
    }
}

#[kernel_fn]
pub fn saturating_abs<T: Integer>(x: T) -> T {
    if x < T::ZERO { saturating_neg(x) } else { x }
}
