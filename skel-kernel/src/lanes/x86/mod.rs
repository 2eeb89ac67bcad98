//! Lanes on x86-64: in AVX-512 registers where the CPU has them, else in those of AVX2.
//!
//! Each operation is a small function with the CPU features enabled, and inlines
//! once generated code has been inlined into [`with_simd`]. Explicit vectors do
//! not depend on the optimiser finding them again in sixteen copies of scalar code.
//!
//! A closure cannot be generic over the instruction set, so each operation holds
//! both forms and asks which to run. `with_simd` compiles its closure twice, each
//! time where the answer is known, and the optimiser keeps one form.

mod avx2;
mod avx512;
mod cpu;
mod either;
mod memory;
mod records;
mod small;

use std::arch::x86_64::{__m128i, __m256i, __m512, __m512d, __m512i};

pub(super) use avx2::{read_quads, read_small, write_quads, write_small};
pub use cpu::{
    instructions, prefetch, prefetch_near, register_bytes, supported, with_fma, with_simd,
};
pub use either::Mask;
pub(super) use either::{any_top_bit, convert, identical};
pub use memory::compress;
pub(super) use memory::{STREAMS, fence, gather_near, gather_quads, settle, stream};
pub(super) use records::{read_records, write_records};
use skel_runtime::ir::Scalar::Float;

use super::{Lanes, Primitive};

/// Register number `index` of a value.
///
/// # Safety
/// The value fills more than `index` registers of type `V`.
#[inline(always)]
unsafe fn register<V, P>(lanes: &Lanes<P>, index: usize) -> V {
    std::ptr::from_ref(lanes)
        .cast::<V>()
        .add(index)
        .read_unaligned()
}

/// The value that fills these registers.
///
/// # Safety
/// The registers together have the size of the value.
#[inline(always)]
unsafe fn join<V, P, const N: usize>(registers: [V; N]) -> Lanes<P> {
    debug_assert!(size_of::<[V; N]>() == size_of::<Lanes<P>>());
    registers.as_ptr().cast::<Lanes<P>>().read()
}

/// A copy, made of whole vectors. A call can take its address, and the original still stays in
/// registers.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) unsafe fn copied<P: Primitive>(lanes: Lanes<P>) -> Lanes<P> {
    if const { size_of::<P>() == 0 || size_of::<P>() == 16 } {
        lanes
    } else if const { size_of::<P>() == 1 } {
        join::<__m128i, _, 1>([register(&lanes, 0)])
    } else if const { size_of::<P>() == 2 } {
        join::<__m256i, _, 1>([register(&lanes, 0)])
    } else if const { matches!(P::SCALAR, Some(Float(32))) } {
        join::<__m512, _, 1>([register(&lanes, 0)])
    } else if const { matches!(P::SCALAR, Some(Float(64))) } {
        join::<__m512d, _, 2>([register(&lanes, 0), register(&lanes, 1)])
    } else if const { size_of::<P>() == 4 } {
        join::<__m512i, _, 1>([register(&lanes, 0)])
    } else {
        join::<__m512i, _, 2>([register(&lanes, 0), register(&lanes, 1)])
    }
}

/// An array of `$value` for each of one, two or four registers, numbered `$index`.
macro_rules! registers {
    (1, |$index:ident| $value:expr) => { registers!([0], |$index| $value) };
    (2, |$index:ident| $value:expr) => { registers!([0 1], |$index| $value) };
    (4, |$index:ident| $value:expr) => { registers!([0 1 2 3], |$index| $value) };
    ([$($number:literal)*], |$index:ident| $value:expr) => {
        [$({
            let $index: usize = $number;
            $value
        }),*]
    };
}
use registers;

/// Functions that apply `$value` to each of `$n` registers of type `$v`.
macro_rules! values {
    ($features:literal, $ty:ty, $n:tt $v:ty: $($name:ident($($operand:ident),*) => $value:expr;)*) => {$(
        #[inline]
        #[target_feature(enable = $features)]
        pub unsafe fn $name($($operand: Lanes<$ty>),*) -> Lanes<$ty> {
            join(registers!($n, |i| {
                $(let $operand: $v = register(&$operand, i);)*
                $value
            }))
        }
    )*};
}
use values;

/// Comparisons. `$mask` makes a mask from the registers of results.
macro_rules! tests {
    (
        $features:literal, $ty:ty, $n:tt $v:ty, $mask:path:
        $($name:ident($a:ident, $b:ident) => $value:expr;)*
    ) => {$(
        #[inline]
        #[target_feature(enable = $features)]
        pub unsafe fn $name(a: Lanes<$ty>, b: Lanes<$ty>) -> Mask {
            $mask(registers!($n, |i| {
                let ($a, $b): ($v, $v) = (register(&a, i), register(&b, i));
                $value
            }))
        }
    )*};
}
use tests;
