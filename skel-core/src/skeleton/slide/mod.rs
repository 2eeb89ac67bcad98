//! A sliding window.

mod bands;
mod bundles;
mod pass;
mod scalar;

use std::fmt;

use super::lines::{Along, Lines};
use super::load::Load;
use super::stored::Stored;
use super::{Skeleton, Source, Staging};
use crate::container::{Extent, Storage};
use crate::lanes::staggered;
use crate::sealed::Sealed;
use crate::window::Axis;
use crate::{Edge, Element, Error, ErrorKind, Kernel, Result};

/// A segment is this many windows long, so filling its first window is a fixed share of the work.
const WINDOWS_PER_SEGMENT: usize = 8;

/// Segments of a narrow window grow within these bounds while there are enough to fill a
/// device, as memory streams best in long runs.
const SEGMENT_BOUNDS: (usize, usize) = (256, 2048);
const SEGMENTS: usize = 8192;

/// The skeleton that [`Skeleton::slide`], [`Skeleton::slide_rows`] and
/// [`Skeleton::slide_cols`] build. `T` is the type of its results.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy)]
pub struct Slide<S: Skeleton, T, A, R> {
    input: S,
    along: Along,
    radius: usize,
    edge: Edge<S::Item>,
    total: Total<T, A, R>,
}

/// What a window holds when it is empty, and how items enter and leave it.
#[derive(Clone, Copy)]
struct Total<T, A, R> {
    initial: T,
    add: A,
    remove: R,
}

impl<S: Skeleton, T, A, R> Slide<S, T, A, R> {
    /// A vector is one column.
    pub(crate) fn new(
        input: S,
        along: Along,
        radius: usize,
        edge: Edge<S::Item>,
        (initial, add, remove): (T, A, R),
    ) -> Self {
        Self {
            input,
            along,
            radius,
            edge,
            total: Total {
                initial,
                add,
                remove,
            },
        }
    }
}

impl<S: Skeleton + fmt::Debug, T, A, R> fmt::Debug for Slide<S, T, A, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Slide")
            .field("input", &self.input)
            .field("along", &self.along)
            .field("radius", &self.radius)
            .finish_non_exhaustive()
    }
}

impl<S: Skeleton, T, A, R> Sealed for Slide<S, T, A, R> {}

impl<S, T, A, R> Skeleton for Slide<S, T, A, R>
where
    S: Skeleton,
    T: Element,
    A: Kernel<(T, S::Item), Output = T>,
    R: Kernel<(T, S::Item), Output = T>,
{
    type Item = T;
    type Shape = S::Shape;
    type Source = Load<T, Storage, pass::Sliding<S::Source, T, A, R>>;

    fn stage(self, staging: Staging<'_>) -> Result<Self::Source> {
        let (along, radius, limit) = (self.along, self.radius, Axis::MAX_RADIUS);
        if radius > limit {
            let message = format!("the window's radius {radius} is beyond the limit of {limit}");
            return Err(Error::new(ErrorKind::Shape, message));
        }
        let input = self.input.stage(staging)?;
        let inputs = Lines::new(input.extent(), along, |_, len| len);
        let axis = Axis::new(inputs.len, radius, &self.edge);
        let extent = Extent::of(match along {
            Along::Rows => (inputs.count, axis.outputs()),
            Along::Cols => (axis.outputs(), inputs.count),
        })?;
        let width = 2 * radius + 1;
        let lines = Lines::new(extent, along, |_, len| {
            // The lines of an empty matrix may be too long to round up.
            let longest = len.min(extent.items());
            let segment = width.saturating_mul(WINDOWS_PER_SEGMENT).min(longest);
            let (least, most) = SEGMENT_BOUNDS;
            staggered(segment.max((extent.items() / SEGMENTS).clamp(least, most)))
        });
        let sliding = pass::Sliding {
            input: Stored::new(input),
            inputs,
            lines,
            axis,
            width,
            edge: self.edge,
            total: self.total,
        };
        Ok(Load::new(Storage::vacant::<T>(extent), sliding))
    }
}
