//! Running plans on a device.

mod accelerator;
mod cache;
mod compile;
mod driver;
mod executor;
mod faults;
mod grid;
mod pool;
mod reduce;
mod staging;

pub use accelerator::{Accelerator, Readiness};
pub use driver::{Argument, Buffer, Device, DeviceInfo, Dialect, Mark, Pinned};
pub use executor::DeviceExecutor;
pub use faults::Ticket;
pub use grid::{Grid, limit_threads_per_block};
