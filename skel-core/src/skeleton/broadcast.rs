//! Broadcast: a view that repeats items.

use skel_kernel::Shape;
use skel_runtime::Result;

use super::{Selected, Skeleton};
use crate::chain::{Setup, Source, Stored};
use crate::layout::Layout;
use crate::sealed::Sealed;

/// The skeleton that [`Skeleton::broadcast`] builds.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy, Debug)]
pub struct Broadcast<S, D> {
    pub(super) input: S,
    pub(super) shape: D,
}

impl<S, D> Sealed for Broadcast<S, D> {}

impl<S: Skeleton, D: Shape> Skeleton for Broadcast<S, D> {
    type Item = S::Item;
    type Shape = D;
    type Source = Selected<Stored<S::Source>, D>;

    fn into_source(self, setup: Setup<'_>) -> Result<Self::Source> {
        let input = self.input.into_source(setup)?;
        let layout = Layout::broadcast::<S::Shape, D>(input.extent(), self.shape)?;
        Ok(Selected::new(Stored::new(input), layout))
    }
}
