//! The insides of the `skel-sonar` command, a hydrophone array simulator.
//!
//! This library exists only so that the tests and the benchmark can reach the
//! kernels. It is not a public interface, and may change in any release.

#![forbid(unsafe_code)]

#[doc(hidden)]
pub mod band;
#[doc(hidden)]
pub mod edatacalc;
#[doc(hidden)]
pub mod error;
#[doc(hidden)]
pub mod geometry;
#[doc(hidden)]
pub mod noise;
#[doc(hidden)]
pub mod scenario;
#[doc(hidden)]
pub mod simulator;
#[doc(hidden)]
pub mod spline;
#[doc(hidden)]
pub mod wav;
