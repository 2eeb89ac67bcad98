//! Parts of containers, chains and slices, with no copy.

mod borrowed;
mod layout;
mod mutable;
mod selection;

pub use borrowed::{Borrowed, view};
pub(crate) use layout::{Layout, Walk};
pub use mutable::{ViewMut, view_mut};
pub use selection::Region;
pub(crate) use selection::Selection;
