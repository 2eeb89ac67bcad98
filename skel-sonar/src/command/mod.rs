//! What the two subcommands do, from their inputs to their files and report.

mod analysis;
mod beamform;
mod health;
mod options;
mod progress;
mod report;
mod simulate;

pub use self::beamform::{Beamform, beamform};
pub use self::progress::{stop_if_asked, stop_on_signals};
pub use self::simulate::simulate;
