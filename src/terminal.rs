//! The calls that run a skeleton, on the current backend.

use skel_core::terminal;

use crate::{Backend, Container, Element, Kernel, Number, Result, Shape, Skeleton};

/// The terminal calls of every [`Skeleton`].
///
/// They fail if shapes do not match, the backend cannot start, memory runs out
/// or a kernel faults. A device runs a kernel in the background, so it may
/// report a fault only when the result is read, or at [`Backend::wait`].
pub trait Run: Skeleton {
    /// Computes the items into a new container.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let squares = generate(3, kernel!(|i: usize| i * i)).collect()?;
    /// assert_eq!(squares.as_slice()?, [0, 1, 4]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn collect(self) -> Result<Container<Self::Item, Self::Shape>> {
        terminal::collect(self, Backend::current()?.executor())
    }

    /// Computes the items into `output`, which must have their shape. Its memory
    /// is used again, and its old items are never copied anywhere.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut squares = Vector::filled(3, 0);
    /// generate(3, kernel!(|i: usize| i * i)).collect_into(&mut squares)?;
    /// assert_eq!(squares.as_slice()?, [0, 1, 4]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn collect_into(self, output: &mut Container<Self::Item, Self::Shape>) -> Result<()> {
        terminal::collect_into(self, output, Backend::current()?.executor())
    }

    /// Combines `initial` and then all items, row by row, with `operator`.
    ///
    /// The operator must be associative, but need not commute: the items keep
    /// their order. How they are grouped depends on their number alone, so floats
    /// give the same bits on every backend. With no items, the result is `initial`.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let x = Vector::from(vec![3.0, 7.5, -1.0]);
    /// assert_eq!(x.reduce(f32::MIN, kernel!(|a: f32, b: f32| a.max(b)))?, 7.5);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn reduce<K>(self, initial: Self::Item, operator: K) -> Result<Self::Item>
    where
        K: Kernel<(Self::Item, Self::Item), Output = Self::Item>,
    {
        terminal::reduce(self, initial, operator, Backend::current()?.executor())
    }

    /// Adds all items, in an order that suits SIMD lanes and depends on their
    /// number alone. Integers wrap. With no items, the result is zero.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// assert_eq!(Matrix::filled((2, 3), 0.5).sum()?, 3.0);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn sum(self) -> Result<Self::Item>
    where
        Self::Item: Number,
    {
        terminal::sum(self, Backend::current()?.executor())
    }
}

impl<S: Skeleton> Run for S {}

/// The terminal calls that change a container in place. They fail as those of [`Run`] do.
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
pub trait Update<T: Element, S: Shape>: sealed::Sealed {
    /// Replaces each item with `kernel` of it.
    fn update<K: Kernel<T, Output = T>>(&mut self, kernel: K) -> Result<()>;

    /// Replaces each item with `kernel` of it and the item at the same place in `other`.
    fn update_with<O, K>(&mut self, other: O, kernel: K) -> Result<()>
    where
        O: Skeleton<Shape = S>,
        K: Kernel<(T, O::Item), Output = T>;
}

impl<T: Element, S: Shape> Update<T, S> for Container<T, S> {
    fn update<K: Kernel<T, Output = T>>(&mut self, kernel: K) -> Result<()> {
        terminal::update(self, kernel, Backend::current()?.executor())
    }

    fn update_with<O, K>(&mut self, other: O, kernel: K) -> Result<()>
    where
        O: Skeleton<Shape = S>,
        K: Kernel<(T, O::Item), Output = T>,
    {
        terminal::update_with(self, other, kernel, Backend::current()?.executor())
    }
}

mod sealed {
    pub trait Sealed {}

    impl<T, S> Sealed for crate::Container<T, S> {}
}
