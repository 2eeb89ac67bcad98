//! What storage and plans know of a device: its description, its buffers, and how its work went.

mod buffer;
pub mod faults;
mod info;
mod journal;

pub use buffer::Buffer;
pub use faults::Ticket;
pub use info::{DeviceInfo, Dialect};
pub use journal::{Command, Journal, Receipt};
