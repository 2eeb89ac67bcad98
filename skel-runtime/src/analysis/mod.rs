//! The one analysis of the IR: what kernels cost, how large their values are, and how chains read.
//!
//! A function is walked once in a process, which gives its [`Summary`]. An [`Analysis`] puts the
//! summaries of an operation's kernels together. Schedules choose packs and launches from it, the
//! CPU chooses lanes and a stack, and `auto` predicts times.

mod cache;
mod cost;
mod formula;
mod frame;
mod operation;
mod rounds;
mod summary;
mod value;
mod walk;

pub use cost::{Cost, Counts};
pub use formula::Probe;
pub use frame::Frame;
pub use operation::{Access, Analysis, Load};
pub use summary::{Code, Summary};
