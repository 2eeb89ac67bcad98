//! Internal to skel-rs: the CUDA device.
//!
//! The driver and NVRTC are loaded at run time, so building needs no toolkit.
//! cudarc panics on a missing library or symbol. Both libraries and their versions
//! are therefore checked first, and only calls that CUDA 12.0 has are made.

mod buffer;
mod device;
mod event;
mod libraries;
mod nvrtc;
mod pinned;
mod program;
mod queue;

pub use buffer::CudaBuffer;
pub use device::{CudaDevice, count, open};
pub use program::CudaProgram;
