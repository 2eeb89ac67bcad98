//! What the two subcommands do, from their inputs to their files and report.

mod analysis;
mod beamform;
mod progress;
mod report;
mod simulate;

pub use self::beamform::{Beamform, beamform};
pub use self::progress::{check_for_stop, stop_on_signals};
pub use self::simulate::simulate;
