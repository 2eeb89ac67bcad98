//! Where a pass writes a chain's items: a container, a view, or one of those for each field.

mod fields;
mod placed;

pub(crate) use fields::Fields;
pub use fields::{Outputs, Unzip};
pub use placed::Placed;
use skel_kernel::{Element, Shape};
use skel_runtime::Result;

use crate::chain::Sink;
use crate::layout::Layout;
use crate::sealed::Sealed;
use crate::{Container, Skeleton};

/// What a terminal call can overwrite: a container or a [`ViewMut`](crate::ViewMut).
#[diagnostic::on_unimplemented(
    message = "skel cannot write to `{Self}`",
    note = "an output is a container or a `ViewMut`; `skel::view_mut` makes one from a slice"
)]
pub trait Output: Sealed {
    /// The type of the items.
    type Item: Element;
    /// The type of the shape.
    type Shape: Shape;

    #[doc(hidden)]
    fn items(&self) -> impl Skeleton<Item = Self::Item, Shape = Self::Shape>;

    /// Whoever writes to the sink holds `self` exclusively.
    #[doc(hidden)]
    fn sink(&self) -> Result<impl Sink<Self::Item>>;

    /// The same, with its layout.
    #[doc(hidden)]
    fn placed(&self) -> Result<Placed<'_, Self::Shape>>;
}

impl<T: Element, S: Shape> Output for Container<T, S> {
    type Item = T;
    type Shape = S;

    fn items(&self) -> impl Skeleton<Item = T, Shape = S> {
        self
    }

    fn sink(&self) -> Result<impl Sink<T>> {
        Ok(self.storage())
    }

    fn placed(&self) -> Result<Placed<'_, S>> {
        let whole = Layout::whole(self.storage().extent());
        Ok(Placed::new(self.storage(), whole, false))
    }
}
