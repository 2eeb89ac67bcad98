//! Lanes in AVX2 registers: two for a 32-bit scalar, and four for a 64-bit one.

mod compress;
mod convert;
mod gather;
pub mod mask;
mod operations;
pub mod records;
mod transpose;
pub mod words;

pub use compress::compress;
pub use convert::{convert, saturate};
pub use gather::gather_quads;
pub use operations::{any_top_bit, identical};
pub use transpose::{read_quads, read_small, write_quads, write_small};

use super::{Lanes, Mask, join, register, registers};

/// The operations on the scalar `P`.
pub struct Ops<P>(P);
