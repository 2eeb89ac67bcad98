//! Stencil.

mod input;
mod ring;
mod windows;

use std::fmt;

use input::Input;
use skel_kernel::window::Border;
use skel_kernel::{Edge, Kernel, Shape};
use skel_runtime::Result;
use windows::Windows;

use super::Skeleton;
use crate::chain::{Setup, Source};
use crate::sealed::Sealed;

/// The skeleton that [`Skeleton::stencil`] builds.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy)]
pub struct Stencil<S: Skeleton, K> {
    input: S,
    radius: S::Shape,
    edges: [Edge<S::Item>; 3],
    kernel: K,
}

impl<S: Skeleton, K> Stencil<S, K> {
    pub(crate) fn new(input: S, radius: S::Shape, edges: [Edge<S::Item>; 3], kernel: K) -> Self {
        Self {
            input,
            radius,
            edges,
            kernel,
        }
    }
}

impl<S: Skeleton + fmt::Debug, K> fmt::Debug for Stencil<S, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stencil")
            .field("input", &self.input)
            .field("radius", &self.radius)
            .finish_non_exhaustive()
    }
}

impl<S: Skeleton, K> Sealed for Stencil<S, K> {}

impl<S: Skeleton, K: Kernel<<S::Shape as Shape>::Window<S::Item>>> Skeleton for Stencil<S, K> {
    type Item = K::Output;
    type Shape = S::Shape;
    type Source = Windows<S::Source, S::Shape, K>;

    fn into_source(self, setup: Setup<'_>) -> Result<Self::Source> {
        let input = self.input.into_source(setup)?;
        let border = Border::new(input.extent(), self.radius, &self.edges)?;
        Windows::new(Input::new(input, border), self.kernel)
    }
}
