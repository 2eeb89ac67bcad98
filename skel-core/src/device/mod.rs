//! Running plans on a device.

mod accelerator;
mod backend;
mod budget;
mod cache;
mod compile;
mod driver;
mod executor;
mod faults;
mod grid;
mod pool;
mod reduce;
mod slack;
mod staging;
mod stream;

pub use accelerator::{Accelerator, Readiness};
pub use backend::DeviceBackend;
pub use budget::LEAST_BUDGET;
pub use driver::{Argument, Buffer, Device, DeviceInfo, Dialect, Mark, Pinned};
pub use faults::Ticket;
pub use grid::{Grid, limit_threads_per_block};
