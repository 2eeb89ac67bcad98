//! Parts of containers, chains and slices, with no copy.

mod borrowed;
mod mutable;

pub use borrowed::{Borrowed, Lent, view};
pub use mutable::{ViewMut, view_mut};
