//! The insides of the `skel-sonar` command, a hydrophone array simulator.
//!
//! This library exists only so that the tests and the benchmark can reach the
//! kernels. It is not a public interface, and may change in any release.

#![forbid(unsafe_code)]

mod complex;
mod hann;
mod part;
mod spline;
mod text;

#[doc(hidden)]
pub mod array_file;
#[doc(hidden)]
pub mod audio;
#[doc(hidden)]
pub mod beamformer;
#[doc(hidden)]
pub mod command;
#[doc(hidden)]
pub mod decomposition;
#[doc(hidden)]
pub mod edatacalc;
#[doc(hidden)]
pub mod error;
#[doc(hidden)]
pub mod geometry;
#[doc(hidden)]
pub mod inputs;
#[doc(hidden)]
pub mod noise;
#[doc(hidden)]
pub mod output;
#[doc(hidden)]
pub mod scenario;
#[doc(hidden)]
pub mod simulator;
#[doc(hidden)]
pub mod waveform;
