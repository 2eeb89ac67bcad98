//! The methods of integers.
//!
//! Scalar code keeps std's own, but for those that can fault. So most of these
//! functions run only as lane code and on devices, where operators wrap.

use num_traits::PrimInt;

use super::float::clamp;
use super::mixed_signs::*;
use super::twins;
use crate::kernel::{Typed, never};
use crate::lanes::{Builtin, Transmute, op};
use crate::{Element, kernel_fn};

pub trait Integer: PrimInt + Element {
    type Unsigned: Integer;
    type Signed: Integer;
    const BITS: u32;
    const ZERO: Self;
    const ONE: Self;
    const MIN: Self;
    const MAX: Self;

    fn wrapping_neg(self) -> Self;
    fn cast_unsigned(self) -> Self::Unsigned;
    fn from_unsigned(bits: Self::Unsigned) -> Self;
    fn from_signed(bits: Self::Signed) -> Self;
}

macro_rules! integers {
    ($($ty:ty => $unsigned:ty, $signed:ty);*) => {$(
        impl Integer for $ty {
            type Unsigned = $unsigned;
            type Signed = $signed;
            const BITS: u32 = Self::BITS;
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const MIN: Self = Self::MIN;
            const MAX: Self = Self::MAX;

            fn wrapping_neg(self) -> Self {
                self.wrapping_neg()
            }

            fn cast_unsigned(self) -> $unsigned {
                self as $unsigned
            }

            fn from_unsigned(bits: $unsigned) -> Self {
                bits as Self
            }

            fn from_signed(bits: $signed) -> Self {
                bits as Self
            }
        }
    )*};
}

integers!(
    i8 => u8, i8; i16 => u16, i16; i32 => u32, i32; i64 => u64, i64; isize => usize, isize;
    u8 => u8, i8; u16 => u16, i16; u32 => u32, i32; u64 => u64, i64; usize => usize, isize
);

pub trait IntegerMethods: Integer {
    twins! {
        __kernel_fn_wrapping_add(Self) -> Self = Builtin<op::Add, Self>;
        __kernel_fn_wrapping_sub(Self) -> Self = Builtin<op::Sub, Self>;
        __kernel_fn_wrapping_mul(Self) -> Self = Builtin<op::Mul, Self>;
        __kernel_fn_wrapping_neg() -> Self = Builtin<op::Neg, Self>;
        __kernel_fn_wrapping_shl(u32) -> Self = Builtin<op::Shl, Self, u32>;
        __kernel_fn_wrapping_shr(u32) -> Self = Builtin<op::Shr, Self, u32>;
        __kernel_fn_wrapping_div(Self) -> Self = wrapping_div<Self>;
        __kernel_fn_wrapping_rem(Self) -> Self = wrapping_rem<Self>;
        __kernel_fn_wrapping_div_euclid(Self) -> Self = wrapping_div_euclid<Self>;
        __kernel_fn_wrapping_rem_euclid(Self) -> Self = wrapping_rem_euclid<Self>;
        __kernel_fn_wrapping_abs() -> Self = abs<Self>;
        __kernel_fn_wrapping_pow(u32) -> Self = pow<Self>;
        __kernel_fn_wrapping_add_signed(Self::Signed) -> Self = wrapping_add_signed<Self>;
        __kernel_fn_wrapping_add_unsigned(Self::Unsigned) -> Self = wrapping_add_unsigned<Self>;
        __kernel_fn_wrapping_sub_unsigned(Self::Unsigned) -> Self = wrapping_sub_unsigned<Self>;
        __kernel_fn_saturating_add_signed(Self::Signed) -> Self = saturating_add_signed<Self>;
        __kernel_fn_saturating_add_unsigned(Self::Unsigned) -> Self = saturating_add_unsigned<Self>;
        __kernel_fn_saturating_sub_unsigned(Self::Unsigned) -> Self = saturating_sub_unsigned<Self>;
        __kernel_fn_saturating_add(Self) -> Self = saturating_add<Self>;
        __kernel_fn_saturating_sub(Self) -> Self = saturating_sub<Self>;
        __kernel_fn_saturating_mul(Self) -> Self = saturating_mul<Self>;
        __kernel_fn_saturating_div(Self) -> Self = saturating_div<Self>;
        __kernel_fn_saturating_neg() -> Self = saturating_neg<Self>;
        __kernel_fn_saturating_abs() -> Self = saturating_abs<Self>;
        __kernel_fn_saturating_pow(u32) -> Self = saturating_pow<Self>;
        __kernel_fn_min(Self) -> Self = Builtin<op::Min, Self>;
        __kernel_fn_max(Self) -> Self = Builtin<op::Max, Self>;
        __kernel_fn_clamp(Self, Self) -> Self = clamp<Self>;
        __kernel_fn_abs() -> Self = abs<Self>;
        __kernel_fn_signum() -> Self = signum<Self>;
        __kernel_fn_pow(u32) -> Self = pow<Self>;
        __kernel_fn_abs_diff(Self) -> Self::Unsigned = abs_diff<Self>;
        __kernel_fn_unsigned_abs() -> Self::Unsigned = unsigned_abs<Self>;
        __kernel_fn_rem_euclid(Self) -> Self = rem_euclid<Self>;
        __kernel_fn_div_euclid(Self) -> Self = div_euclid<Self>;
        __kernel_fn_div_ceil(Self) -> Self = div_ceil<Self>;
        __kernel_fn_is_multiple_of(Self) -> bool = is_multiple_of<Self>;
        __kernel_fn_is_power_of_two() -> bool = is_power_of_two<Self>;
        __kernel_fn_is_negative() -> bool = is_negative<Self>;
        __kernel_fn_is_positive() -> bool = is_positive<Self>;
        __kernel_fn_rotate_left(u32) -> Self = rotate_left<Self>;
        __kernel_fn_rotate_right(u32) -> Self = rotate_right<Self>;
        __kernel_fn_count_ones() -> u32 = Builtin<op::CountOnes, Self>;
        __kernel_fn_count_zeros() -> u32 = count_zeros<Self>;
        __kernel_fn_leading_zeros() -> u32 = Builtin<op::LeadingZeros, Self>;
        __kernel_fn_leading_ones() -> u32 = leading_ones<Self>;
        __kernel_fn_trailing_zeros() -> u32 = trailing_zeros<Self>;
        __kernel_fn_trailing_ones() -> u32 = trailing_ones<Self>;
        __kernel_fn_reverse_bits() -> Self = reverse_bits<Self>;
        __kernel_fn_swap_bytes() -> Self = swap_bytes<Self>;
        __kernel_fn_cast_unsigned() -> Self::Unsigned = Transmute<Self, Self::Unsigned>;
        __kernel_fn_cast_signed() -> Self::Signed = Transmute<Self, Self::Signed>;
    }

    fn __kernel_fn_from_signed(_: Self::Signed) -> Typed<Self, Transmute<Self::Signed, Self>> {
        never()
    }

    fn __kernel_fn_from_unsigned(
        _: Self::Unsigned,
    ) -> Typed<Self, Transmute<Self::Unsigned, Self>> {
        never()
    }
}

impl<T: Integer> IntegerMethods for T {}

macro_rules! faulting {
    ($($name:ident => $function:ident($($argument:ident),*);)*) => {
        pub trait RunInteger: Integer {$(
            #[track_caller]
            #[inline]
            fn $name(self $(, $argument: Self)*) -> Self {
                $function(self $(, $argument)*)
            }
        )*}
    };
}

faulting! {
    __run_clamp => clamp(min, max);
    __run_rem_euclid => rem_euclid(divisor);
    __run_div_euclid => div_euclid(divisor);
    __run_div_ceil => div_ceil(divisor);
    __run_wrapping_div => wrapping_div(divisor);
    __run_wrapping_rem => wrapping_rem(divisor);
    __run_wrapping_div_euclid => wrapping_div_euclid(divisor);
    __run_wrapping_rem_euclid => wrapping_rem_euclid(divisor);
    __run_saturating_div => saturating_div(divisor);
}

impl<T: Integer> RunInteger for T {}

#[kernel_fn]
fn is_minus_one<T: Integer>(x: T) -> bool {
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

#[kernel_fn]
pub fn abs<T: Integer>(x: T) -> T {
    if x < T::ZERO { x.wrapping_neg() } else { x }
}

#[kernel_fn]
pub fn unsigned_abs<T: Integer>(x: T) -> T::Unsigned {
    abs(x).cast_unsigned()
}

#[kernel_fn]
pub fn abs_diff<T: Integer>(a: T, b: T) -> T::Unsigned {
    (a.max(b) - a.min(b)).cast_unsigned()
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

#[kernel_fn]
pub fn rotate_left<T: Integer>(x: T, count: u32) -> T {
    let bits = x.cast_unsigned();
    T::from_unsigned(bits << count as usize | bits >> count.wrapping_neg() as usize)
}

#[kernel_fn]
pub fn rotate_right<T: Integer>(x: T, count: u32) -> T {
    rotate_left(x, count.wrapping_neg())
}

#[kernel_fn]
pub fn count_zeros<T: Integer>(x: T) -> u32 {
    (!x).count_ones()
}

#[kernel_fn]
pub fn leading_ones<T: Integer>(x: T) -> u32 {
    (!x).leading_zeros()
}

#[kernel_fn]
pub fn trailing_zeros<T: Integer>(x: T) -> u32 {
    (!x & (x - T::ONE)).count_ones()
}

#[kernel_fn]
pub fn trailing_ones<T: Integer>(x: T) -> u32 {
    trailing_zeros(!x)
}

/// Swaps the halves, then the halves of each half, down to groups of `group` bits.
#[kernel_fn]
fn reverse_groups<T: Integer, const GROUP: usize>(x: T) -> T {
    let mut bits = x.cast_unsigned();
    let mut low = <T::Unsigned>::MAX;
    let mut width = T::BITS as usize / 2;
    while width >= GROUP {
        low = low ^ low << width;
        bits = (bits >> width & low) | (bits & low) << width;
        width /= 2;
    }
    T::from_unsigned(bits)
}

#[kernel_fn]
pub fn reverse_bits<T: Integer>(x: T) -> T {
    reverse_groups::<T, 1>(x)
}

#[kernel_fn]
pub fn swap_bytes<T: Integer>(x: T) -> T {
    reverse_groups::<T, 8>(x)
}
