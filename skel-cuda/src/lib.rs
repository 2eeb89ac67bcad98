//! Internal to skel-rs: the CUDA device.
//!
//! The driver and NVRTC are loaded at run time, so building needs no toolkit. Only calls that
//! CUDA 12.0 has are made.
//!
//! The calls are declared here and not taken from cudarc. Cargo unites cudarc's features across a
//! program, so skel would choose the CUDA version for cudarc's other users, and they would choose
//! how skel finds its libraries. cudarc also binds one NVRTC for all devices.

mod buffer;
mod context;
mod device;
mod driver;
mod event;
mod ffi;
mod foreign;
mod graph;
mod libraries;
mod nvrtc;
mod pinned;
mod program;
mod queue;

pub use buffer::CudaBuffer;
pub use device::{CudaDevice, count, open};
pub use program::CudaProgram;
