//! Internal to skel-rs: containers, views and skeletons, with their CPU code.
//!
//! Depend on `skel-rs`. Nothing here is stable but what that crate documents.
#![allow(missing_docs)]

// Generated code names `::skel`.
extern crate skel_kernel as skel;

mod chain;
mod container;
pub mod interop;
mod layout;
#[doc(hidden)]
pub mod loops;
pub mod output;
pub mod skeleton;
// Hiding a module keeps the `impl`s of its traits off the pages of public types, users' own too.
#[doc(hidden)]
pub mod terminal;
pub mod view;

pub use container::{Container, Matrix, Tensor, Vector};
pub use layout::Region;
pub use skeleton::Skeleton;
pub use terminal::Previous;
pub use view::ViewMut;

mod sealed {
    pub trait Sealed {}

    impl<T: Sealed> Sealed for &T {}

    /// Seals the traits of tuples.
    pub trait Tuple {}
}
