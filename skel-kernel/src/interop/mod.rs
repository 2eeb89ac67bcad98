//! Other crates' types in kernels, each behind the feature of its crate's name.
//!
//! Scalar code runs the crate's own operators and methods, but for those whose names skel-macros
//! replaces. So the kernel functions here, which serve lanes and devices, round at the same steps.

#[cfg(feature = "glam")]
pub mod glam;
#[cfg(feature = "half")]
pub mod half;
#[cfg(feature = "image")]
pub mod image;
#[cfg(any(feature = "glam", feature = "image"))]
pub mod indexing;
#[cfg(feature = "ndarray")]
mod ndarray;
#[cfg(any(feature = "glam", feature = "half"))]
pub mod parts;
