//! Running plans on a device.

mod driver;
mod executor;
mod faults;
mod reduce;

pub use driver::{Argument, Buffer, Device, DeviceInfo, Dialect};
pub use executor::DeviceExecutor;
pub(crate) use faults::Ticket;
