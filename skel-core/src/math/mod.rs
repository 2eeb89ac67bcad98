//! Transcendental functions that vectorise and give the same bits on every backend.

mod constants;
pub mod double;
pub mod generic;
mod huge_angle;
pub mod single;
