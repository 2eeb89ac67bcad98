//! Counter-based random numbers, with the same bits on every backend.
//!
//! An [`Rng`] is a position in a sequence chosen by a seed and a stream. Making one
//! costs nothing, so a kernel gives each item its own stream and needs no shared state.
//!
//! ```
//! use skel::random::Rng;
//!
//! let noise: Vec<f32> = (0..100).map(|item| Rng::new(42, item).normal_f32()).collect();
//! assert_eq!(noise[7], Rng::new(42, 7).normal_f32());
//! ```
//!
//! The numbers are fit for simulation, not for cryptography.

mod box_muller;
mod constants;
mod philox;
mod rng;

pub use philox::philox4x32;
pub use rng::Rng;
