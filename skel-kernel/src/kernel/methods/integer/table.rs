//! Which function each method means.

use std::cmp::{max, min};

use num_traits::{PrimInt, Signed, Unsigned};
use skel_macros::built_in_methods;

use super::Integer;
use super::arithmetic::*;
use super::bits::*;
use super::bytes::{reorder, try_from};
use super::checked::*;
use super::division::*;
use super::logarithms::*;
use super::mixed_signs::*;
use crate::kernel::methods::float::clamp;
use crate::lanes::{Builtin, Transmute, op};

built_in_methods! {
    pub trait RunInteger: Integer;

    pub trait IntegerMethods: Integer {
        fn wrapping_add(self, other: Self) -> Self = Builtin<op::Add, Self>;
        fn wrapping_sub(self, other: Self) -> Self = Builtin<op::Sub, Self>;
        fn wrapping_mul(self, other: Self) -> Self = Builtin<op::Mul, Self>;
        fn wrapping_neg(self) -> Self = Builtin<op::Neg, Self>;
        fn wrapping_shl(self, n: u32) -> Self = Builtin<op::Shl, Self, u32>;
        fn wrapping_shr(self, n: u32) -> Self = Builtin<op::Shr, Self, u32>;
        fn wrapping_div(self, other: Self) -> Self = wrapping_div<Self>;
        fn wrapping_rem(self, other: Self) -> Self = wrapping_rem<Self>;
        fn wrapping_div_euclid(self, other: Self) -> Self = wrapping_div_euclid<Self>;
        fn wrapping_rem_euclid(self, other: Self) -> Self = wrapping_rem_euclid<Self>;
        fn wrapping_pow(self, n: u32) -> Self = pow<Self>;
        fn saturating_add(self, other: Self) -> Self = saturating_add<Self>;
        fn saturating_sub(self, other: Self) -> Self = saturating_sub<Self>;
        fn saturating_mul(self, other: Self) -> Self = saturating_mul<Self>;
        fn saturating_div(self, other: Self) -> Self = saturating_div<Self>;
        fn saturating_pow(self, n: u32) -> Self = saturating_pow<Self>;
        fn min(self, other: Self) -> Self = Builtin<op::Min, Self>;
        fn max(self, other: Self) -> Self = Builtin<op::Max, Self>;
        fn clamp(self, min: Self, max: Self) -> Self = clamp<Self>;
        fn pow(self, n: u32) -> Self = pow<Self>;
        fn abs_diff(self, other: Self) -> Self::Unsigned = abs_diff<Self>;
        fn rem_euclid(self, other: Self) -> Self = rem_euclid<Self>;
        fn div_euclid(self, other: Self) -> Self = div_euclid<Self>;
        fn rotate_left(self, n: u32) -> Self = rotate_left<Self> { PrimInt::rotate_left(self, n) }
        fn rotate_right(self, n: u32) -> Self = rotate_right<Self> { PrimInt::rotate_right(self, n) }
        fn count_ones(self) -> u32 = Builtin<op::CountOnes, Self>;
        fn count_zeros(self) -> u32 = count_zeros<Self>;
        fn leading_zeros(self) -> u32 = Builtin<op::LeadingZeros, Self>;
        fn leading_ones(self) -> u32 = leading_ones<Self>;
        fn trailing_zeros(self) -> u32 = trailing_zeros<Self>;
        fn trailing_ones(self) -> u32 = trailing_ones<Self>;
        fn reverse_bits(self) -> Self = reverse_bits<Self>;
        fn swap_bytes(self) -> Self = swap_bytes<Self>;
        fn checked_add(self, other: Self) -> Option<Self> = checked_add<Self>;
        fn checked_sub(self, other: Self) -> Option<Self> = checked_sub<Self>;
        fn checked_mul(self, other: Self) -> Option<Self> = checked_mul<Self>;
        fn checked_div(self, other: Self) -> Option<Self> = checked_div<Self>;
        fn checked_rem(self, other: Self) -> Option<Self> = checked_rem<Self>;
        fn checked_div_euclid(self, other: Self) -> Option<Self> = checked_div_euclid<Self>;
        fn checked_rem_euclid(self, other: Self) -> Option<Self> = checked_rem_euclid<Self>;
        fn checked_pow(self, n: u32) -> Option<Self> = checked_pow<Self>;
        fn checked_shl(self, n: u32) -> Option<Self> = checked_shl<Self>;
        fn checked_shr(self, n: u32) -> Option<Self> = checked_shr<Self>;
        fn checked_neg(self) -> Option<Self> = checked_neg<Self>;
        fn overflowing_add(self, other: Self) -> (Self, bool) = overflowing_add<Self>;
        fn overflowing_sub(self, other: Self) -> (Self, bool) = overflowing_sub<Self>;
        fn overflowing_mul(self, other: Self) -> (Self, bool) = overflowing_mul<Self>;
        fn overflowing_div(self, other: Self) -> (Self, bool) = overflowing_div<Self>;
        fn overflowing_rem(self, other: Self) -> (Self, bool) = overflowing_rem<Self>;
        fn overflowing_div_euclid(self, other: Self) -> (Self, bool) = overflowing_div_euclid<Self>;
        fn overflowing_rem_euclid(self, other: Self) -> (Self, bool) = overflowing_rem_euclid<Self>;
        fn overflowing_pow(self, n: u32) -> (Self, bool) = overflowing_pow<Self>;
        fn overflowing_shl(self, n: u32) -> (Self, bool) = overflowing_shl<Self>;
        fn overflowing_shr(self, n: u32) -> (Self, bool) = overflowing_shr<Self>;
        fn overflowing_neg(self) -> (Self, bool) = overflowing_neg<Self>;
        fn unbounded_shl(self, n: u32) -> Self = unbounded_shl<Self>;
        fn unbounded_shr(self, n: u32) -> Self = unbounded_shr<Self>;
        fn ilog(self, base: Self) -> u32 = ilog<Self>;
        fn ilog2(self) -> u32 = ilog2<Self>;
        fn ilog10(self) -> u32 = ilog10<Self>;
        fn checked_ilog(self, base: Self) -> Option<u32> = checked_ilog<Self>;
        fn checked_ilog2(self) -> Option<u32> = checked_ilog2<Self>;
        fn checked_ilog10(self) -> Option<u32> = checked_ilog10<Self>;
        fn isqrt(self) -> Self = isqrt<Self>;
        fn midpoint(self, other: Self) -> Self = midpoint<Self>;
        fn to_le(self) -> Self = reorder<Self, false>;
        fn to_be(self) -> Self = reorder<Self, true>;
        fn from_le(x: Self) -> Self = reorder<Self, false>;
        fn from_be(x: Self) -> Self = reorder<Self, true>;
        fn try_from<A: Integer>(x: A) -> Result<Self, <Self as TryFrom<A>>::Error> where Self: TryFrom<A> = try_from<A, Self>;
        fn skel_root(self) -> Self = root<Self>;
        fn skel_unsigned(self) -> Self::Unsigned = Transmute<Self, Self::Unsigned>;
        fn skel_from_signed(bits: Self::Signed) -> Self = Transmute<Self::Signed, Self>;
        fn skel_from_unsigned(bits: Self::Unsigned) -> Self = Transmute<Self::Unsigned, Self>;
    }

    pub trait SignedMethods: Integer {
        fn abs(self) -> Self = abs<Self>;
        fn wrapping_abs(self) -> Self = abs<Self>;
        fn saturating_abs(self) -> Self = saturating_abs<Self>;
        fn saturating_neg(self) -> Self = saturating_neg<Self>;
        fn signum(self) -> Self = signum<Self>;
        fn unsigned_abs(self) -> Self::Unsigned = unsigned_abs<Self>;
        fn is_negative(self) -> bool = is_negative<Self>;
        fn is_positive(self) -> bool = is_positive<Self>;
        fn wrapping_add_unsigned(self, other: Self::Unsigned) -> Self = wrapping_add_unsigned<Self>;
        fn wrapping_sub_unsigned(self, other: Self::Unsigned) -> Self = wrapping_sub_unsigned<Self>;
        fn saturating_add_unsigned(self, other: Self::Unsigned) -> Self = saturating_add_unsigned<Self>;
        fn saturating_sub_unsigned(self, other: Self::Unsigned) -> Self = saturating_sub_unsigned<Self>;
        fn checked_abs(self) -> Option<Self> = checked_abs<Self>;
        fn checked_isqrt(self) -> Option<Self> = checked_isqrt<Self>;
        fn checked_add_unsigned(self, other: Self::Unsigned) -> Option<Self> = checked_add_unsigned<Self>;
        fn checked_sub_unsigned(self, other: Self::Unsigned) -> Option<Self> = checked_sub_unsigned<Self>;
        fn overflowing_abs(self) -> (Self, bool) = overflowing_abs<Self>;
        fn overflowing_add_unsigned(self, other: Self::Unsigned) -> (Self, bool) = overflowing_add_unsigned<Self>;
        fn overflowing_sub_unsigned(self, other: Self::Unsigned) -> (Self, bool) = overflowing_sub_unsigned<Self>;
        fn cast_unsigned(self) -> Self::Unsigned = Transmute<Self, Self::Unsigned>;
    }

    pub trait UnsignedMethods: Integer {
        fn wrapping_add_signed(self, other: Self::Signed) -> Self = wrapping_add_signed<Self>;
        fn saturating_add_signed(self, other: Self::Signed) -> Self = saturating_add_signed<Self>;
        fn div_ceil(self, other: Self) -> Self = div_ceil<Self>;
        fn is_multiple_of(self, other: Self) -> bool = is_multiple_of<Self>;
        fn is_power_of_two(self) -> bool = is_power_of_two<Self>;
        fn checked_add_signed(self, other: Self::Signed) -> Option<Self> = checked_add_signed<Self>;
        fn overflowing_add_signed(self, other: Self::Signed) -> (Self, bool) = overflowing_add_signed<Self>;
        fn wrapping_sub_signed(self, other: Self::Signed) -> Self = wrapping_sub_signed<Self>;
        fn saturating_sub_signed(self, other: Self::Signed) -> Self = saturating_sub_signed<Self>;
        fn checked_sub_signed(self, other: Self::Signed) -> Option<Self> = checked_sub_signed<Self>;
        fn overflowing_sub_signed(self, other: Self::Signed) -> (Self, bool) = overflowing_sub_signed<Self>;
        fn next_multiple_of(self, other: Self) -> Self = next_multiple_of<Self>;
        fn checked_next_multiple_of(self, other: Self) -> Option<Self> = checked_next_multiple_of<Self>;
        fn next_power_of_two(self) -> Self = next_power_of_two<Self>;
        fn checked_next_power_of_two(self) -> Option<Self> = checked_next_power_of_two<Self>;
        fn cast_signed(self) -> Self::Signed = Transmute<Self, Self::Signed>;
    }
}

impl<T: Integer> RunInteger for T {}
impl<T: Integer> IntegerMethods for T {}
impl<T: Integer + Signed> SignedMethods for T {}
impl<T: Integer + Unsigned> UnsignedMethods for T {}
