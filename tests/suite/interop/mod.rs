//! Other crates' types, each behind the Cargo feature of its name, against those crates' own results.

#[cfg(feature = "ndarray")]
mod arrays;
#[cfg(feature = "half")]
mod halves;
#[cfg(feature = "image")]
mod images;
#[cfg(all(feature = "glam", feature = "half"))]
#[cfg(all(feature = "image", feature = "ndarray"))]
mod together;
#[cfg(feature = "glam")]
mod vectors;
