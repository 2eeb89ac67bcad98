//! Reductions. Each groups its items as the CPU code does.

mod all;
mod segments;

pub(super) use all::schedule as all;
pub(crate) use all::scratch_bytes;
pub(super) use segments::schedule as segments;
