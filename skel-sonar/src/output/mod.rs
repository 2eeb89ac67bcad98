//! The files that a run writes, other than its signals.

mod beams_csv;
pub mod canvas;
mod part;
mod picture;

pub use self::beams_csv::BeamsCsv;
pub use self::part::Part;
pub use self::picture::{Picture, TrueTrack};
