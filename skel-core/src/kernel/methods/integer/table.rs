//! Which function each method means.

use std::cmp::{max, min};

use num_traits::{Signed, Unsigned};

use super::Integer;
use super::arithmetic::*;
use super::bits::*;
use super::division::*;
use super::mixed_signs::*;
use crate::kernel::methods::float::clamp;
use crate::kernel::methods::twins;
use crate::kernel::{Typed, never};
use crate::lanes::{Builtin, Transmute, op};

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
        __kernel_fn_wrapping_pow(u32) -> Self = pow<Self>;
        __kernel_fn_saturating_add(Self) -> Self = saturating_add<Self>;
        __kernel_fn_saturating_sub(Self) -> Self = saturating_sub<Self>;
        __kernel_fn_saturating_mul(Self) -> Self = saturating_mul<Self>;
        __kernel_fn_saturating_div(Self) -> Self = saturating_div<Self>;
        __kernel_fn_saturating_pow(u32) -> Self = saturating_pow<Self>;
        __kernel_fn_min(Self) -> Self = Builtin<op::Min, Self>;
        __kernel_fn_max(Self) -> Self = Builtin<op::Max, Self>;
        __kernel_fn_clamp(Self, Self) -> Self = clamp<Self>;
        __kernel_fn_pow(u32) -> Self = pow<Self>;
        __kernel_fn_abs_diff(Self) -> Self::Unsigned = abs_diff<Self>;
        __kernel_fn_rem_euclid(Self) -> Self = rem_euclid<Self>;
        __kernel_fn_div_euclid(Self) -> Self = div_euclid<Self>;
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
        __kernel_fn_skel_unsigned() -> Self::Unsigned = Transmute<Self, Self::Unsigned>;
    }

    fn __kernel_fn_skel_from_signed(_: Self::Signed) -> Typed<Self, Transmute<Self::Signed, Self>> {
        never()
    }

    fn __kernel_fn_skel_from_unsigned(
        _: Self::Unsigned,
    ) -> Typed<Self, Transmute<Self::Unsigned, Self>> {
        never()
    }
}

impl<T: Integer> IntegerMethods for T {}

pub trait SignedMethods: Integer {
    twins! {
        __kernel_fn_abs() -> Self = abs<Self>;
        __kernel_fn_wrapping_abs() -> Self = abs<Self>;
        __kernel_fn_saturating_abs() -> Self = saturating_abs<Self>;
        __kernel_fn_saturating_neg() -> Self = saturating_neg<Self>;
        __kernel_fn_signum() -> Self = signum<Self>;
        __kernel_fn_unsigned_abs() -> Self::Unsigned = unsigned_abs<Self>;
        __kernel_fn_is_negative() -> bool = is_negative<Self>;
        __kernel_fn_is_positive() -> bool = is_positive<Self>;
        __kernel_fn_wrapping_add_unsigned(Self::Unsigned) -> Self = wrapping_add_unsigned<Self>;
        __kernel_fn_wrapping_sub_unsigned(Self::Unsigned) -> Self = wrapping_sub_unsigned<Self>;
        __kernel_fn_saturating_add_unsigned(Self::Unsigned) -> Self = saturating_add_unsigned<Self>;
        __kernel_fn_saturating_sub_unsigned(Self::Unsigned) -> Self = saturating_sub_unsigned<Self>;
        __kernel_fn_cast_unsigned() -> Self::Unsigned = Transmute<Self, Self::Unsigned>;
    }
}

impl<T: Integer + Signed> SignedMethods for T {}

pub trait UnsignedMethods: Integer {
    twins! {
        __kernel_fn_wrapping_add_signed(Self::Signed) -> Self = wrapping_add_signed<Self>;
        __kernel_fn_saturating_add_signed(Self::Signed) -> Self = saturating_add_signed<Self>;
        __kernel_fn_div_ceil(Self) -> Self = div_ceil<Self>;
        __kernel_fn_is_multiple_of(Self) -> bool = is_multiple_of<Self>;
        __kernel_fn_is_power_of_two() -> bool = is_power_of_two<Self>;
        __kernel_fn_cast_signed() -> Self::Signed = Transmute<Self, Self::Signed>;
    }
}

impl<T: Integer + Unsigned> UnsignedMethods for T {}

macro_rules! replacements {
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

replacements! {
    __run_min => min(other);
    __run_max => max(other);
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
