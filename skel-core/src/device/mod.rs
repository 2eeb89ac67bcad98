//! Running plans on a device.

mod driver;

pub use driver::{Argument, Buffer, Device, DeviceInfo, Dialect};
