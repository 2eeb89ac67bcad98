//! The primitive operations, on one scalar and on sixteen.

use skel_runtime::ir::Scalar;

use super::{Lanes, Mask};
use crate::Element;
use crate::kernel::methods::float;

/// Declares each operation twice: in `Primitive` for one lane, and in `Simd`
/// as a loop over that, which an architecture may replace.
macro_rules! operations {
    (
        values { $($one:ident $all:ident($($operand:ident),*);)* }
        tests { $($test:ident $tests:ident;)* }
    ) => {
        /// A scalar's operations. None of them panics: integers wrap, a shift
        /// count is taken modulo the width, and division by zero gives zero.
        /// rustc has already refused the ones that a type does not have.
        pub trait Primitive: Copy + Default + 'static {
            const SCALAR: Option<Scalar>;

            /// The unsigned integer of the same size.
            type Bits: Simd + Element;

            $(fn $one($($operand: Self),*) -> Self {
                $(let _ = $operand;)*
                unreachable!()
            })*

            $(fn $test(_: Self, _: Self) -> bool {
                unreachable!()
            })*

            /// `self as P`.
            fn convert<P: Primitive>(self) -> P;
            fn from_i64(value: i64) -> Self;
            fn from_u64(value: u64) -> Self;
            fn from_i128(value: i128) -> Self;
            fn from_u128(value: u128) -> Self;
            fn from_f32(value: f32) -> Self;
            fn from_f64(value: f64) -> Self;
        }

        /// A scalar's operations on all lanes.
        pub trait Simd: Primitive {
            $(#[inline(always)]
            unsafe fn $all($($operand: Lanes<Self>),*) -> Lanes<Self> {
                Lanes::each(#[inline(always)] |lane| Self::$one($($operand.lane(lane)),*))
            })*

            $(#[inline(always)]
            unsafe fn $tests(a: Lanes<Self>, b: Lanes<Self>) -> Mask {
                Mask::from_bools(Lanes::each(
                    #[inline(always)]
                    |lane| Self::$test(a.lane(lane), b.lane(lane)),
                ))
            })*

            #[inline(always)]
            unsafe fn splat(value: Self) -> Lanes<Self> {
                Lanes::each(#[inline(always)] |_| value)
            }

            /// Builds a vector from scalars that come one at a time.
            #[inline(always)]
            unsafe fn assemble(value: impl Fn(usize) -> Self) -> Lanes<Self> {
                Lanes::each(value)
            }

            #[inline(always)]
            unsafe fn select(mask: Mask, a: Lanes<Self>, b: Lanes<Self>) -> Lanes<Self> {
                let active = mask.to_bools();
                Lanes::each(
                    #[inline(always)]
                    |lane| if active.lane(lane) { a.lane(lane) } else { b.lane(lane) },
                )
            }
        }
    };
}

operations! {
    values {
        add add_lanes(a, b);
        sub sub_lanes(a, b);
        mul mul_lanes(a, b);
        div div_lanes(a, b);
        rem rem_lanes(a, b);
        and and_lanes(a, b);
        or or_lanes(a, b);
        xor xor_lanes(a, b);
        shl shl_lanes(a, b);
        shr shr_lanes(a, b);
        least min_lanes(a, b);
        greatest max_lanes(a, b);
        with_sign copysign_lanes(a, b);
        neg neg_lanes(a);
        not not_lanes(a);
        magnitude abs_lanes(a);
        root sqrt_lanes(a);
        round_down floor_lanes(a);
        round_up ceil_lanes(a);
        round_inward trunc_lanes(a);
        round_even round_lanes(a);
        ones ones_lanes(a);
        leading leading_lanes(a);
        fused mul_add_lanes(a, b, c);
    }
    tests {
        equal eq_lanes;
        less lt_lanes;
        at_most le_lanes;
    }
}

macro_rules! define {
    ($($name:ident($($operand:ident),*) => $value:expr;)*) => {$(
        #[inline(always)]
        fn $name($($operand: Self),*) -> Self {
            $value
        }
    )*};
}

macro_rules! common {
    ($scalar:expr, $via:ident, |$value:ident| $converted:expr) => {
        const SCALAR: Option<Scalar> = Some($scalar);

        #[inline(always)]
        fn equal(a: Self, b: Self) -> bool {
            a.eq(&b)
        }

        #[inline(always)]
        fn less(a: Self, b: Self) -> bool {
            a.lt(&crate::kernel::unknown(b))
        }

        #[inline(always)]
        fn at_most(a: Self, b: Self) -> bool {
            a.le(&crate::kernel::unknown(b))
        }

        #[inline(always)]
        fn convert<P: Primitive>(self) -> P {
            P::$via(self.into())
        }

        common!(@from |$value| $converted);
    };
    (@from |$value:ident| $converted:expr) => {
        common!(@each |$value| $converted; from_i64 i64, from_u64 u64, from_i128 i128, from_u128 u128, from_f32 f32, from_f64 f64);
    };
    (@each |$value:ident| $converted:expr; $($name:ident $from:ty),*) => {$(
        #[inline(always)]
        fn $name($value: $from) -> Self {
            $converted
        }
    )*};
}

macro_rules! integers {
    ($kind:ident, $via:ident: $($ty:ty => $bits:ty),*) => {$(
        impl Primitive for $ty {
            type Bits = $bits;
            common!(Scalar::$kind(Self::BITS), $via, |value| value as Self);
            define! {
                add(a, b) => a.wrapping_add(b);
                sub(a, b) => a.wrapping_sub(b);
                mul(a, b) => a.wrapping_mul(b);
                div(a, b) => a.checked_div(b).unwrap_or(0);
                rem(a, b) => a.checked_rem(b).unwrap_or(0);
                and(a, b) => a & b;
                or(a, b) => a | b;
                xor(a, b) => a ^ b;
                shl(a, b) => a.wrapping_shl(b as u32);
                shr(a, b) => a.wrapping_shr(b as u32);
                least(a, b) => a.min(b);
                greatest(a, b) => a.max(b);
                neg(a) => a.wrapping_neg();
                not(a) => !a;
                ones(a) => a.count_ones() as Self;
                leading(a) => a.leading_zeros() as Self;
            }
        }
    )*};
}

integers!(Signed, from_i64: i8 => u8, i16 => u16, i32 => u32, i64 => u64);
integers!(Unsigned, from_u64: u8 => u8, u16 => u16, u32 => u32, u64 => u64);
integers!(Signed, from_i128: i128 => u128);
integers!(Unsigned, from_u128: u128 => u128);

impl Simd for i128 {}
impl Simd for u128 {}

macro_rules! floats {
    ($($ty:ty, $bits:ty, $via:ident;)*) => {$(
        impl Primitive for $ty {
            type Bits = $bits;
            common!(Scalar::Float(<$bits>::BITS), $via, |value| value as Self);
            define! {
                add(a, b) => a + b;
                sub(a, b) => a - b;
                mul(a, b) => a * b;
                div(a, b) => a / b;
                rem(a, b) => a % b;
                least(a, b) => float::min(a, b);
                greatest(a, b) => float::max(a, b);
                with_sign(a, b) => a.copysign(b);
                neg(a) => -a;
                magnitude(a) => a.abs();
                root(a) => a.sqrt();
                round_down(a) => a.floor();
                round_up(a) => a.ceil();
                round_inward(a) => a.trunc();
                round_even(a) => a.round_ties_even();
                fused(a, b, c) => a.mul_add(b, c);
            }
        }
    )*};
}

floats! {
    f32, u32, from_f32;
    f64, u64, from_f64;
}

impl Primitive for bool {
    type Bits = u8;
    common!(Scalar::Bool, from_u64, |value| value as u8 != 0);
    define! {
        and(a, b) => a & b;
        or(a, b) => a | b;
        xor(a, b) => a ^ b;
        not(a) => !a;
    }
}

/// The primitive of structs, tuples and arrays, which have no built-in operations.
#[derive(Clone, Copy, Default)]
pub struct NotScalar;

impl Primitive for NotScalar {
    const SCALAR: Option<Scalar> = None;
    type Bits = u8;

    fn convert<P: Primitive>(self) -> P {
        unreachable!()
    }

    common!(@from |_value| unreachable!());
}

impl Simd for NotScalar {}

/// `as`, one lane at a time.
#[inline(always)]
pub(super) unsafe fn convert_each<A: Simd, B: Simd>(from: Lanes<A>) -> Lanes<B> {
    Lanes::each(
        #[inline(always)]
        |lane| from.lane(lane).convert(),
    )
}
