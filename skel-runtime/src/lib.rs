//! Internal to skel-rs: the IR, storage, operations and plans, with no type parameters.
//!
//! Depend on `skel-rs`. Nothing here is stable but what that crate documents.
#![allow(missing_docs)]

#[cfg(not(target_pointer_width = "64"))]
compile_error!("skel needs a 64-bit target, as `usize` has 64 bits on every device");

pub mod analysis;
pub mod driver;
mod error;
// Hiding a module keeps the `impl`s of its types off the pages of public types.
#[doc(hidden)]
pub mod fault;
pub mod files;
pub mod ir;
pub mod op;
pub mod plan;
pub mod profile;
pub mod scoped;
pub mod stack;
pub mod storage;
pub mod strips;

pub use error::{Error, ErrorKind, Result};
