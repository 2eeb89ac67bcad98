//! Internal to skel-rs: the schedules and the executor that all devices share.
//!
//! A driver's crate implements [`Device`], and [`DeviceBackend`] makes a backend of that.
//!
//! Depend on `skel-rs`. Nothing here is stable but what that crate documents.
#![allow(missing_docs)]

mod arguments;
mod backend;
mod budget;
mod cache;
mod compile;
mod driver;
mod executor;
mod pace;
mod pool;
mod programs;
mod replay;
mod schedule;
mod sharing;
mod slack;
mod staging;
mod stream;
mod strips;
mod watchdog;

pub use backend::DeviceBackend;
pub use budget::LEAST_BUDGET;
pub use driver::{Argument, Device, Grid, Mark, Pinned, limit_threads_per_block};
pub use sharing::{Adopted, Resident};
