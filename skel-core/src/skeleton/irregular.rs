//! The methods that build skeletons of irregular data.

use std::cmp::Ordering;
use std::marker::PhantomData;

use skel_kernel::{Element, Kernel, Sortable, Summable, Unsigned};

use super::reduce::{InOrder, Sum};
use super::sort::{ByComparison, ByKey, Itself};
use super::{Expand, ReduceRuns, Segmented, Skeleton, Sorted};

/// The methods of every [`Skeleton`] that sort its items, join them in segments, or make more of them.
pub trait Irregular: Skeleton {
    /// A vector's items in ascending order. All sorts are stable: equal items keep their order.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// assert_eq!(Vector::from([2.5, -1.0, 0.5]).sorted().collect_vec()?, [-1.0, 0.5, 2.5]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn sorted(self) -> Sorted<Self, Itself>
    where
        Self: Skeleton<Shape = usize, Item: Sortable>,
    {
        Sorted {
            input: self,
            order: Itself,
        }
    }

    /// A vector's items in the order of their keys. `key` is called several times for each item, so
    /// `map` to pairs first if it is costly.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let x = Vector::from([-3, 1, -1]);
    /// assert_eq!(x.sorted_by_key(kernel!(|x: i32| x.abs())).collect_vec()?, [1, -1, -3]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn sorted_by_key<K: Kernel<Self::Item, Output: Sortable>>(
        self,
        key: K,
    ) -> Sorted<Self, ByKey<K>>
    where
        Self: Skeleton<Shape = usize>,
    {
        Sorted {
            input: self,
            order: ByKey::new(key),
        }
    }

    /// A vector's items in the order of a comparison. If that is no total order, the result is a fault,
    /// or all items in some order.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let x = Vector::from([1, 3, 2]);
    /// assert_eq!(x.sorted_by(kernel!(|a: i32, b: i32| b.cmp(&a))).collect_vec()?, [3, 2, 1]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn sorted_by<K>(self, compare: K) -> Sorted<Self, ByComparison<K>>
    where
        Self: Skeleton<Shape = usize>,
        K: Kernel<(Self::Item, Self::Item), Output = Ordering>,
    {
        Sorted {
            input: self,
            order: ByComparison(compare),
        }
    }

    /// The sum of each segment of a vector. Segment `s` has the items from `offsets[s]` up to
    /// `offsets[s + 1]`. Offsets that fall, or that pass the vector's end, are a fault.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let (x, offsets) = (Vector::from([1, 2, 3]), Vector::from([0_u32, 2, 2, 3]));
    /// assert_eq!(x.sum_segments(&offsets).collect_vec()?, [3, 0, 3]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn sum_segments<O, Parts>(self, offsets: O) -> Segmented<Self, O, Sum<Parts>, false>
    where
        Self: Skeleton<Shape = usize, Item: Summable<Parts>>,
        O: Skeleton<Shape = usize, Item: Unsigned>,
    {
        Segmented {
            input: self,
            offsets,
            fold: Sum(PhantomData),
        }
    }

    /// `initial` and the items of each [segment](Self::sum_segments), combined in order by an
    /// associative operator.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let (x, offsets) = (Vector::from([4, 7, 3]), Vector::from([0_u32, 2, 2, 3]));
    /// let tops = x.reduce_segments(&offsets, -1, kernel!(|a: i32, b: i32| a.max(b)));
    /// assert_eq!(tops.collect_vec()?, [7, -1, 3]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn reduce_segments<O, K>(
        self,
        offsets: O,
        initial: Self::Item,
        operator: K,
    ) -> Segmented<Self, O, InOrder<Self::Item, K>, false>
    where
        Self: Skeleton<Shape = usize>,
        O: Skeleton<Shape = usize, Item: Unsigned>,
        K: Kernel<(Self::Item, Self::Item), Output = Self::Item>,
    {
        Segmented {
            input: self,
            offsets,
            fold: InOrder(initial, operator),
        }
    }

    /// The running totals within each [segment](Self::sum_segments), each from `initial`. The offsets
    /// run from 0 to the vector's length.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let (x, offsets) = (Vector::from([1, 2, 3]), Vector::from([0_u32, 2, 3]));
    /// let sums = x.scan_segments(&offsets, 0, kernel!(|a: i32, b: i32| a + b));
    /// assert_eq!(sums.collect_vec()?, [1, 3, 3]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn scan_segments<O, K>(
        self,
        offsets: O,
        initial: Self::Item,
        operator: K,
    ) -> Segmented<Self, O, InOrder<Self::Item, K>, true>
    where
        Self: Skeleton<Shape = usize>,
        O: Skeleton<Shape = usize, Item: Unsigned>,
        K: Kernel<(Self::Item, Self::Item), Output = Self::Item>,
    {
        Segmented {
            input: self,
            offsets,
            fold: InOrder(initial, operator),
        }
    }

    /// The items are pairs of a key and a value. Each run of neighbours whose keys are `==` becomes one
    /// pair: its first key, and its values combined in order by an associative operator.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let sales = Vector::from([(7_u32, 1.5), (3, 2.0), (7, 1.0)]);
    /// let by_shop = sales.sorted_by_key(kernel!(|shop: u32, _sum: f64| shop));
    /// let totals = by_shop.reduce_runs(kernel!(|a: f64, b: f64| a + b));
    /// assert_eq!(totals.collect_vec()?, [(3, 2.0), (7, 2.5)]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn reduce_runs<Key: Sortable, T: Element, K>(self, operator: K) -> ReduceRuns<Self, K>
    where
        Self: Skeleton<Item = (Key, T), Shape = usize>,
        K: Kernel<(T, T), Output = T>,
    {
        ReduceRuns {
            input: self,
            operator,
        }
    }

    /// A vector that has `count(x)` items for each item `x`, in order: `item(x, 0)`, `item(x, 1)` and
    /// so on. This is `flat_map`.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let runs = Vector::from([(b'a', 2_usize), (b'b', 0), (b'c', 1)]);
    /// let text = runs.expand(kernel!(|run: (u8, usize)| run.1), kernel!(|run: (u8, usize), _k: usize| run.0));
    /// assert_eq!(text.collect_vec()?, b"aac");
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn expand<C, K>(self, count: C, item: K) -> Expand<Self, C, K>
    where
        C: Kernel<Self::Item, Output = usize>,
        K: Kernel<(Self::Item, usize)>,
    {
        Expand {
            input: self,
            count,
            item,
        }
    }
}

impl<S: Skeleton> Irregular for S {}
