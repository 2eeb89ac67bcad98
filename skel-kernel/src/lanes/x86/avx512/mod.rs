//! Lanes in AVX-512 registers: one for a 32-bit scalar, and two for a 64-bit one.
//!
//! # Safety
//!
//! Beyond the contract of lane code, every function here needs `has_avx512` to be true.

mod convert;
pub mod mask;
mod operations;
pub mod permute;

pub use convert::{convert, saturate};
pub use operations::{any_top_bit, identical, stream};

use super::{Lanes, Mask, join, register, registers};

/// The operations on the scalar `P`.
pub struct Ops<P>(P);

/// Functions with the CPU's features enabled.
macro_rules! functions {
    ($($function:item)*) => {$(
        #[inline]
        #[target_feature(enable = "avx512f,avx512dq,avx512bw,avx512vl")]
        $function
    )*};
}
use functions;
