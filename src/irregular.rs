//! The calls that sort in place, or write to places that the items name, on the current backend.

use std::cmp::Ordering;

use skel_core::terminal;

use crate::backend::executor;
use crate::{Container, Element, Kernel, Output, Place, Result, Skeleton, Sortable, Summable};

/// The terminal calls that sort a vector, or a [`ViewMut`](crate::ViewMut) of that shape, as
/// [`Irregular::sorted`](crate::Irregular::sorted) and its kin do. They fail as those of [`Run`](crate::Run) do.
///
/// ```
/// use skel::prelude::*;
///
/// let mut x = Vector::from([3, -4, 2]);
/// x.sort()?;
/// assert_eq!(x.as_slice()?, [-4, 2, 3]);
/// x.sort_by_key(kernel!(|x: i32| x.abs()))?;
/// assert_eq!(x.as_slice()?, [2, 3, -4]);
/// x.sort_by(kernel!(|a: i32, b: i32| b.cmp(&a)))?;
/// assert_eq!(x.as_slice()?, [3, 2, -4]);
/// # Ok::<(), skel::Error>(())
/// ```
pub trait Sort: Output<Shape = usize> + Sized {
    /// Puts the items in ascending order.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut v = Vector::from([2.5, -1.0, 0.5]);
    /// v.sort()?;
    /// assert_eq!(v.as_slice()?, [-1.0, 0.5, 2.5]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    fn sort(&mut self) -> Result<()>
    where
        Self::Item: Sortable,
    {
        terminal::sort(self, &*executor()?)
    }

    /// Puts the items in the order of their keys.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut v = Vector::from([-3, 1, -2]);
    /// v.sort_by_key(kernel!(|x: i32| x.abs()))?;
    /// assert_eq!(v.as_slice()?, [1, -2, -3]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    fn sort_by_key<K: Kernel<Self::Item, Output: Sortable>>(&mut self, key: K) -> Result<()> {
        terminal::sort_by_key(self, key, &*executor()?)
    }

    /// Puts the items in the order of a comparison.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut v = Vector::from([1, 3, 2]);
    /// v.sort_by(kernel!(|a: i32, b: i32| b.cmp(&a)))?;
    /// assert_eq!(v.as_slice()?, [3, 2, 1]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    fn sort_by<K: Kernel<(Self::Item, Self::Item), Output = Ordering>>(
        &mut self,
        compare: K,
    ) -> Result<()> {
        terminal::sort_by(self, compare, &*executor()?)
    }
}

impl<O: Output<Shape = usize>> Sort for O {}

/// The terminal calls that change a container or a [`ViewMut`](crate::ViewMut) at computed places.
/// Their input has pairs of a [`Place`] and a value. A place that is out of range is a fault.
pub trait Scatter: Output + Sized {
    /// Writes each value to its place. Of several for one place, the last stays.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut x = Vector::filled(3, 0);
    /// x.scatter(view(&[(2_u32, 5), (0, 6), (2, 7)]))?;
    /// assert_eq!(x.as_slice()?, [6, 0, 7]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    fn scatter<P: Place<Shape = Self::Shape>>(
        &mut self,
        pairs: impl Skeleton<Item = (P, Self::Item)>,
    ) -> Result<()> {
        terminal::scatter(self, pairs, &*executor()?)
    }

    /// Combines the item at each place with the values for it, in order, by an associative operator.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut depths = Matrix::filled((1, 2), 9.0);
    /// let points = [((0, 1), 4.0), ((0, 1), 6.0)];
    /// depths.scatter_with(view(&points), kernel!(|a: f32, b: f32| a.min(b)))?;
    /// assert_eq!(depths.as_slice()?, [9.0, 4.0]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    fn scatter_with<P, K>(
        &mut self,
        pairs: impl Skeleton<Item = (P, Self::Item)>,
        operator: K,
    ) -> Result<()>
    where
        P: Place<Shape = Self::Shape>,
        K: Kernel<(Self::Item, Self::Item), Output = Self::Item>,
    {
        terminal::scatter_with(self, pairs, operator, &*executor()?)
    }
}

impl<O: Output> Scatter for O {}

/// The terminal calls of a [`Skeleton`] whose items are pairs of a key and a value. A key is the
/// [`Place`] of a bin, and one that is out of range is a fault.
pub trait Keyed<P: Place, T: Element>: Skeleton<Item = (P, T)> {
    /// The sum of each bin's values. Floats give the same bits in every run, on every backend.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let (keys, x) = (Vector::from([0_u8, 2, 0]), Vector::from([1.0, 2.0, 3.0]));
    /// assert_eq!(keys.zip(&x).sum_by_key(3)?.as_slice()?, [4.0, 0.0, 2.0]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    fn sum_by_key<Parts>(self, bins: P::Shape) -> Result<Container<T, P::Shape>>
    where
        T: Summable<Parts>,
    {
        terminal::sum_by_key(self, bins, &*executor()?)
    }

    /// `initial` and each bin's values, combined in order by an associative operator.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let (keys, x) = (Vector::from([0_u8, 2, 0]), Vector::from([5, 2, 3]));
    /// let tops = keys.zip(&x).reduce_by_key(3, -1, kernel!(|a: i32, b: i32| a.max(b)))?;
    /// assert_eq!(tops.as_slice()?, [5, -1, 2]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    fn reduce_by_key<K>(
        self,
        bins: P::Shape,
        initial: T,
        operator: K,
    ) -> Result<Container<T, P::Shape>>
    where
        K: Kernel<(T, T), Output = T>,
    {
        terminal::reduce_by_key(self, bins, initial, operator, &*executor()?)
    }
}

impl<P: Place, T: Element, S: Skeleton<Item = (P, T)>> Keyed<P, T> for S {}
