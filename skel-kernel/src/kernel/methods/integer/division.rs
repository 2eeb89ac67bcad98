//! Division and remainders.

use super::Integer;
use super::arithmetic::{saturating_neg, signum};
use crate::kernel_fn;

#[kernel_fn]
pub fn is_minus_one<T: Integer>(x: T) -> bool {
    x < T::ZERO && x == !T::ZERO
}

#[kernel_fn]
#[track_caller]
pub fn wrapping_div<T: Integer>(x: T, divisor: T) -> T {
    if is_minus_one(divisor) {
        x.wrapping_neg()
    } else {
        x / divisor
    }
}

#[kernel_fn]
#[track_caller]
pub fn wrapping_rem<T: Integer>(x: T, divisor: T) -> T {
    if is_minus_one(divisor) {
        T::ZERO
    } else {
        x % divisor
    }
}

#[kernel_fn]
#[track_caller]
pub fn saturating_div<T: Integer>(x: T, divisor: T) -> T {
    if is_minus_one(divisor) {
        saturating_neg(x)
    } else {
        x / divisor
    }
}

#[kernel_fn]
#[track_caller]
pub fn rem_euclid<T: Integer>(x: T, divisor: T) -> T {
    let rest = x % divisor;
    match (rest < T::ZERO, divisor < T::ZERO) {
        (false, _) => rest,
        (true, true) => rest - divisor,
        (true, false) => rest + divisor,
    }
}

#[kernel_fn]
#[track_caller]
pub fn div_euclid<T: Integer>(x: T, divisor: T) -> T {
    let quotient = x / divisor;
    if x % divisor < T::ZERO {
        quotient - signum(divisor)
    } else {
        quotient
    }
}

#[kernel_fn]
#[track_caller]
pub fn wrapping_div_euclid<T: Integer>(x: T, divisor: T) -> T {
    if is_minus_one(divisor) {
        x.wrapping_neg()
    } else {
        div_euclid(x, divisor)
    }
}

#[kernel_fn]
#[track_caller]
pub fn wrapping_rem_euclid<T: Integer>(x: T, divisor: T) -> T {
    if is_minus_one(divisor) {
        T::ZERO
    } else {
        rem_euclid(x, divisor)
    }
}

#[kernel_fn]
#[track_caller]
pub fn div_ceil<T: Integer>(x: T, divisor: T) -> T {
    let quotient = x / divisor;
    if quotient * divisor == x {
        quotient
    } else {
        quotient + T::ONE
    }
}

#[kernel_fn]
pub fn is_multiple_of<T: Integer>(x: T, divisor: T) -> bool {
    (if divisor == T::ZERO { x } else { x % divisor }) == T::ZERO
}

/// What `x` lacks of a multiple.
#[kernel_fn]
#[track_caller]
fn shortfall<T: Integer>(x: T, divisor: T) -> T {
    let rest = x % divisor;
    if rest == T::ZERO {
        rest
    } else {
        divisor - rest
    }
}

#[kernel_fn]
#[track_caller]
pub fn next_multiple_of<T: Integer>(x: T, divisor: T) -> T {
    x + shortfall(x, divisor)
}

#[kernel_fn]
pub fn checked_next_multiple_of<T: Integer>(x: T, divisor: T) -> Option<T> {
    let next = next_multiple_of(x, divisor.max(T::ONE));
    (divisor != T::ZERO && next >= x).then_some(next)
}

/// It rounds towards zero.
#[kernel_fn]
pub fn midpoint<T: Integer>(a: T, b: T) -> T {
    let floor = ((a ^ b) >> 1) + (a & b);
    if floor < T::ZERO {
        floor + ((a ^ b) & T::ONE)
    } else {
        floor
    }
}
