//! Lanes in AVX2 registers.
//!
//! Each operation is a small function with the CPU features enabled, and inlines
//! once generated code has been inlined into [`with_simd`]. Explicit vectors do
//! not depend on the optimiser finding them again in sixteen copies of scalar code.

mod convert;
mod gather;
mod mask;
mod operations;
mod transpose;

pub(super) use convert::convert;
pub(super) use gather::gather_quads;
pub use mask::Mask;
pub(super) use operations::{any_top_bit, identical};
pub(super) use transpose::{read_quads, write_quads};

use super::Lanes;

/// Whether this CPU can run lane code.
#[inline]
pub fn supported() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")
}

/// Runs `code`, which must be `#[inline(always)]`, with AVX2 and FMA enabled.
#[inline]
#[target_feature(enable = "avx2,fma")]
pub unsafe fn with_simd<R>(code: impl FnOnce() -> R) -> R {
    code()
}

/// Hints that this address will soon be used. It need not be valid.
#[inline(always)]
pub(super) fn prefetch<T>(address: *const T) {
    use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
    // SAFETY: every x86-64 CPU has the instruction, and it never faults.
    unsafe { _mm_prefetch::<_MM_HINT_T1>(address.cast()) }
}

/// Register number `index` of a value.
#[inline(always)]
unsafe fn register<V, P>(lanes: &Lanes<P>, index: usize) -> V {
    std::ptr::from_ref(lanes)
        .cast::<V>()
        .add(index)
        .read_unaligned()
}

/// The value that fills these registers.
#[inline(always)]
unsafe fn join<V, P, const N: usize>(registers: [V; N]) -> Lanes<P> {
    debug_assert!(size_of::<[V; N]>() == size_of::<Lanes<P>>());
    registers.as_ptr().cast::<Lanes<P>>().read()
}

/// An array of `$value` for each of two or four registers, numbered `$index`.
macro_rules! registers {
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
