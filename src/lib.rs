//! Write a closure once; run it on every core, SIMD lane and GPU with the same bits.

pub use skel_core::{Error, ErrorKind, Result};
