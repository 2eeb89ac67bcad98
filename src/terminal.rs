//! The calls that run a skeleton, on the current backend.

use skel_core::terminal::{self, ToHost};

use crate::{Backend, Container, Element, Kernel, Number, Result, Shape, Skeleton, Vector};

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
        terminal::reduce(
            self,
            initial,
            operator,
            ToHost,
            Backend::current()?.executor(),
        )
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
        terminal::sum(self, ToHost, Backend::current()?.executor())
    }

    /// Multiplies all items, in the order of [`sum`](Self::sum). Integers wrap. With no
    /// items, the result is one.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// assert_eq!(Vector::from(vec![2, 3, 7]).product()?, 42);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn product(self) -> Result<Self::Item>
    where
        Self::Item: Number,
    {
        terminal::product(self, ToHost, Backend::current()?.executor())
    }

    /// The least item, or `None` if there are no items. It is NaN only if all items are.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// assert_eq!(Vector::from(vec![3.0, f32::NAN, -1.0]).min()?, Some(-1.0));
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn min(self) -> Result<Option<Self::Item>>
    where
        Self::Item: Number,
    {
        terminal::min(self, ToHost, Backend::current()?.executor())
    }

    /// The greatest item, or `None` if there are no items. It is NaN only if all items are.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// assert_eq!(Vector::from(vec![3, 8, -1]).max()?, Some(8));
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn max(self) -> Result<Option<Self::Item>>
    where
        Self::Item: Number,
    {
        terminal::max(self, ToHost, Backend::current()?.executor())
    }

    /// Combines all items in the order of [`sum`](Self::sum), which is faster than that
    /// of [`reduce`](Self::reduce).
    ///
    /// The operator must be associative and commute. `identity` joins many times, so it
    /// must leave any item as it is. With no items, it is the result.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let flags = Vector::from(vec![1_u8, 4, 5]);
    /// assert_eq!(flags.reduce_commutative(0, kernel!(|a: u8, b: u8| a | b))?, 5);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn reduce_commutative<K>(self, identity: Self::Item, operator: K) -> Result<Self::Item>
    where
        K: Kernel<(Self::Item, Self::Item), Output = Self::Item>,
    {
        terminal::reduce_commutative(
            self,
            identity,
            operator,
            ToHost,
            Backend::current()?.executor(),
        )
    }

    /// As [`reduce`](Self::reduce), into a vector of one item. A device keeps the result
    /// and is not waited for, and a later kernel can read it as `output[0]`.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let (x, mut last) = (Vector::from(vec![4, 9, 0]), Vector::filled(1, 0));
    /// x.reduce_into(0, kernel!(|a: i32, b: i32| if b != 0 { b } else { a }), &mut last)?;
    /// assert_eq!(last[0], 9);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn reduce_into<K>(
        self,
        initial: Self::Item,
        operator: K,
        output: &mut Vector<Self::Item>,
    ) -> Result<()>
    where
        K: Kernel<(Self::Item, Self::Item), Output = Self::Item>,
    {
        terminal::reduce(
            self,
            initial,
            operator,
            output,
            Backend::current()?.executor(),
        )
    }

    /// As [`reduce_commutative`](Self::reduce_commutative), into a vector of one item.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let (flags, mut all) = (Vector::from(vec![1_u8, 4]), Vector::filled(1, 0));
    /// flags.reduce_commutative_into(0, kernel!(|a: u8, b: u8| a | b), &mut all)?;
    /// assert_eq!(all[0], 5);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn reduce_commutative_into<K>(
        self,
        identity: Self::Item,
        operator: K,
        output: &mut Vector<Self::Item>,
    ) -> Result<()>
    where
        K: Kernel<(Self::Item, Self::Item), Output = Self::Item>,
    {
        terminal::reduce_commutative(
            self,
            identity,
            operator,
            output,
            Backend::current()?.executor(),
        )
    }

    /// As [`sum`](Self::sum), into a vector of one item, which stays on the device.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let (mut x, mut total) = (Vector::from(vec![1.0, 3.0]), Vector::filled(1, 0.0));
    /// x.sum_into(&mut total)?;
    /// x.update(kernel!(|x: f32| x / total[0]))?;
    /// assert_eq!(x.as_slice()?, [0.25, 0.75]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn sum_into(self, output: &mut Vector<Self::Item>) -> Result<()>
    where
        Self::Item: Number,
    {
        terminal::sum(self, output, Backend::current()?.executor())
    }

    /// As [`product`](Self::product), into a vector of one item.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut product = Vector::filled(1, 0);
    /// Vector::from(vec![2, 3, 7]).product_into(&mut product)?;
    /// assert_eq!(product[0], 42);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn product_into(self, output: &mut Vector<Self::Item>) -> Result<()>
    where
        Self::Item: Number,
    {
        terminal::product(self, output, Backend::current()?.executor())
    }

    /// As [`min`](Self::min), into a vector of one item. An input with no items is an error.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut least = Vector::filled(1, 0);
    /// Vector::from(vec![3, 8, -1]).min_into(&mut least)?;
    /// assert_eq!(least[0], -1);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn min_into(self, output: &mut Vector<Self::Item>) -> Result<()>
    where
        Self::Item: Number,
    {
        terminal::min(self, output, Backend::current()?.executor())?
            .ok_or_else(|| terminal::no_items("min_into"))
    }

    /// As [`max`](Self::max), into a vector of one item. An input with no items is an error.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut greatest = Vector::filled(1, 0);
    /// Vector::from(vec![3, 8, -1]).max_into(&mut greatest)?;
    /// assert_eq!(greatest[0], 8);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn max_into(self, output: &mut Vector<Self::Item>) -> Result<()>
    where
        Self::Item: Number,
    {
        terminal::max(self, output, Backend::current()?.executor())?
            .ok_or_else(|| terminal::no_items("max_into"))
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
