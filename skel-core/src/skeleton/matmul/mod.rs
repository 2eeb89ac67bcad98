//! Matrix products.
//!
//! Each item is one chain of steps from `k = 0` up. A chain may pause, with its total in the output,
//! but is never split. So the bits do not depend on how the work is cut.

mod block;
mod panels;
mod passes;
mod scalar;
mod vector;

use std::fmt;
use std::marker::PhantomData;

use passes::Multiplication;
use skel_kernel::{Element, Kernel, Multipliable, Shape, storage};
use skel_runtime::storage::{Axes, Extent, Storage};
use skel_runtime::{Error, ErrorKind, Result};

use super::Skeleton;
use super::line_input::LineInput;
use crate::chain::{Load, Producer, Setup, Source};
use crate::sealed::Sealed;

/// The methods of every [`Skeleton`] that multiply matrices.
///
/// Either factor may be a vector: on the left it is a row, and on the right a column. The product is
/// then a vector too. Containers and most of their views are read where they lie, and any other
/// chain is stored first.
pub trait Matmul: Skeleton {
    /// The matrix product. Item `(row, col)` adds `self[(row, k)] * other[(k, col)]` to zero, from
    /// `k = 0` up. Floats round once in each step, as `mul_add` does, and integers wrap.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let a = Matrix::from_vec((2, 3), vec![1, 2, 3, 4, 5, 6])?;
    /// assert_eq!(a.matmul(a.transpose()).collect_vec()?, [14, 32, 32, 77]);
    /// assert_eq!(a.matmul(&Vector::from([1, 0, -1])).collect_vec()?, [-2, -2]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn matmul<B, Parts>(self, other: B) -> MatrixProduct<Self, B, Self::Item, MultiplyAdd<Parts>>
    where
        Self: Skeleton<Item: Multipliable<Parts>, Shape: Times<B::Shape>>,
        B: Skeleton<Item = Self::Item>,
    {
        MatrixProduct {
            left: self,
            right: other,
            initial: <Self::Item as skel_kernel::Summable<Parts>>::skel_zero(),
            step: MultiplyAdd(PhantomData),
        }
    }

    /// A product with any step. Item `(row, col)` starts as `initial`, and becomes
    /// `kernel(total, self[(row, k)], other[(k, col)])` for each `k` from 0 up. The kernel need
    /// not be associative, and the three may have different types.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let roads = Matrix::from_vec((3, 3), vec![0_u32, 1, 9, 9, 0, 2, 4, 9, 0])?;
    /// let shorter = kernel!(|best: u32, x: u32, y: u32| best.min(x + y));
    /// let two_steps = roads.matmul_with(&roads, u32::MAX, shorter).collect()?;
    /// assert_eq!(two_steps[(0, 2)], 3);
    /// # Ok::<(), skel::Error>(())
    /// ```
    fn matmul_with<B, T, K>(self, other: B, initial: T, kernel: K) -> MatrixProduct<Self, B, T, K>
    where
        Self: Skeleton<Shape: Times<B::Shape>>,
        B: Skeleton,
        T: Element,
        K: Kernel<(T, Self::Item, B::Item), Output = T>,
    {
        MatrixProduct {
            left: self,
            right: other,
            initial,
            step: kernel,
        }
    }
}

impl<S: Skeleton> Matmul for S {}

/// The shape of a product's left factor, if the right one has the shape `Right`.
#[diagnostic::on_unimplemented(
    message = "a matrix product takes two matrices, or a matrix and a vector",
    note = "for the dot product of two vectors, use `zip`, `map` and `sum`"
)]
pub trait Times<Right: Shape>: Shape {
    /// The shape of the product.
    type Product: Shape;
}

impl Times<(usize, usize)> for (usize, usize) {
    type Product = Self;
}

impl Times<usize> for (usize, usize) {
    type Product = usize;
}

impl Times<(usize, usize)> for usize {
    type Product = usize;
}

/// What takes a total and an item of each factor to the next total.
pub trait Step<T: Element, A, B>: Sync {
    fn kernel(&self) -> impl Kernel<(T, A, B), Output = T>;
}

impl<T: Element, A, B, K: Kernel<(T, A, B), Output = T>> Step<T, A, B> for K {
    #[inline(always)]
    fn kernel(&self) -> impl Kernel<(T, A, B), Output = T> {
        self
    }
}

/// The step of [`Matmul::matmul`].
pub struct MultiplyAdd<Parts>(PhantomData<fn() -> Parts>);

impl<Parts> Clone for MultiplyAdd<Parts> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Parts> Copy for MultiplyAdd<Parts> {}

impl<Parts> fmt::Debug for MultiplyAdd<Parts> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("MultiplyAdd")
    }
}

impl<T: Multipliable<Parts>, Parts> Step<T, T, T> for MultiplyAdd<Parts> {
    #[inline(always)]
    fn kernel(&self) -> impl Kernel<(T, T, T), Output = T> {
        T::skel_multiply_add()
    }
}

/// The skeleton that [`Matmul::matmul`] and [`Matmul::matmul_with`] build.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Copy, Debug)]
pub struct MatrixProduct<A, B, T, K> {
    left: A,
    right: B,
    initial: T,
    step: K,
}

impl<A, B, T, K> Sealed for MatrixProduct<A, B, T, K> {}

impl<A, B, T, K> Skeleton for MatrixProduct<A, B, T, K>
where
    A: Skeleton<Shape: Times<B::Shape>>,
    B: Skeleton,
    T: Element,
    K: Step<T, A::Item, B::Item>,
{
    type Item = T;
    type Shape = <A::Shape as Times<B::Shape>>::Product;
    type Source = Load<T, Storage, Multiplication<A::Source, B::Source, T, K>>;

    fn into_source(self, setup: Setup<'_>) -> Result<Self::Source> {
        let (left, right) = (
            self.left.into_source(setup)?,
            self.right.into_source(setup)?,
        );
        let (a, b): (A::Shape, B::Shape) = (left.extent().shape(), right.extent().shape());
        // A vector is a column, whose items lie along the first axis.
        let (left, right) = (
            LineInput::new(left, A::Shape::RANK - 1),
            LineInput::new(right, 0),
        );
        if left.line_len() != right.line_len() {
            let (columns, rows) = (left.line_len(), right.line_len());
            let message = format!(
                "shape mismatch: the factors of a matrix product have the shapes {a:?} and {b:?}, \
                 but the left one's {columns} columns must match the right one's {rows} rows"
            );
            return Err(Error::new(ErrorKind::Shape, message));
        }
        let mut extent = Extent::of((left.lines(), right.lines()))?;
        if Self::Shape::RANK == 1 {
            extent = Extent::column(extent.items());
        }
        let producer = Multiplication {
            left,
            right,
            initial: self.initial,
            continues: false,
            step: self.step,
        };
        Ok(Load::new(storage::vacant::<T>(extent), producer))
    }
}

/// The passes of a product of two matrices whose shapes match. If it `continues`, its chains go on
/// from the totals in its output.
pub(crate) fn multiplication<A, B, T, K>(
    (left, right): (A, B),
    initial: T,
    continues: bool,
    step: K,
) -> impl Producer
where
    A: Source<Item: Element>,
    B: Source<Item: Element>,
    T: Element,
    K: Step<T, A::Item, B::Item>,
{
    Multiplication {
        left: LineInput::new(left, 1),
        right: LineInput::new(right, 0),
        initial,
        continues,
        step,
    }
}
