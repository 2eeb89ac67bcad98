//! Other crates' arrays as containers and views, each behind the feature of its crate's name.

#[cfg(feature = "image")]
pub mod image;
#[cfg(feature = "ndarray")]
pub mod ndarray;
