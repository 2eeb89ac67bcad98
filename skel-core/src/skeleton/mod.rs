//! Skeletons: lazy values that fuse into one pass.

mod generate;
mod load;
mod map;
mod map_array;
mod source;
mod stencil;
mod store;
mod unfold;
mod zip;

pub use generate::{Generate, generate};
pub use map::Map;
pub use map_array::MapArray;
pub use source::Staging;
pub(crate) use source::{Source, dispatch, groups};
pub use stencil::Stencil;
pub use unfold::Unfold;
pub use zip::Zip;

use crate::sealed::Sealed;
use crate::{Container, Edges, Element, Kernel, Result, Shape};

/// Items that have a shape and are not computed yet.
///
/// A borrowed container is a skeleton, and each method here builds another.
/// Nothing runs until a terminal call such as `collect` or `sum`, which runs the
/// whole chain in one pass and reports any mismatch of shapes.
pub trait Skeleton: Sealed + Sized {
    /// The type of the items.
    type Item: Element;
    /// `usize` for a vector, `(usize, usize)` for a matrix.
    type Shape: Shape;

    #[doc(hidden)]
    type Source: Source<Item = Self::Item>;

    /// Checks the shapes, and sets storage aside where a pass must end.
    #[doc(hidden)]
    fn stage(self, staging: Staging<'_>) -> Result<Self::Source>;

    /// Applies `kernel` to each item. A kernel with several parameters takes a tuple item apart.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let x = Vector::from(vec![1.0_f32, 4.0]);
    /// let roots = x.map(kernel!(|x: f32| x.sqrt())).collect()?;
    /// assert_eq!(roots.as_slice()?, [1.0, 2.0]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn map<K: Kernel<Self::Item>>(self, kernel: K) -> Map<Self, K> {
        Map::new(self, kernel)
    }

    /// Pairs each item with the one at the same place in `other`, whose shape must be equal.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let (x, y) = (Vector::from(vec![1, 2]), Vector::from(vec![10, 20]));
    /// assert_eq!(x.zip(&y).map(kernel!(|x: i32, y: i32| x * y)).sum()?, 50);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn zip<B: Skeleton<Shape = Self::Shape>>(self, other: B) -> Zip<(Self, B)> {
        Zip::new((self, other))
    }

    /// Applies `kernel` to each item and the whole of `table`: a vector as a
    /// slice, a matrix as a [`MatrixRef`](crate::MatrixRef).
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let (picks, table) = (Vector::from(vec![1_usize, 0]), Vector::from(vec![0.5_f32, 1.5]));
    /// let picked = picks.map_array(&table, kernel!(|i: usize, table: &[f32]| table[i]));
    /// assert_eq!(picked.collect()?.as_slice()?, [1.5, 0.5]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn map_array<T, S, K>(
        self,
        table: &Container<T, S>,
        kernel: K,
    ) -> MapArray<Self, &Container<T, S>, K>
    where
        T: Element,
        S: Shape,
        K: Kernel<(Self::Item, S::Table<T>)>,
    {
        MapArray::new(self, table, kernel)
    }

    /// Applies `kernel` to the window around each item, which reaches `radius`
    /// items each way along each axis. [`Edge`](crate::Edge) says what lies beyond the ends.
    ///
    /// If `self` is a chain, its items are stored first, in a pass of their own.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let x = Vector::from(vec![1, 4, 9]);
    /// let steps = x.stencil(1, Edge::Clamp, kernel!(|w: Window1<i32>| w[1] - w[0]));
    /// assert_eq!(steps.collect()?.as_slice()?, [3, 5, 0]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn stencil<E, K>(self, radius: Self::Shape, edges: E, kernel: K) -> Stencil<Self, K>
    where
        E: Edges<Self::Item, Self::Shape>,
        K: Kernel<<Self::Shape as Shape>::Window<Self::Item>>,
    {
        Stencil::new(self, radius, edges.pair(), kernel)
    }
}
