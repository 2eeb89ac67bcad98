//! Running plans on a device.

mod cache;
mod compile;
mod driver;
mod executor;
mod faults;
mod grid;
mod pool;
mod reduce;
mod staging;

pub use driver::{Argument, Buffer, Device, DeviceInfo, Dialect, Mark, Pinned};
pub use executor::DeviceExecutor;
pub(crate) use faults::Ticket;
pub use grid::{Grid, limit_threads_per_block};
