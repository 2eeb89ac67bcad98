//! Running plans on a device.

mod arguments;
mod backend;
mod budget;
mod cache;
mod compile;
mod executor;
mod pace;
mod pool;
mod reduce;
mod slack;
mod staging;
mod stream;
mod strips;
mod watchdog;

pub use backend::DeviceBackend;
pub use budget::LEAST_BUDGET;

pub use crate::driver::{
    Argument, Buffer, Command, Device, DeviceInfo, Dialect, Grid, Journal, Mark, Pinned, Ticket,
    limit_threads_per_block,
};
pub use crate::plan::{Accelerator, Readiness};
