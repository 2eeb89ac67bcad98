//! The run-time half of lane code, which runs a kernel on [`LANES`] items at
//! once, one operation after another.
//!
//! A value that differs between items is a [`Lanes`]. A place or a reference is
//! a [`Ref`] or a [`Slice`], whose [`Address`] says where the data lies. A
//! [`Mask`] holds the lanes that control flow has brought to this point.
//!
//! An unoptimised build gives every inlined temporary a stack slot of its own, so there the
//! larger operations stay functions.
//!
//! # Safety
//!
//! Every `unsafe` function in this module shares one contract, which the macros
//! keep for generated code and the skeletons for theirs:
//!
//! - [`supported`] is true. On x86-64 the operations are AVX2 or AVX-512 instructions.
//! - The code mirrors scalar code that has passed the borrow checker, so each
//!   address is live and nothing is written through a shared one.
//! - At least one lane is active wherever a sequence is indexed.
//! - A pointer or an unchecked index is valid for the items that the function reads or writes.
//!
//! A function that needs more has a section of its own.
#![allow(unsafe_op_in_unsafe_fn, clippy::missing_safety_doc)]

mod address;
#[cfg(all(target_arch = "x86_64", not(skel_portable_lanes)))]
#[path = "x86/mod.rs"]
mod arch;
#[cfg(not(all(target_arch = "x86_64", not(skel_portable_lanes))))]
#[path = "portable.rs"]
mod arch;
mod call;
mod closure;
mod comparison;
mod divide;
mod held;
mod index;
mod local;
mod place;
mod planes;
mod primitive;
mod setting;
mod square;
mod strands;
mod stream;
mod structural;
mod value;
mod variant;
mod words;

pub(crate) use address::common;
pub use address::{Address, Each, Shared};
pub use arch::{Mask, compress, instructions, register_bytes, supported, with_fma, with_simd};
pub use call::*;
pub use closure::{Applies, LaneClosure, lane_closure, returned};
pub use comparison::{Comparison, LaneTest, below_in_all};
pub(crate) use held::refers_to_table;
pub use held::{Held, Referent, member};
pub use index::*;
pub use local::Local;
pub use place::*;
pub use planes::Planes;
pub use primitive::{NotScalar, Primitive, Simd};
pub use setting::wanted;
pub use skel_runtime::plan::LANES;
pub use square::{transpose_into, transposed};
pub use strands::{QUAD, Strands, is_light, prefetch, staggered};
pub use stream::Fence;
pub use structural::Structural;
pub use value::{Aligned, Gang, Lanes, Leaves};
pub use variant::{is, payload, set_field, start};
