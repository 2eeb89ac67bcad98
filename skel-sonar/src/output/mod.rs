//! The files that a run writes, other than its signals.

mod beams_csv;
pub mod canvas;
mod picture;

pub use self::beams_csv::BeamsCsv;
pub use self::picture::{Picture, TrueTrack};
pub use crate::part::Part;
