//! The calls that change a container in place, on the current backend.

use skel_core::terminal;

use crate::backend::executor;
use crate::{Container, Element, Kernel, Matrices, Output, Previous, Result, Shape, Skeleton};

/// The terminal calls that change a container or a [`ViewMut`](crate::ViewMut) item by item.
/// They fail as those of [`Run`](crate::Run) do.
///
/// ```
/// use skel::prelude::*;
///
/// let (x, mut y) = (Vector::from(vec![1, 2]), Vector::from(vec![10, 20]));
/// y.update(kernel!(|y: i32| y + 1))?;
/// y.update_with(&x, kernel!(|y: i32, x: i32| y * x))?;
/// assert_eq!(y.as_slice()?, [11, 42]);
/// # Ok::<(), skel::Error>(())
/// ```
pub trait Update: Output + Sized {
    /// Replaces each item with `kernel` of it.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut v = Vector::from([1, 2]);
    /// v.update(kernel!(|x: i32| 10 * x))?;
    /// assert_eq!(v.as_slice()?, [10, 20]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    fn update<K: Kernel<Self::Item, Output = Self::Item>>(&mut self, kernel: K) -> Result<()> {
        terminal::update(self, kernel, &*executor()?)
    }

    /// Replaces each item with `kernel` of it and the item at the same place in `other`.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut v = Vector::from([1, 2]);
    /// v.update_with(view(&[10, 20]), kernel!(|x: i32, y: i32| x + y))?;
    /// assert_eq!(v.as_slice()?, [11, 22]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    fn update_with<O, K>(&mut self, other: O, kernel: K) -> Result<()>
    where
        O: Skeleton<Shape = Self::Shape>,
        K: Kernel<(Self::Item, O::Item), Output = Self::Item>,
    {
        terminal::update_with(self, other, kernel, &*executor()?)
    }
}

impl<O: Output> Update for O {}

/// The terminal calls that change a matrix, or a [`ViewMut`](crate::ViewMut) of that shape, line by line.
/// Lines run in parallel, but not in SIMD lanes.
pub trait UpdateRows: Output<Shape = (usize, usize)> + Sized {
    /// Calls `kernel` with each row's index and items.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut m = Matrix::from_vec((2, 2), vec![1, 2, 3, 4])?;
    /// m.update_rows(kernel!(|index: usize, row: &mut [i32]| row[index] = 0))?;
    /// assert_eq!(m.as_slice()?, [0, 2, 3, 0]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    fn update_rows<K>(&mut self, kernel: K) -> Result<()>
    where
        K: Kernel<(usize, &'static mut [Self::Item]), Output = ()>,
    {
        (self,).update_rows(kernel)
    }

    /// Calls `kernel` with each column's index and items. A device takes the memory of a copy.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut m = Matrix::from_vec((2, 2), vec![3, 2, 1, 4])?;
    /// m.update_cols(kernel!(|_index: usize, col: &mut [i32]| col.sort()))?;
    /// assert_eq!(m.as_slice()?, [1, 2, 3, 4]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    fn update_cols<K>(&mut self, kernel: K) -> Result<()>
    where
        K: Kernel<(usize, &'static mut [Self::Item]), Output = ()>,
    {
        (self,).update_cols(kernel)
    }
}

impl<O: Output<Shape = (usize, usize)>> UpdateRows for O {}

/// The calls of [`UpdateRows`] for several matrices at once. They must have as many lines, which may
/// differ in their lengths and their item types. A fault spoils them all.
///
/// ```
/// use skel::prelude::*;
///
/// let (mut x, mut sums) = (Matrix::from_vec((2, 2), vec![1.0, 3.0, 2.0, 2.0])?, Matrix::filled((2, 1), 0.0));
/// (&mut x, &mut sums).update_rows(kernel!(|_index: usize, x: &mut [f32], sum: &mut [f32]| {
///     sum[0] = x.iter().sum();
///     x.iter_mut().for_each(|x| *x /= sum[0]);
/// }))?;
/// assert_eq!((x.as_slice()?, sums[(1, 0)]), (&[0.25, 0.75, 0.5, 0.5][..], 4.0));
/// # Ok::<(), skel::Error>(())
/// ```
pub trait UpdateLines: Matrices {
    /// Calls `kernel` with each index of a row, and that row of each matrix.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let (mut a, mut b) = (Matrix::filled((2, 2), 1), Matrix::filled((2, 2), 0));
    /// let scale = kernel!(|row: usize, from: &mut [usize], to: &mut [usize]| {
    ///     for k in 0..to.len() {
    ///         to[k] = row * from[k];
    ///     }
    /// });
    /// (&mut a, &mut b).update_rows(scale)?;
    /// assert_eq!(b.as_slice()?, [0, 0, 1, 1]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    fn update_rows<K: Kernel<Self::Lines, Output = ()>>(self, kernel: K) -> Result<()> {
        self.update_lines::<false>(kernel, &*executor()?)
    }

    /// The same for columns.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let (mut a, mut b) = (Matrix::filled((2, 2), 1), Matrix::filled((2, 2), 0));
    /// let scale = kernel!(|col: usize, from: &mut [usize], to: &mut [usize]| {
    ///     for k in 0..to.len() {
    ///         to[k] = col * from[k];
    ///     }
    /// });
    /// (&mut a, &mut b).update_cols(scale)?;
    /// assert_eq!(b.as_slice()?, [0, 1, 0, 1]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    fn update_cols<K: Kernel<Self::Lines, Output = ()>>(self, kernel: K) -> Result<()> {
        self.update_lines::<true>(kernel, &*executor()?)
    }
}

impl<M: Matrices> UpdateLines for M {}

/// The terminal calls that replace a container's items again and again.
///
/// `step` is called once, with a stand-in for the step before, and gives the chain of one
/// step. That chain must have the container's shape. The calls take the memory of one more
/// container, and keep the items on the device. A fault in any step spoils the container.
pub trait Iterate: Output {
    /// Takes `steps` steps. The CPU takes several at a time while their items are in the
    /// cache, if the chain is one pass that reads the step before only nearby.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut row = Vector::from(vec![1, 0, 0, 0, 0]);
    /// let pascal = kernel!(|w: Window1<i32>| w[-1] + w[0]);
    /// row.iterate(4, |row| row.stencil(1, Edge::Constant(0), pascal))?;
    /// assert_eq!(row.as_slice()?, [1, 4, 6, 4, 1]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn iterate<'a, C: Skeleton<Item = Self::Item, Shape = Self::Shape>>(
        &'a mut self,
        steps: usize,
        step: impl FnOnce(&'a Previous<Self::Item, Self::Shape>) -> C,
    ) -> Result<()>;

    /// Takes steps until `is_done`, which sees the items before and after each step, says so. Gives
    /// the number of steps, or `None` if `limit` steps were not enough.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let (squares, mut roots) = (Vector::from(vec![2.0, 9.0]), Vector::filled(2, 1.0));
    /// let newton = kernel!(|x: f64, square: f64| (x + square / x) / 2.0);
    /// let distance = kernel!(|old: f64, new: f64| (old - new).abs());
    /// let steps = roots.iterate_until(
    ///     50,
    ///     |x| x.zip(&squares).map(newton),
    ///     |old, new| Ok(old.zip(new).map(distance).sum()? < 1e-12),
    /// )?;
    /// assert_eq!((steps, roots[1]), (Some(7), 3.0));
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn iterate_until<'a, C: Skeleton<Item = Self::Item, Shape = Self::Shape>>(
        &'a mut self,
        limit: usize,
        step: impl FnOnce(&'a Previous<Self::Item, Self::Shape>) -> C,
        is_done: impl FnMut(&Self, &Self) -> Result<bool>,
    ) -> Result<Option<usize>>;
}

impl<T: Element, S: Shape> Iterate for Container<T, S> {
    #[track_caller]
    fn iterate<'a, C: Skeleton<Item = T, Shape = S>>(
        &'a mut self,
        steps: usize,
        step: impl FnOnce(&'a Previous<T, S>) -> C,
    ) -> Result<()> {
        terminal::iterate(self, steps, step, &*executor()?)
    }

    #[track_caller]
    fn iterate_until<'a, C: Skeleton<Item = T, Shape = S>>(
        &'a mut self,
        limit: usize,
        step: impl FnOnce(&'a Previous<T, S>) -> C,
        is_done: impl FnMut(&Self, &Self) -> Result<bool>,
    ) -> Result<Option<usize>> {
        terminal::iterate_until(self, limit, step, is_done, &*executor()?)
    }
}
