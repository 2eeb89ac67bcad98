//! Enumerate.

use skel_runtime::Result;

use super::generate::Indices;
use super::{Skeleton, Zip};
use crate::chain::{Setup, Source};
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

    fn into_source(self, setup: Setup<'_>) -> Result<Self::Source> {
        let input = self.input.into_source(setup)?;
        Ok(Zip::new((Indices::of(input.extent()), input)))
    }
}
