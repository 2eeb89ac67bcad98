//! Enumerate.

use super::generate::Indices;
use super::{Skeleton, Source, Staging, Zip};
use crate::Result;
use crate::sealed::Sealed;

/// The skeleton that [`Skeleton::enumerate`] builds.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy, Debug)]
pub struct Enumerate<S> {
    input: S,
}

impl<S> Enumerate<S> {
    pub(crate) fn new(input: S) -> Self {
        Self { input }
    }
}

impl<S> Sealed for Enumerate<S> {}

impl<S: Skeleton> Skeleton for Enumerate<S> {
    type Item = (S::Shape, S::Item);
    type Shape = S::Shape;
    type Source = Zip<(Indices<S::Shape>, S::Source)>;

    fn stage(self, staging: Staging<'_>) -> Result<Self::Source> {
        let input = self.input.stage(staging)?;
        Ok(Zip::new((Indices::of(input.extent()), input)))
    }
}
