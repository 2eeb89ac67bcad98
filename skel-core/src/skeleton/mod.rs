//! Skeletons: lazy values that fuse into one pass.

mod broadcast;
mod concatenate;
mod enumerate;
mod filter;
#[cfg(feature = "num-complex")]
mod fourier;
mod generate;
mod irregular;
mod line_input;
mod lines;
mod map;
mod map_array;
mod matmul;
mod pairs;
mod reduce;
mod reshape;
mod scan;
mod scan_lines;
mod segmented;
mod slide;
pub(crate) mod sort;
mod stencil;
mod unfold;
mod view;
mod zip;

use std::marker::PhantomData;

pub use broadcast::Broadcast;
pub use concatenate::Chain;
pub use enumerate::Enumerate;
pub use filter::{Filter, FilterMap};
#[cfg(feature = "num-complex")]
pub use fourier::{Fft, Transform, Transformable};
pub(crate) use generate::fill;
pub use generate::{Generate, generate};
pub use irregular::Irregular;
pub(crate) use lines::Along;
pub use map::Map;
pub use map_array::{MapArray, Table};
pub(crate) use matmul::multiplication;
pub use matmul::{Matmul, MatrixProduct, MultiplyAdd, Times};
pub use pairs::Pairs;
pub(crate) use reduce::Reduction;
use reduce::{Greatest, InOrder, Least, Sum};
pub use reduce::{JoinLines, Lined, MaxLines, MinLines, ReduceLines, SumLines};
pub use reshape::Reshape;
pub use scan::Scan;
pub use scan_lines::ScanLines;
pub(crate) use segmented::Folding;
pub use segmented::{Expand, ReduceRuns, Segmented};
use skel_kernel::{Edge, Edges, Element, Kernel, Number, Shape, Summable};
use skel_runtime::Result;
use skel_runtime::plan::Executor;
use skel_runtime::storage::{Axes, Storage};
pub use slide::Slide;
use slide::Width;
pub use sort::Sorted;
pub use stencil::Stencil;
pub use unfold::Unfold;
pub(crate) use view::Selected;
pub use view::View;
pub use zip::{Zip, zip};

use crate::Container;
use crate::chain::{Load, Setup, Source, collect};
use crate::layout::{Region, Selection};
use crate::sealed::Sealed;

/// Items that have a shape and are not computed yet.
///
/// A borrowed container is a skeleton, and each method here builds another.
/// Nothing runs until a terminal call such as `collect` or `sum`, which runs the
/// whole chain in one pass and reports any mismatch of shapes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a skeleton",
    note = "a chain starts from `&container`, from `skel::view(&items)` for a `Vec` or a slice, or from `generate` for a range"
)]
pub trait Skeleton: Sealed + Sized {
    /// The type of the items.
    type Item: Element;
    /// `usize` for a vector, `(usize, usize)` for a matrix, and a triple for a tensor.
    type Shape: Shape;

    #[doc(hidden)]
    type Source: Source<Item = Self::Item>;

    /// Checks the shapes, and sets storage aside where a pass must end.
    #[doc(hidden)]
    fn into_source(self, setup: Setup<'_>) -> Result<Self::Source>;

    /// Runs the chain into a new storage.
    #[doc(hidden)]
    fn into_storage(self, backend: &dyn Executor) -> Result<Storage> {
        collect(&self.into_source(Setup::once(backend))?, backend)
    }

    /// Whether the chain ends in a filter, and any maps.
    #[doc(hidden)]
    const IS_FILTERED: bool = false;

    /// `map`, but the items that such a filter drops keep their places, and give `default`. So
    /// nothing need be stored.
    #[doc(hidden)]
    fn map_or<K: Kernel<Self::Item>>(
        self,
        _default: K::Output,
        kernel: K,
    ) -> impl Skeleton<Item = K::Output> {
        self.map(kernel)
    }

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

    /// Pairs each item with its index, which comes first.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let m = Matrix::from_vec((1, 2), vec![7, 8])?;
    /// assert_eq!(m.enumerate().collect()?.as_slice()?, [((0, 0), 7), ((0, 1), 8)]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn enumerate(self) -> Enumerate<Self> {
        Enumerate::new(self)
    }

    /// The same items in the same order, in a shape that holds as many.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let m = Vector::from(vec![1, 2, 3, 4]).reshape((2, 2)).collect()?;
    /// assert_eq!(m[(1, 0)], 3);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn reshape<D: Shape>(self, shape: D) -> Reshape<Self, D> {
        Reshape::new(self, shape)
    }

    /// A range along each axis. Like the other views, it copies nothing.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let m = Matrix::from_vec((2, 3), vec![1, 2, 3, 4, 5, 6])?;
    /// assert_eq!(m.slice((.., 1..)).collect()?.as_slice()?, [2, 3, 5, 6]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn slice(self, region: impl Region<Self::Shape>) -> View<Self, Self::Shape> {
        View::new(self, Selection::slice(region))
    }

    /// Every so many places along each axis, from the first on. After a stencil, this is pooling.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let x = Vector::from(vec![1, 5, 4, 2]);
    /// let larger = x.stencil(1, Edge::Clamp, kernel!(|w: Window1<i32>| w[0].max(w[1])));
    /// assert_eq!(larger.step_by(2).collect()?.as_slice()?, [5, 4]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn step_by(self, steps: Self::Shape) -> View<Self, Self::Shape> {
        View::new(self, Selection::StepBy(steps.axes()))
    }

    /// One row of a matrix.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// assert_eq!(Matrix::from_vec((2, 2), vec![1, 2, 3, 4])?.row(1).sum()?, 7);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn row(self, row: usize) -> View<Self, usize>
    where
        Self: Skeleton<Shape = (usize, usize)>,
    {
        View::new(self, Selection::at(0, row))
    }

    /// One column of a matrix.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// assert_eq!(Matrix::from_vec((2, 2), vec![1, 2, 3, 4])?.col(1).sum()?, 6);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn col(self, col: usize) -> View<Self, usize>
    where
        Self: Skeleton<Shape = (usize, usize)>,
    {
        View::new(self, Selection::at(1, col))
    }

    /// One layer of a tensor.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let t = Tensor::from_vec((2, 1, 2), vec![1, 2, 3, 4])?;
    /// assert_eq!(t.layer(1).collect()?, Matrix::from_vec((1, 2), vec![3, 4])?);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn layer(self, layer: usize) -> View<Self, (usize, usize)>
    where
        Self: Skeleton<Shape = (usize, usize, usize)>,
    {
        View::new(self, Selection::at(0, layer))
    }

    /// The columns of a matrix as rows.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let m = Matrix::from_vec((2, 2), vec![1, 2, 3, 4])?;
    /// assert_eq!(m.transpose().collect()?.as_slice()?, [1, 3, 2, 4]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn transpose(self) -> View<Self, (usize, usize)>
    where
        Self: Skeleton<Shape = (usize, usize)>,
    {
        View::new(self, Selection::TRANSPOSE)
    }

    /// The axes in another order: axis `k` of the result is the one that `axes` has in place `k`.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let t = Tensor::from_vec((1, 2, 3), vec![1, 2, 3, 4, 5, 6])?;
    /// assert_eq!(t.permute((2, 0, 1)).collect()?, Tensor::from_vec((3, 1, 2), vec![1, 4, 2, 5, 3, 6])?);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn permute(self, axes: Self::Shape) -> View<Self, Self::Shape> {
        View::new(self, Selection::Permute(axes.axes()))
    }

    /// The items in reverse along one axis. The first axis is 0.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let m = Matrix::from_vec((2, 3), vec![1, 7, 3, 4, 5, 6])?;
    /// assert_eq!(m.flip(1).collect_vec()?, [3, 7, 1, 6, 5, 4]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn flip(self, axis: usize) -> View<Self, Self::Shape> {
        View::new(self, Selection::Flip(axis))
    }

    /// A vector's items in reverse.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// assert_eq!(Vector::from([1, 2, 3]).rev().collect_vec()?, [3, 2, 1]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn rev(self) -> View<Self, usize>
    where
        Self: Skeleton<Shape = usize>,
    {
        self.flip(0)
    }

    /// Repeats the items to fill `shape`, as numpy does. The last axes of the two shapes go together.
    /// An axis of length one repeats, and so does the whole along any new axes.
    ///
    /// If `self` is a chain, its items are stored first. The repeats are not.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let m = Matrix::from_vec((2, 3), vec![1, 7, 3, 4, 5, 6])?;
    /// let tops = m.max_rows().reshape((2, 1)).broadcast((2, 3));
    /// assert_eq!(tops.collect_vec()?, [7, 7, 7, 6, 6, 6]);
    /// assert_eq!(m.max_cols().broadcast((2, 3)).collect_vec()?, [4, 7, 6, 4, 7, 6]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn broadcast<D: Shape>(self, shape: D) -> Broadcast<Self, D> {
        Broadcast { input: self, shape }
    }

    /// A vector's items and then those of `other`. It fuses with the chains before and after it.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let x = Vector::from([1, 2]);
    /// assert_eq!(x.chain(x.rev()).collect_vec()?, [1, 2, 2, 1]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn chain<B: Skeleton<Item = Self::Item, Shape = usize>>(self, other: B) -> Chain<Self, B>
    where
        Self: Skeleton<Shape = usize>,
    {
        Chain {
            first: self,
            second: other,
        }
    }

    /// Applies `kernel` to each item and the whole of `table`: a vector as a
    /// slice, a matrix as a [`MatrixRef`](skel_kernel::MatrixRef), a tensor as a
    /// [`TensorRef`](skel_kernel::TensorRef).
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let (picks, table) = (Vector::from(vec![1_usize, 0]), Vector::from(vec![0.5_f32, 1.5]));
    /// let picked = picks.map_array(&table, kernel!(|i: usize, table: &[f32]| table[i]));
    /// assert_eq!(picked.collect()?.as_slice()?, [1.5, 0.5]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn map_array<B: Table, K>(self, table: &B, kernel: K) -> MapArray<Self, &B, K>
    where
        K: Kernel<(Self::Item, <B::Shape as Shape>::Table<B::Item>)>,
    {
        MapArray::new(self, table, kernel)
    }

    /// Applies `kernel` to the window around each item, which reaches `radius`
    /// items each way along each axis. [`Edge`] says what lies beyond the ends.
    ///
    /// If `self` is a chain, each CPU thread keeps only the rows that it is working on.
    /// A device stores the chain's items first.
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
        Stencil::new(self, radius, edges.each(), kernel)
    }

    /// The matrix that has `(self[row], other[col])` in each place.
    ///
    /// The matrix is not stored, so a reduction of it needs memory in proportion to
    /// the two vectors. If either is a chain, its items are stored first.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let (a, b) = (Vector::from(vec![1, 2]), Vector::from(vec![10, 20, 30]));
    /// let products = a.pairs(&b).map(kernel!(|a: i32, b: i32| a * b));
    /// assert_eq!(products.collect()?.as_slice()?, [10, 20, 30, 20, 40, 60]);
    /// assert_eq!(products.sum_rows().collect()?.as_slice()?, [60, 120]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn pairs<B: Skeleton<Shape = usize>>(self, other: B) -> Pairs<Self, B>
    where
        Self: Skeleton<Shape = usize>,
    {
        Pairs::new(self, other)
    }

    /// A vector with an item for each row: `initial` and then the row's items,
    /// combined with `operator`.
    ///
    /// The operator must be associative, but need not commute. How the items are
    /// grouped depends on the shape alone, so floats give the same bits on every backend.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let m = Matrix::from_vec((2, 3), vec![1, 7, 3, 4, 5, 6])?;
    /// let largest = m.reduce_rows(i32::MIN, kernel!(|a: i32, b: i32| a.max(b)));
    /// assert_eq!(largest.collect()?.as_slice()?, [7, 6]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn reduce_rows<K>(self, initial: Self::Item, operator: K) -> ReduceLines<Self, Self::Item, K>
    where
        Self: Skeleton<Shape = (usize, usize)>,
        K: Kernel<(Self::Item, Self::Item), Output = Self::Item>,
    {
        self.reduce_axis(1, initial, operator)
    }

    /// As [`reduce_rows`](Self::reduce_rows), for each column from the top down.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let m = Matrix::from_vec((2, 3), vec![1, 7, 3, 4, 5, 6])?;
    /// let largest = m.reduce_cols(i32::MIN, kernel!(|a: i32, b: i32| a.max(b)));
    /// assert_eq!(largest.collect()?.as_slice()?, [4, 7, 6]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn reduce_cols<K>(self, initial: Self::Item, operator: K) -> ReduceLines<Self, Self::Item, K>
    where
        Self: Skeleton<Shape = (usize, usize)>,
        K: Kernel<(Self::Item, Self::Item), Output = Self::Item>,
    {
        self.reduce_axis(0, initial, operator)
    }

    /// As [`reduce_rows`](Self::reduce_rows), for the lines along any axis of a matrix or a tensor.
    /// The result has the other axes. The first axis is 0.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let t = Tensor::from_vec((2, 2, 1), vec![1, 2, 3, 4])?;
    /// let products = t.reduce_axis(0, 1, kernel!(|a: i32, b: i32| a * b));
    /// assert_eq!(products.collect()?, Matrix::from_vec((2, 1), vec![3, 8])?);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn reduce_axis<K>(
        self,
        axis: usize,
        initial: Self::Item,
        operator: K,
    ) -> ReduceLines<Self, Self::Item, K>
    where
        Self::Shape: Lined,
        K: Kernel<(Self::Item, Self::Item), Output = Self::Item>,
    {
        JoinLines {
            input: self,
            axis,
            join: InOrder(initial, operator),
        }
    }

    /// A vector with the sum of each row. Integers wrap, and floats are added in an
    /// order that depends on the shape alone.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let m = Matrix::from_vec((2, 3), vec![1, 2, 3, 4, 5, 6])?;
    /// assert_eq!(m.sum_rows().collect()?.as_slice()?, [6, 15]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn sum_rows<Parts>(self) -> SumLines<Self, Parts>
    where
        Self: Skeleton<Item: Summable<Parts>, Shape = (usize, usize)>,
    {
        self.sum_axis(1)
    }

    /// As [`sum_rows`](Self::sum_rows), for each column.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let m = Matrix::from_vec((2, 3), vec![1, 2, 3, 4, 5, 6])?;
    /// assert_eq!(m.sum_cols().collect()?.as_slice()?, [5, 7, 9]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn sum_cols<Parts>(self) -> SumLines<Self, Parts>
    where
        Self: Skeleton<Item: Summable<Parts>, Shape = (usize, usize)>,
    {
        self.sum_axis(0)
    }

    /// As [`sum_rows`](Self::sum_rows), for the lines along any axis of a matrix or a tensor.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let t = Tensor::from_vec((2, 2, 1), vec![1, 2, 3, 4])?;
    /// assert_eq!(t.sum_axis(1).collect()?, Matrix::from_vec((2, 1), vec![3, 7])?);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn sum_axis<Parts>(self, axis: usize) -> SumLines<Self, Parts>
    where
        Self: Skeleton<Item: Summable<Parts>, Shape: Lined>,
    {
        JoinLines {
            input: self,
            axis,
            join: Sum(PhantomData),
        }
    }

    /// A vector with the least item of each row. That is NaN only if all are. Rows that have no
    /// items are an error of the kind `Shape`.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let m = Matrix::from_vec((2, 3), vec![1, 7, 3, 4, 5, 6])?;
    /// assert_eq!(m.min_rows().collect_vec()?, [1, 4]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn min_rows(self) -> MinLines<Self>
    where
        Self: Skeleton<Item: Number, Shape = (usize, usize)>,
    {
        self.min_axis(1)
    }

    /// As [`min_rows`](Self::min_rows), for each column.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let m = Matrix::from_vec((2, 3), vec![1, 7, 3, 4, 5, 6])?;
    /// assert_eq!(m.min_cols().collect_vec()?, [1, 5, 3]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn min_cols(self) -> MinLines<Self>
    where
        Self: Skeleton<Item: Number, Shape = (usize, usize)>,
    {
        self.min_axis(0)
    }

    /// As [`min_rows`](Self::min_rows), for the lines along any axis of a matrix or a tensor.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let t = Tensor::from_vec((2, 2, 1), vec![1, 2, 3, 4])?;
    /// assert_eq!(t.min_axis(1).collect_vec()?, [1, 3]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn min_axis(self, axis: usize) -> MinLines<Self>
    where
        Self: Skeleton<Item: Number, Shape: Lined>,
    {
        JoinLines {
            input: self,
            axis,
            join: Least,
        }
    }

    /// A vector with the greatest item of each row. That is NaN only if all are. Rows that have no
    /// items are an error of the kind `Shape`.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let m = Matrix::from_vec((2, 3), vec![1, 7, 3, 4, 5, 6])?;
    /// assert_eq!(m.max_rows().collect_vec()?, [7, 6]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn max_rows(self) -> MaxLines<Self>
    where
        Self: Skeleton<Item: Number, Shape = (usize, usize)>,
    {
        self.max_axis(1)
    }

    /// As [`max_rows`](Self::max_rows), for each column.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let m = Matrix::from_vec((2, 3), vec![1, 7, 3, 4, 5, 6])?;
    /// assert_eq!(m.max_cols().collect_vec()?, [4, 7, 6]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn max_cols(self) -> MaxLines<Self>
    where
        Self: Skeleton<Item: Number, Shape = (usize, usize)>,
    {
        self.max_axis(0)
    }

    /// As [`max_rows`](Self::max_rows), for the lines along any axis of a matrix or a tensor.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let t = Tensor::from_vec((2, 2, 1), vec![1, 2, 3, 4])?;
    /// assert_eq!(t.max_axis(1).collect_vec()?, [2, 4]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn max_axis(self, axis: usize) -> MaxLines<Self>
    where
        Self: Skeleton<Item: Number, Shape: Lined>,
    {
        JoinLines {
            input: self,
            axis,
            join: Greatest,
        }
    }

    /// Running totals: item `i` combines `initial` and the items up to and including `i`.
    ///
    /// The operator must be associative, but need not commute. How the items are grouped
    /// depends on their number alone, so floats give the same bits on every backend.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let x = Vector::from(vec![1, 2, 3, 4]);
    /// let totals = x.scan(0, kernel!(|a: i32, b: i32| a + b));
    /// assert_eq!(totals.collect()?.as_slice()?, [1, 3, 6, 10]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn scan<K>(self, initial: Self::Item, operator: K) -> Scan<Self, Self::Item, K>
    where
        Self: Skeleton<Shape = usize>,
        K: Kernel<(Self::Item, Self::Item), Output = Self::Item>,
    {
        Scan::new(self, initial, operator, false)
    }

    /// As [`scan`](Self::scan), moved one place on: item `i` combines `initial` and the
    /// items before `i`.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let lengths = Vector::from(vec![1, 2, 3, 4]);
    /// let starts = lengths.scan_exclusive(0, kernel!(|a: i32, b: i32| a + b));
    /// assert_eq!(starts.collect()?.as_slice()?, [0, 1, 3, 6]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn scan_exclusive<K>(self, initial: Self::Item, operator: K) -> Scan<Self, Self::Item, K>
    where
        Self: Skeleton<Shape = usize>,
        K: Kernel<(Self::Item, Self::Item), Output = Self::Item>,
    {
        Scan::new(self, initial, operator, true)
    }

    /// As [`scan`](Self::scan), along each row of a matrix. If `self` is a chain, it may be computed
    /// twice.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let m = Matrix::from_vec((2, 3), vec![1, 7, 3, 4, 5, 6])?;
    /// assert_eq!(m.scan_rows(0, kernel!(|a: i32, b: i32| a + b)).collect_vec()?, [1, 8, 11, 4, 9, 15]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn scan_rows<K>(self, initial: Self::Item, operator: K) -> ScanLines<Self, Self::Item, K>
    where
        Self: Skeleton<Shape = (usize, usize)>,
        K: Kernel<(Self::Item, Self::Item), Output = Self::Item>,
    {
        ScanLines::new(self, Along::Rows, initial, operator)
    }

    /// As [`scan_rows`](Self::scan_rows), down each column.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let m = Matrix::from_vec((2, 3), vec![1, 7, 3, 4, 5, 6])?;
    /// assert_eq!(m.scan_cols(0, kernel!(|a: i32, b: i32| a + b)).collect_vec()?, [1, 7, 3, 5, 12, 9]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn scan_cols<K>(self, initial: Self::Item, operator: K) -> ScanLines<Self, Self::Item, K>
    where
        Self: Skeleton<Shape = (usize, usize)>,
        K: Kernel<(Self::Item, Self::Item), Output = Self::Item>,
    {
        ScanLines::new(self, Along::Cols, initial, operator)
    }

    /// A vector of the items for which `predicate` is true, in their order.
    ///
    /// Its length depends on the items, so a terminal call may wait for a device to count
    /// them, and `iterate` refuses it. If `self` is a chain, it may be computed twice. Only the items
    /// that stay are stored, and none if just maps and a reduction of all items follow.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let x = Vector::from(vec![4, -1, 2, -7]);
    /// let positive = x.filter(kernel!(|x: i32| x > 0));
    /// assert_eq!(positive.collect()?.as_slice()?, [4, 2]);
    /// assert_eq!(positive.map(kernel!(|x: i32| x * x)).sum()?, 20);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn filter<K>(self, predicate: K) -> Filter<Self, K>
    where
        K: Kernel<Self::Item, Output = bool>,
    {
        Filter::new(self, predicate)
    }

    /// A vector of what is inside each `Some` that `kernel` gives, in order. It runs as
    /// [`filter`](Self::filter) does.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let x = Vector::from([2_u32, 0, 3]);
    /// assert_eq!(x.filter_map(kernel!(|x: u32| x.checked_sub(1))).collect_vec()?, [1, 2]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn filter_map<T: Element, K>(self, kernel: K) -> FilterMap<Self, K>
    where
        K: Kernel<Self::Item, Output = Option<T>>,
    {
        FilterMap(self.map(kernel))
    }

    /// The `2 * radius + 1` items around each item, joined in order, at a cost that does not
    /// grow with `radius`.
    ///
    /// `operator` must be associative. It need not commute, and needs no identity. It only joins
    /// neighbouring runs of one window, so a result depends on its own window's items alone.
    /// The shape, the radius and the edge fix the grouping, so floats give the same bits on
    /// every backend. If `self` is a chain, its items are stored first.
    ///
    /// A window with more items than a `usize` can count is an error of the kind `Shape`.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let x = Vector::from(vec![10_u8, 200, 240, 1]);
    /// let lowest = x.slide(1, Edge::Clamp, kernel!(|a: u8, b: u8| a.min(b)));
    /// assert_eq!(lowest.collect()?.as_slice()?, [10, 10, 1, 1]);
    ///
    /// let wide = x.map(kernel!(|x: u8| x as u32));
    /// let sums = wide.slide(1, Edge::Valid, kernel!(|a: u32, b: u32| a + b));
    /// assert_eq!(sums.collect()?.as_slice()?, [450, 441]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn slide<K>(self, radius: usize, edge: Edge<Self::Item>, operator: K) -> Slide<Self, K>
    where
        Self: Skeleton<Shape = usize>,
        K: Kernel<(Self::Item, Self::Item), Output = Self::Item>,
    {
        Slide::new(self, Along::Cols, Width::Radius(radius), edge, operator)
    }

    /// As [`slide`](Self::slide), along each row of a matrix.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let m = Matrix::from_vec((2, 3), vec![1, 2, 3, 4, 5, 6])?;
    /// let sums = m.slide_rows(1, Edge::Constant(0), kernel!(|a: i32, b: i32| a + b));
    /// assert_eq!(sums.collect()?.as_slice()?, [3, 6, 5, 9, 15, 11]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn slide_rows<K>(self, radius: usize, edge: Edge<Self::Item>, operator: K) -> Slide<Self, K>
    where
        Self: Skeleton<Shape = (usize, usize)>,
        K: Kernel<(Self::Item, Self::Item), Output = Self::Item>,
    {
        Slide::new(self, Along::Rows, Width::Radius(radius), edge, operator)
    }

    /// As [`slide`](Self::slide), down each column of a matrix.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let m = Matrix::from_vec((2, 3), vec![1, 2, 3, 4, 5, 6])?;
    /// let sums = m.slide_cols(1, Edge::Clamp, kernel!(|a: i32, b: i32| a + b));
    /// assert_eq!(sums.collect()?.as_slice()?, [6, 9, 12, 9, 12, 15]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn slide_cols<K>(self, radius: usize, edge: Edge<Self::Item>, operator: K) -> Slide<Self, K>
    where
        Self: Skeleton<Shape = (usize, usize)>,
        K: Kernel<(Self::Item, Self::Item), Output = Self::Item>,
    {
        Slide::new(self, Along::Cols, Width::Radius(radius), edge, operator)
    }

    /// The items of each window that a slice's `windows(width)` would give, joined in order. It is a
    /// [`slide`](Self::slide) with the edge `Valid`, whose width may be even.
    ///
    /// A width of zero is an error of the kind `Shape`.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let prices = Vector::from(vec![1.0_f32, 3.0, 2.0, 6.0, 5.0]);
    /// let sums = prices.reduce_windows(4, kernel!(|a: f32, b: f32| a + b));
    /// assert_eq!(sums.map(kernel!(|sum: f32| sum / 4.0)).collect_vec()?, [3.0, 4.0]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn reduce_windows<K>(self, width: usize, operator: K) -> Slide<Self, K>
    where
        Self: Skeleton<Shape = usize>,
        K: Kernel<(Self::Item, Self::Item), Output = Self::Item>,
    {
        Slide::new(
            self,
            Along::Cols,
            Width::Items(width),
            Edge::Valid,
            operator,
        )
    }
}

impl<'a, T: Element, S: Shape> Skeleton for &'a Container<T, S> {
    type Item = T;
    type Shape = S;
    type Source = Load<T, &'a Storage, ()>;

    fn into_source(self, _: Setup<'_>) -> Result<Self::Source> {
        Ok(Load::new(self.storage(), ()))
    }
}
