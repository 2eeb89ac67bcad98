//! A container that a `#[kernel_fn]` reaches by reference: as a parameter, or in a captured struct.
//! Lanes and devices see its table, as they do a captured one's.

use std::ops::Index;

use skel_kernel::kernel::methods::slice::is_empty;
use skel_kernel::kernel::{At, Indexable, Method, Typed, Value, never, takes};
use skel_kernel::lanes::{Builtin, op};
use skel_kernel::{Element, Shape, table_value};
use skel_runtime::fault::Site;
use skel_runtime::ir::Kind;

use super::{Container, Matrix, Tensor, Vector};

#[doc(hidden)]
impl<T: Element, S: Shape> Value for Container<T, S> {
    const KIND: Kind = <S::Table<T>>::KIND;
    table_value!(<S::Table<T> as Value>::Shared);

    #[inline(always)]
    fn skel_share(&self) -> Self::Shared {
        // SAFETY: lane code keeps the result no longer than scalar code keeps `self`.
        unsafe { self.table() }.skel_share()
    }
}

#[doc(hidden)]
#[diagnostic::do_not_recommend]
impl<T: Element, S: Shape> Indexable for Container<T, S>
where
    S::Table<T>: Indexable,
{
    type View = <S::Table<T> as Indexable>::View;
    type Indexer = ();
}

#[doc(hidden)]
impl<const NAME: u64, T, S> Method<NAME, takes::Ref> for Container<T, S> {}

impl<T: Element, S: Shape> Container<T, S> {
    /// Sends an index to the `Index` below, which faults where the public one panics.
    #[doc(hidden)]
    #[inline(always)]
    pub fn __check(&self, index: S, site: Site) -> At<S> {
        At(index, site)
    }
}

impl<T: Element> Vector<T> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn skel_len(&self) -> usize {
        self.len()
    }
}

impl<T: Element> Matrix<T> {
    /// In a kernel, a row is a slice and not a view.
    #[doc(hidden)]
    #[track_caller]
    #[inline(always)]
    pub fn __run_row(&self, row: usize) -> &[T] {
        // SAFETY: the row borrows `self`.
        unsafe { self.table() }.row(row)
    }
}

#[doc(hidden)]
impl<T: Element, I> Index<At<I>> for Vector<T>
where
    [T]: Index<At<I>>,
{
    type Output = <[T] as Index<At<I>>>::Output;

    #[inline(always)]
    fn index(&self, at: At<I>) -> &Self::Output {
        // SAFETY: the result borrows `self`.
        unsafe { &self.table()[at] }
    }
}

macro_rules! indices {
    ($($index:ty),*) => {$(
        #[doc(hidden)]
        impl<T: Element> Index<At<$index>> for Container<T, $index> {
            type Output = T;

            #[inline(always)]
            fn index(&self, at: At<$index>) -> &T {
                // SAFETY: the item lies in the container, and not in its table.
                unsafe { &*std::ptr::from_ref(&self.table()[at]) }
            }
        }
    )*};
}

indices!((usize, usize), (usize, usize, usize));

macro_rules! twins {
    ($($container:ident { $($twin:ident($($parameter:ty),*) -> $result:ty = $marker:ty;)* })*) => {$(
        #[doc(hidden)]
        impl<T: Element> $container<T> {$(
            pub fn $twin(&self, $(_: $parameter),*) -> Typed<$result, $marker, takes::Ref> {
                never()
            }
        )*}
    )*};
}

twins! {
    Vector {
        __kernel_fn_len() -> usize = Builtin<op::Len, T>;
        __kernel_fn_skel_len() -> usize = Builtin<op::Len, T>;
        __kernel_fn_shape() -> usize = Builtin<op::Len, T>;
        __kernel_fn_is_empty() -> bool = is_empty<T>;
    }
    Matrix {
        __kernel_fn_shape() -> (usize, usize) = Builtin<op::Shape, T>;
        __kernel_fn_rows() -> usize = Builtin<op::Rows, T>;
        __kernel_fn_cols() -> usize = Builtin<op::Cols, T>;
        __kernel_fn_row(usize) -> &'static [T] = Builtin<op::Row, T>;
    }
    Tensor {
        __kernel_fn_shape() -> (usize, usize, usize) = Builtin<op::Shape, T>;
    }
}
