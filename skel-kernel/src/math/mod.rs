//! Transcendental functions that vectorise and give the same bits on every backend.
//!
//! The files in `common` are compiled twice: `single` and `double` each give them a type `Real`,
//! its `Bits`, and the modules `constants` and `own`.
#![allow(clippy::duplicate_mod, clippy::unnecessary_cast)]

mod constants;
pub mod double;
pub mod generic;
mod huge_angle;
pub mod single;

/// Defines a polynomial from its coefficients and all their indices but 0. It has no loop, so that
/// the coefficients are constants in every backend's code.
macro_rules! horner {
    ($name:ident, $ty:ident, $coefficients:ident, $($index:tt)*) => {
        #[$crate::kernel_fn]
        pub(super) fn $name(x: $ty) -> $ty {
            $coefficients[0]$(.mul_add(x, $coefficients[$index]))*
        }
    };
}
pub(crate) use horner;
