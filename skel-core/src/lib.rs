//! Internal to skel-rs: containers, skeletons, plans and device code.

pub mod device;
mod error;
pub mod math;
pub mod random;

pub use error::{Error, ErrorKind, Result};
