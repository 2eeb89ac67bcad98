//! The lines along an axis of any shape, as the rows or the columns of a matrix.

use skel_kernel::{Element, Shape};
use skel_runtime::Result;
use skel_runtime::storage::{Axes, Extent};

use crate::chain::Source;
use crate::layout::{Layout, Selection, check_axis};
use crate::skeleton::lines::Along;
use crate::skeleton::{Reshape, Selected};

/// The shape of a matrix or a tensor, which a reduction along one axis turns into [`Self::Rest`].
#[diagnostic::on_unimplemented(
    message = "a reduction along an axis takes a matrix or a tensor",
    note = "for a vector, use `sum`, `min`, `max` or `reduce`"
)]
pub trait Lined: Shape {
    /// The shape of the other axes.
    type Rest: Shape;

    #[doc(hidden)]
    type Matrix<S: Source<Item: Element>>: Source<Item = S::Item>;

    /// `rest` is the extent of the other axes.
    #[doc(hidden)]
    fn as_matrix<S: Source<Item: Element>>(
        items: S,
        axis: usize,
        rest: Extent,
    ) -> Result<Self::Matrix<S>>;
}

impl Lined for (usize, usize) {
    type Rest = usize;
    type Matrix<S: Source<Item: Element>> = S;

    fn as_matrix<S: Source<Item: Element>>(items: S, _: usize, _: Extent) -> Result<S> {
        Ok(items)
    }
}

impl Lined for (usize, usize, usize) {
    type Rest = (usize, usize);
    type Matrix<S: Source<Item: Element>> = Reshape<Selected<S, Self>, Extent>;

    fn as_matrix<S: Source<Item: Element>>(
        items: S,
        axis: usize,
        rest: Extent,
    ) -> Result<Self::Matrix<S>> {
        let (whole, len) = (Layout::whole(items.extent()), items.extent().axes()[axis]);
        let (layout, shape) = match axis {
            0 => (whole, (len, rest.items())),
            1 => (Selection::TRANSPOSE.of::<Self>(whole)?, (len, rest.items())),
            _ => (whole, (rest.items(), len)),
        };
        Ok(Reshape::new(
            Selected::new(items, layout),
            Extent::of(shape)?,
        ))
    }
}

/// A matrix, the direction in which it has the lines, and the extent of their results.
pub(super) fn lines_along<D: Lined, S: Source<Item: Element>>(
    items: S,
    axis: usize,
) -> Result<(D::Matrix<S>, Along, Extent)> {
    check_axis::<D>(axis, items.extent())?;
    let mut lens = items.extent().axes();
    lens[axis] = 1;
    lens[axis..].rotate_left(1);
    let rest = Extent::of(D::Rest::from_axes(lens))?;
    let along = if axis + 1 == D::RANK {
        Along::Rows
    } else {
        Along::Cols
    };
    Ok((D::as_matrix(items, axis, rest)?, along, rest))
}
