//! `f16` and `bf16` of `half`, as elements. Devices hold their bits, so none needs such floats of
//! its own.
//!
//! An operator works in `f32` and rounds the result. That is the correctly rounded result too, as
//! an `f32` has over twice the digits.

use half::{bf16, f16};
use skel_macros::built_in_methods;

use super::parts::{Parts, element_of_parts, operator};
use crate::kernel_fn;

/// The bits of an infinite `f32`.
const INFINITY: u32 = 0x7f80_0000;

/// The highest bit of an `f32`'s fraction, which makes a NaN quiet.
const QUIET: u32 = 0x0040_0000;

/// How many more bits an `f32`'s fraction has than an `f16`'s.
const NARROWER: u32 = 13;

/// The difference between the biases of their exponents, in an `f32`'s bits.
const REBIAS: u32 = (127 - 15) << 23;

/// How many of the least positive `f16` make one.
const UNITS: f32 = (1 << 24) as f32;

built_in_methods! {
    pub trait HalfMethods: Half {
        fn from_bits(bits: u16) -> Self = from_bits<Self>;
        fn to_bits(self) -> u16 = to_bits<Self>;
        fn from_f32(value: f32) -> Self = from_f32<Self>;
        fn to_f32(self) -> f32 = to_f32<Self>;
        fn to_f64(self) -> f64 = to_f64<Self>;
    }
}

pub trait Half: Parts<u16, 1> {
    /// Whether the type is the upper half of an `f32`.
    const IS_BF16: bool;
}

#[kernel_fn]
pub fn from_bits<H: Parts<u16, 1>>(bits: u16) -> H {
    H::skel_from_parts([bits])
}

#[kernel_fn]
pub fn to_bits<H: Parts<u16, 1>>(x: H) -> u16 {
    x.skel_parts()[0]
}

/// `bits >> count`, rounded to the nearest, with ties to even.
#[kernel_fn]
pub fn shift_rounding(bits: u32, count: u32) -> u32 {
    (bits + ((1 << (count - 1)) - 1) + ((bits >> count) & 1)) >> count
}

/// The bits of the `f16` that is nearest to a number with no sign.
#[kernel_fn]
pub fn narrow(x: f32) -> u32 {
    let bits = x.to_bits();
    if bits > INFINITY {
        0x7c00 | (((bits | QUIET) >> NARROWER) & 0x03ff)
    } else if bits >= REBIAS + (1 << 23) {
        shift_rounding(bits - REBIAS, NARROWER).min(0x7c00)
    } else {
        (x * UNITS).round_ties_even() as u32
    }
}

#[kernel_fn]
pub fn from_f32<H: Half>(x: f32) -> H {
    let size = x.to_bits() & !(1 << 31);
    let narrowed = if !H::IS_BF16 {
        narrow(f32::from_bits(size))
    } else if size > INFINITY {
        (size | QUIET) >> 16
    } else {
        shift_rounding(size, 16)
    };
    from_bits((((x.to_bits() >> 16) & 0x8000) | narrowed) as u16)
}

#[kernel_fn]
pub fn to_f32<H: Half>(x: H) -> f32 {
    let bits = to_bits(x) as u32;
    let size = bits & 0x7fff;
    let widened = if H::IS_BF16 {
        size << 16
    } else if size >= 0x7c00 {
        INFINITY | (size << NARROWER)
    } else if size >= 0x0400 {
        (size << NARROWER) + REBIAS
    } else {
        (size as f32 * (1.0 / UNITS)).to_bits()
    };
    let quiet = if widened > INFINITY { QUIET } else { 0 };
    f32::from_bits(((bits & 0x8000) << 16) | widened | quiet)
}

#[kernel_fn]
pub fn to_f64<H: Half>(x: H) -> f64 {
    to_f32(x) as f64
}

#[kernel_fn]
pub fn neg<H: Half>(x: H) -> H {
    from_bits(to_bits(x) ^ 0x8000)
}

macro_rules! arithmetic {
    ($($operator:ident $symbol:tt $name:ident $assign:ident;)*) => {$(
        #[kernel_fn]
        pub fn $name<H: Half>(a: H, b: H) -> H {
            from_f32(to_f32(a) $symbol to_f32(b))
        }

        #[kernel_fn]
        pub fn $assign<H: Half>(a: &mut H, b: H) {
            *a = $name(*a, b);
        }

        operator!($operator(f16, f16) = $name<f16>);
        operator!($operator(bf16, bf16) = $name<bf16>);
        operator!(assign $operator(f16, f16) = $assign<f16>);
        operator!(assign $operator(bf16, bf16) = $assign<bf16>);
    )*};
}

arithmetic! {
    Add + add add_assign;
    Sub - sub sub_assign;
    Mul * mul mul_assign;
    Div / div div_assign;
    Rem % rem rem_assign;
}

macro_rules! comparisons {
    ($($operator:ident $symbol:tt $name:ident;)*) => {$(
        #[kernel_fn]
        pub fn $name<H: Half>(a: H, b: H) -> bool {
            to_f32(a) $symbol to_f32(b)
        }

        operator!($operator(f16, f16) = $name<f16>);
        operator!($operator(bf16, bf16) = $name<bf16>);
    )*};
}

comparisons! {
    Eq == eq;
    Lt < lt;
    Le <= le;
    Gt > gt;
    Ge >= ge;
}

macro_rules! halves {
    ($($ty:ident $is_bf16:literal),*) => {$(
        // The type is a transparent `u16`.
        element_of_parts!(unsafe $ty: [u16; 1] { 0 bits });
        operator!(Neg($ty) = neg<$ty>);

        impl Half for $ty {
            const IS_BF16: bool = $is_bf16;
        }

        impl HalfMethods for $ty {}
    )*};
}

halves!(f16 false, bf16 true);
