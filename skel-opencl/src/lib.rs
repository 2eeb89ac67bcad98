//! Internal to skel-rs: the OpenCL device.
//!
//! The OpenCL library is loaded at run time, so building needs no SDK.

mod buffer;
mod capabilities;
mod device;
mod event;
mod handle;
mod marker;
mod pinned;
mod platform;
mod program;
mod queue;
mod turn;

pub use buffer::OpenClBuffer;
pub use device::OpenClDevice;
pub use platform::{count, is_exact, is_general, open};
pub use program::OpenClProgram;
