//! Other crates' arrays as containers and views, each behind the feature of its crate's name;
//! and containers in other code's memory.

#[cfg(feature = "image")]
pub mod image;
#[cfg(feature = "ndarray")]
pub mod ndarray;

use skel_kernel::{Element, Shape, storage};
use skel_runtime::Result;
use skel_runtime::storage::Extent;

use crate::Container;

/// A container that has no memory and no items yet. Its storage must get some before it is read.
pub fn vacant<T: Element, S: Shape>(shape: S) -> Result<Container<T, S>> {
    Ok(Container::new(storage::vacant::<T>(Extent::of(shape)?)))
}
