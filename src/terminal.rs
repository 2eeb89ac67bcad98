//! The calls that run a skeleton, on the current backend.

use skel_core::terminal::{self, ToHost};

use crate::backend::executor;
use crate::{
    Container, Kernel, Number, Output, Outputs, Result, Skeleton, Summable, Unzip, Vector,
};

/// The terminal calls of every [`Skeleton`].
///
/// They fail if shapes do not match, the backend cannot start, memory runs out
/// or a kernel faults. A device runs a kernel in the background, so it may
/// report a fault only when the result is read, or at [`Backend::wait`](crate::Backend::wait).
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
    #[track_caller]
    fn collect(self) -> Result<Container<Self::Item, Self::Shape>> {
        terminal::collect(self, &*executor()?)
    }

    /// Computes the items into a new `Vec`, row by row.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let doubled = skel::view(&[1, 2]).map(kernel!(|x: i32| 2 * x)).collect_vec()?;
    /// assert_eq!(doubled, vec![2, 4]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    fn collect_vec(self) -> Result<Vec<Self::Item>> {
        self.collect()?.into_vec()
    }

    /// Computes the items into `output`, a container or a [`ViewMut`](crate::ViewMut), which must
    /// have their shape. Its memory is used again. Its old items are copied to a device only if
    /// it is a view with gaps.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut squares = Vector::filled(3, 0);
    /// generate(3, kernel!(|i: usize| i * i)).collect_into(&mut squares)?;
    /// assert_eq!(squares.as_slice()?, [0, 1, 4]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    fn collect_into<O>(self, output: &mut O) -> Result<()>
    where
        O: Output<Item = Self::Item, Shape = Self::Shape>,
    {
        terminal::collect_into(self, output, &*executor()?)
    }

    /// Computes items that are tuples into a new container for each field, in one pass.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let (halves, odd) = generate(3, kernel!(|i: usize| (i / 2, i % 2 == 1))).unzip()?;
    /// assert_eq!(halves.as_slice()?, [0, 0, 1]);
    /// assert_eq!(odd.as_slice()?, [false, true, false]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    fn unzip(self) -> Result<<Self::Item as Unzip<Self::Shape>>::Containers>
    where
        Self::Item: Unzip<Self::Shape>,
    {
        terminal::unzip(self, &*executor()?)
    }

    /// Computes items that are tuples into an output for each field, in one pass.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let (mut halves, mut odd) = (Vector::filled(3, 0), Vector::filled(3, false));
    /// generate(3, kernel!(|i: usize| (i / 2, i % 2 == 1))).unzip_into((&mut halves, &mut odd))?;
    /// assert_eq!((halves[2], odd[1]), (1, true));
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    fn unzip_into(self, outputs: impl Outputs<Self::Item, Self::Shape>) -> Result<()> {
        terminal::unzip_into(self, outputs, &*executor()?)
    }

    /// Combines `initial` and then all items, row by row, with `operator`.
    ///
    /// The operator must be associative, but need not commute: the items keep
    /// their order. How they are grouped depends on their number alone, so floats
    /// give the same bits on every backend. With no items, the result is `initial`.
    ///
    /// This is not a fold: either argument may be a partial result. For a sum of squares,
    /// [`map`](Skeleton::map) to the squares first.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let x = Vector::from(vec![3.0, 7.5, -1.0]);
    /// assert_eq!(x.reduce(f32::MIN, kernel!(|a: f32, b: f32| a.max(b)))?, 7.5);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    fn reduce<K>(self, initial: Self::Item, operator: K) -> Result<Self::Item>
    where
        K: Kernel<(Self::Item, Self::Item), Output = Self::Item>,
    {
        terminal::reduce(self, initial, operator, ToHost, &*executor()?)
    }

    /// Adds all items, in an order that suits SIMD lanes and depends on their
    /// number alone. Integers wrap. With no items, the result is zero. Tuples, arrays and complex
    /// numbers are added part by part.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// assert_eq!(Matrix::filled((2, 3), 0.5).sum()?, 3.0);
    /// assert_eq!(Vector::filled(3, ([1.0, 2.0], 1)).sum()?, ([3.0, 6.0], 3));
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    fn sum<Parts>(self) -> Result<Self::Item>
    where
        Self::Item: Summable<Parts>,
    {
        terminal::sum(self, ToHost, &*executor()?)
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
    #[track_caller]
    fn product(self) -> Result<Self::Item>
    where
        Self::Item: Number,
    {
        terminal::product(self, ToHost, &*executor()?)
    }

    /// The least item, or `None` if there are no items. It is NaN only if all items are.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// assert_eq!(Vector::from(vec![3.0, f32::NAN, -1.0]).min()?, Some(-1.0));
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    fn min(self) -> Result<Option<Self::Item>>
    where
        Self::Item: Number,
    {
        terminal::min(self, ToHost, &*executor()?)
    }

    /// The greatest item, or `None` if there are no items. It is NaN only if all items are.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// assert_eq!(Vector::from(vec![3, 8, -1]).max()?, Some(8));
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    fn max(self) -> Result<Option<Self::Item>>
    where
        Self::Item: Number,
    {
        terminal::max(self, ToHost, &*executor()?)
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
    #[track_caller]
    fn reduce_commutative<K>(self, identity: Self::Item, operator: K) -> Result<Self::Item>
    where
        K: Kernel<(Self::Item, Self::Item), Output = Self::Item>,
    {
        terminal::reduce_commutative(self, identity, operator, ToHost, &*executor()?)
    }

    /// The number of items. After a [`filter`](Skeleton::filter) and any maps, it stores none of them.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// assert_eq!(Vector::from([4, -1, 2]).filter(kernel!(|x: i32| x > 0)).count()?, 2);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    fn count(self) -> Result<usize> {
        terminal::count(self, &*executor()?)
    }

    /// Whether `predicate` is true of some item. Unlike an iterator, it may go on after it finds
    /// one.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// assert!(Vector::from([1.0, f32::NAN]).any(kernel!(|x: f32| x.is_nan()))?);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    fn any<K: Kernel<Self::Item, Output = bool>>(self, predicate: K) -> Result<bool> {
        terminal::any(self.map(predicate), &*executor()?)
    }

    /// Whether `predicate` is true of every item, as it is if there are none.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// assert!(Vector::from([1.0, 2.0]).all(kernel!(|x: f32| x.is_finite()))?);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    fn all<K: Kernel<Self::Item, Output = bool>>(self, predicate: K) -> Result<bool> {
        terminal::all(self.map(predicate), &*executor()?)
    }

    /// Counts the items in each of `bins` bins. `bin_of` gives an item's bin, and one that
    /// is out of range is a fault.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let x = Vector::from(vec![0.1, 0.7, 0.8, 0.3, 0.9]);
    /// let counts = x.histogram(2, kernel!(|x: f32| (2.0 * x) as usize))?;
    /// assert_eq!(counts.as_slice()?, [2, 3]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    fn histogram<K>(self, bins: usize, bin_of: K) -> Result<Vector<u64>>
    where
        K: Kernel<Self::Item, Output = usize>,
    {
        terminal::histogram(self, bins, bin_of, &*executor()?)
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
    #[track_caller]
    fn reduce_into<K>(
        self,
        initial: Self::Item,
        operator: K,
        output: &mut Vector<Self::Item>,
    ) -> Result<()>
    where
        K: Kernel<(Self::Item, Self::Item), Output = Self::Item>,
    {
        terminal::reduce(self, initial, operator, output, &*executor()?)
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
    #[track_caller]
    fn reduce_commutative_into<K>(
        self,
        identity: Self::Item,
        operator: K,
        output: &mut Vector<Self::Item>,
    ) -> Result<()>
    where
        K: Kernel<(Self::Item, Self::Item), Output = Self::Item>,
    {
        terminal::reduce_commutative(self, identity, operator, output, &*executor()?)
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
    #[track_caller]
    fn sum_into<Parts>(self, output: &mut Vector<Self::Item>) -> Result<()>
    where
        Self::Item: Summable<Parts>,
    {
        terminal::sum(self, output, &*executor()?)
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
    #[track_caller]
    fn product_into(self, output: &mut Vector<Self::Item>) -> Result<()>
    where
        Self::Item: Number,
    {
        terminal::product(self, output, &*executor()?)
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
    #[track_caller]
    fn min_into(self, output: &mut Vector<Self::Item>) -> Result<()>
    where
        Self::Item: Number,
    {
        terminal::min(self, output, &*executor()?)?.ok_or_else(|| terminal::no_items("min_into"))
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
    #[track_caller]
    fn max_into(self, output: &mut Vector<Self::Item>) -> Result<()>
    where
        Self::Item: Number,
    {
        terminal::max(self, output, &*executor()?)?.ok_or_else(|| terminal::no_items("max_into"))
    }
}

impl<S: Skeleton> Run for S {}
