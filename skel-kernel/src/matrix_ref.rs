//! A matrix as a kernel sees it.

use std::ops::Index;

use skel_runtime::fault::{self, Cause, Site};
use skel_runtime::ir::Kind;

use crate::Element;
use crate::kernel::{At, Indexable, Method, Typed, Value, never, takes};
use crate::lanes::{
    self, Argument, Builtin, Call, Each, Handle, Lanes, Lookup, Mask, Place, Ref, Shared, Simd,
    Slice, Wide, op,
};

/// A borrowed `Matrix`: what a kernel sees when it captures one, or is given
/// one by `map_array`. Name it to pass the matrix on to a `#[kernel_fn]`.
///
/// ```
/// use skel::prelude::*;
///
/// #[kernel_fn]
/// fn corner(m: MatrixRef<i32>) -> i32 {
///     m[(m.rows() - 1, m.cols() - 1)]
/// }
///
/// let m = Matrix::from_vec((2, 2), vec![1, 2, 3, 4])?;
/// let sums = generate(2, kernel!(|r: usize| m.row(r)[0] + corner(m))).collect()?;
/// assert_eq!(sums.as_slice()?, [5, 7]);
/// assert_eq!(corner(MatrixRef::try_from(&m)?), 4);
/// # Ok::<(), skel::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct MatrixRef<'a, T> {
    items: &'a [T],
    rows: usize,
    cols: usize,
}

impl<'a, T: Element> MatrixRef<'a, T> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn __new(items: &'a [T], (rows, cols): (usize, usize)) -> Self {
        debug_assert_eq!(items.len(), rows * cols);
        Self { items, rows, cols }
    }

    /// The numbers of rows and columns.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let table = Matrix::filled((2, 3), 7);
    /// let read = kernel!(|i: usize, t: MatrixRef<i32>| (i, t.shape()));
    /// assert_eq!(view(&[1]).map_array(&table, read).collect_vec()?, [(1, (2, 3))]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[inline(always)]
    pub fn shape(&self) -> (usize, usize) {
        (self.rows, self.cols)
    }

    /// The number of rows.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let table = Matrix::filled((2, 3), 7);
    /// let read = kernel!(|i: usize, t: MatrixRef<i32>| i * t.rows());
    /// assert_eq!(view(&[1]).map_array(&table, read).collect_vec()?, [2]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let table = Matrix::filled((2, 3), 7);
    /// let read = kernel!(|i: usize, t: MatrixRef<i32>| i * t.cols());
    /// assert_eq!(view(&[1]).map_array(&table, read).collect_vec()?, [3]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[inline(always)]
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// One row. A row out of bounds is a fault in a kernel, and panics elsewhere.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let table = Matrix::filled((2, 3), 7);
    /// let read = kernel!(|i: usize, t: MatrixRef<i32>| t.row(i).iter().sum::<i32>());
    /// assert_eq!(view(&[1]).map_array(&table, read).collect_vec()?, [21]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    #[inline(always)]
    pub fn row(&self, row: usize) -> &'a [T] {
        fault::check_below(Cause::Row, fault::here(), row, self.rows);
        &self.items[row * self.cols..][..self.cols]
    }

    #[doc(hidden)]
    #[track_caller]
    #[inline(always)]
    pub fn __run_row(&self, row: usize) -> &'a [T] {
        self.row(row)
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: (usize, usize), site: Site) -> &'a T {
        let (row, col) = self.__check(index, site);
        // SAFETY: both coordinates were just checked, and there are `rows * cols` items.
        unsafe { self.items.get_unchecked(row * self.cols + col) }
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn __check(&self, index: (usize, usize), site: Site) -> (usize, usize) {
        fault::check_below(Cause::Row, site, index.0, self.rows);
        fault::check_below(Cause::Column, site, index.1, self.cols);
        index
    }

    #[doc(hidden)]
    pub fn __kernel_fn_shape(&self) -> Typed<(usize, usize), Builtin<op::Shape, T>, takes::Ref> {
        never()
    }

    #[doc(hidden)]
    pub fn __kernel_fn_rows(&self) -> Typed<usize, Builtin<op::Rows, T>, takes::Ref> {
        never()
    }

    #[doc(hidden)]
    pub fn __kernel_fn_cols(&self) -> Typed<usize, Builtin<op::Cols, T>, takes::Ref> {
        never()
    }

    #[doc(hidden)]
    pub fn __kernel_fn_row(&self, _: usize) -> Typed<&'a [T], Builtin<op::Row, T>, takes::Ref> {
        never()
    }
}

impl<T: Element> Index<(usize, usize)> for MatrixRef<'_, T> {
    type Output = T;

    #[track_caller]
    #[inline(always)]
    fn index(&self, index: (usize, usize)) -> &T {
        self.get(index, fault::here())
    }
}

#[doc(hidden)]
impl<T: Element> Index<At<(usize, usize)>> for MatrixRef<'_, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, at: At<(usize, usize)>) -> &T {
        self.get(at.0, at.1)
    }
}

/// A matrix in lane code. All lanes share it.
#[derive(Clone, Copy)]
pub struct WideMatrix<T: 'static>(MatrixRef<'static, T>);

#[doc(hidden)]
#[diagnostic::do_not_recommend]
impl<T: Element> Indexable for MatrixRef<'_, T> {
    type View = Self;
    type Indexer = ();
}

#[doc(hidden)]
impl<const NAME: u64, T: Element> Method<NAME, takes::Ref> for MatrixRef<'_, T> {}

impl<T: Element> Value for MatrixRef<'_, T> {
    const KIND: Kind = Kind::Matrix(T::TYPE);
    crate::table_value!(WideMatrix<T>);

    #[inline(always)]
    fn skel_share(&self) -> WideMatrix<T> {
        // SAFETY: lane code keeps the result no longer than scalar code keeps `self`.
        let items = unsafe { &*std::ptr::from_ref(self.items) };
        WideMatrix(MatrixRef::__new(items, (self.rows, self.cols)))
    }
}

impl<T: Element> Handle for MatrixRef<'_, T> {
    type Wide = WideMatrix<T>;
}

lanes::refers_to_table!([T: Element] WideMatrix<T>);

impl<T: Element> Wide for WideMatrix<T> {
    lanes::refers!();
}

impl<T: Element> Place for WideMatrix<T> {
    lanes::opaque!();
}

impl<T: Element> WideMatrix<T> {
    #[inline(always)]
    unsafe fn row(self, row: Lanes<usize>, mask: Mask, site: Site) -> Slice<T, Each<Shared>> {
        // SAFETY: the contract of lane code is passed on, and the row is checked.
        unsafe {
            let (rows, cols) = (
                u64::splat(self.0.rows as u64),
                u64::splat(self.0.cols as u64),
            );
            let row = lanes::below(row.cast(), rows, mask, Cause::Row, site);
            Slice::shared(self.0.items).run(u64::mul_lanes(row, cols), cols)
        }
    }
}

impl<T: Element> lanes::Index<(usize, usize)> for WideMatrix<T> {
    type Same = Ref<T, Shared>;
    type Each = Ref<T, Each<Shared>>;

    #[inline(always)]
    unsafe fn same(self, index: (usize, usize), _: Mask, site: Site) -> Self::Same {
        Ref::shared(self.0.get(index, site))
    }

    #[inline(always)]
    unsafe fn each(self, index: Lanes<(usize, usize)>, mask: Mask, site: Site) -> Self::Each {
        // SAFETY: the contract of lane code is passed on, and both coordinates are checked.
        unsafe {
            let (row, col) = index.unzip();
            if let Some(row) = lanes::common(row.cast()).map(|row| row as usize) {
                fault::check_below(Cause::Row, site, row, self.0.rows);
                let items = self.0.items.get_unchecked(row * self.0.cols..);
                let mut lookup = Lookup::new(col, mask, site);
                lookup.cause = Cause::Column;
                return Slice::shared(items.get_unchecked(..self.0.cols)).look_up(lookup);
            }
            let row = self.row(row, mask, site);
            row.item(lanes::below(
                col.cast(),
                u64::splat(self.0.cols as u64),
                mask,
                Cause::Column,
                site,
            ))
        }
    }
}

impl<T: Element, R: Argument<usize>> Call<(WideMatrix<T>, R), Slice<T, Each<Shared>>>
    for Builtin<op::Row, T>
{
    #[inline(always)]
    unsafe fn call(
        (matrix, row): (WideMatrix<T>, R),
        mask: Mask,
        site: Site,
    ) -> Slice<T, Each<Shared>> {
        // SAFETY: the contract of lane code is passed on.
        unsafe { matrix.row(row.value(), mask, site) }
    }
}

macro_rules! lengths {
    ($($op:ident $method:ident $ty:ty),*) => {$(
        impl<T: Element> Call<(WideMatrix<T>,), Lanes<$ty>> for Builtin<op::$op, T> {
            #[inline(always)]
            unsafe fn call((matrix,): (WideMatrix<T>,), _: Mask, _: Site) -> Lanes<$ty> {
                // SAFETY: the contract of lane code is passed on.
                unsafe { Lanes::splat(&matrix.0.$method()) }
            }
        }
    )*};
}

lengths!(Rows rows usize, Cols cols usize, Shape shape (usize, usize));
