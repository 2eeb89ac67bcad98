//! Logarithms, roots and powers of two.

use super::Integer;
use crate::kernel_fn;

#[kernel_fn]
pub fn checked_ilog2<T: Integer>(x: T) -> Option<u32> {
    (x > T::ZERO).then_some(T::BITS - 1 - (x | T::ONE).leading_zeros())
}

#[kernel_fn]
pub fn checked_ilog<T: Integer>(x: T, base: T) -> Option<u32> {
    if x <= T::ZERO || base <= T::ONE {
        return None;
    }
    let (limit, mut power, mut exponent) = (x / base, T::ONE, 0);
    while power <= limit {
        power = power * base;
        exponent += 1;
    }
    Some(exponent)
}

#[kernel_fn]
pub fn checked_ilog10<T: Integer>(x: T) -> Option<u32> {
    checked_ilog(x, 10_u8.skel_cast::<T>())
}

#[kernel_fn]
#[track_caller]
pub fn ilog2<T: Integer>(x: T) -> u32 {
    checked_ilog2(x).expect("`ilog2` of a number that is not positive")
}

#[kernel_fn]
#[track_caller]
pub fn ilog10<T: Integer>(x: T) -> u32 {
    checked_ilog10(x).expect("`ilog10` of a number that is not positive")
}

#[kernel_fn]
#[track_caller]
pub fn ilog<T: Integer>(x: T, base: T) -> u32 {
    checked_ilog(x, base).expect("`ilog` of a number that is not positive, or with a base below 2")
}

/// The root of a number that is not negative, one bit at a time.
#[kernel_fn]
pub fn root<T: Integer>(mut rest: T) -> T {
    let mut root = T::ZERO;
    for pair in (0..T::BITS as usize / 2).rev() {
        let bit = T::ONE << (2 * pair);
        let step = root + bit;
        root = root >> 1;
        if rest >= step {
            (rest, root) = (rest - step, root + bit);
        }
    }
    root
}

#[kernel_fn]
#[track_caller]
pub fn isqrt<T: Integer>(x: T) -> T {
    assert!(x >= T::ZERO, "`isqrt` of a negative number");
    x.skel_root()
}

#[kernel_fn]
pub fn checked_isqrt<T: Integer>(x: T) -> Option<T> {
    (x >= T::ZERO).then_some(root(x))
}

#[kernel_fn]
pub fn next_power_of_two<T: Integer>(x: T) -> T {
    if x <= T::ONE {
        T::ONE
    } else {
        (T::MAX >> (x - T::ONE).leading_zeros() as usize) + T::ONE
    }
}

#[kernel_fn]
pub fn checked_next_power_of_two<T: Integer>(x: T) -> Option<T> {
    let next = next_power_of_two(x);
    (next != T::ZERO).then_some(next)
}
