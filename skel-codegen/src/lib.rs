//! Internal to skel-rs: CUDA C++ and OpenCL C from the IR.
//!
//! `lower` turns kernels and chains into the typed statements of `tree`, `simplify` makes those
//! fit to read, and `print` writes them as text. The dialects differ only in a preamble of macros.
//!
//! Depend on `skel-rs`. Nothing here is stable but what that crate documents.
#![allow(missing_docs)]

mod lower;
mod passing;
mod print;
mod program;
mod simplify;
mod template;
mod tree;

pub use passing::Passing;
pub use program::{Program, listing, program};
pub use template::{
    Loading, Phase, Shape, Size, Template, Tile, Tiling, Variant, WIDEST_ACCESS, is_one_access,
    number,
};
