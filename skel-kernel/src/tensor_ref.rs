//! A tensor as a kernel sees it.

use std::ops::Index;

use skel_runtime::fault::{self, Cause, Site};
use skel_runtime::ir::Kind;

use crate::Element;
use crate::kernel::{At, Indexable, Method, Typed, Value, never, takes};
use crate::lanes::{
    self, Builtin, Call, Each, Handle, Lanes, Mask, Place, Ref, Shared, Simd, Slice, Wide, op,
};

type Triple = (usize, usize, usize);

/// A borrowed `Tensor`: what a kernel sees when it captures one, or is given
/// one by `map_array`. Name it to pass the tensor on to a `#[kernel_fn]`.
///
/// ```
/// use skel::prelude::*;
///
/// #[kernel_fn]
/// fn last_of_layer(t: TensorRef<i32>, layer: usize) -> i32 {
///     let (_, rows, cols) = t.shape();
///     t[(layer, rows - 1, cols - 1)]
/// }
///
/// let t = Tensor::from_vec((2, 1, 2), vec![1, 2, 3, 4])?;
/// let lasts = generate(2, kernel!(|layer: usize| last_of_layer(t, layer))).collect()?;
/// assert_eq!(lasts.as_slice()?, [2, 4]);
/// # Ok::<(), skel::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct TensorRef<'a, T> {
    items: &'a [T],
    shape: Triple,
}

impl<'a, T: Element> TensorRef<'a, T> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn __new(items: &'a [T], shape: Triple) -> Self {
        Self { items, shape }
    }

    /// The numbers of layers, rows and columns.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let table = Tensor::filled((2, 3, 4), 7);
    /// let read = kernel!(|i: usize, t: TensorRef<i32>| (i, t.shape()));
    /// assert_eq!(view(&[1]).map_array(&table, read).collect_vec()?, [(1, (2, 3, 4))]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[inline(always)]
    pub fn shape(&self) -> Triple {
        self.shape
    }

    #[inline(always)]
    fn get(&self, index: Triple, site: Site) -> &'a T {
        let ((layer, row, col), (_, rows, cols)) = (self.__check(index, site), self.shape);
        // SAFETY: each coordinate was just checked, and the items fill the shape.
        unsafe { self.items.get_unchecked((layer * rows + row) * cols + col) }
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn __check(&self, index: Triple, site: Site) -> Triple {
        fault::check_below(Cause::Layer, site, index.0, self.shape.0);
        fault::check_below(Cause::Row, site, index.1, self.shape.1);
        fault::check_below(Cause::Column, site, index.2, self.shape.2);
        index
    }

    #[doc(hidden)]
    pub fn __kernel_fn_shape(&self) -> Typed<Triple, Builtin<op::Shape, T>, takes::Ref> {
        never()
    }
}

impl<T: Element> Index<Triple> for TensorRef<'_, T> {
    type Output = T;

    #[track_caller]
    #[inline(always)]
    fn index(&self, index: Triple) -> &T {
        self.get(index, fault::here())
    }
}

#[doc(hidden)]
impl<T: Element> Index<At<Triple>> for TensorRef<'_, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, at: At<Triple>) -> &T {
        self.get(at.0, at.1)
    }
}

/// A tensor in lane code. All lanes share it.
#[derive(Clone, Copy)]
pub struct WideTensor<T: 'static>(TensorRef<'static, T>);

#[doc(hidden)]
#[diagnostic::do_not_recommend]
impl<T: Element> Indexable for TensorRef<'_, T> {
    type View = Self;
    type Indexer = ();
}

#[doc(hidden)]
impl<const NAME: u64, T: Element> Method<NAME, takes::Ref> for TensorRef<'_, T> {}

impl<T: Element> Value for TensorRef<'_, T> {
    const KIND: Kind = Kind::Tensor(T::TYPE);
    crate::table_value!(WideTensor<T>);

    #[inline(always)]
    fn skel_share(&self) -> WideTensor<T> {
        // SAFETY: lane code keeps the result no longer than scalar code keeps `self`.
        let items = unsafe { &*std::ptr::from_ref(self.items) };
        WideTensor(TensorRef::__new(items, self.shape))
    }
}

impl<T: Element> Handle for TensorRef<'_, T> {
    type Wide = WideTensor<T>;
}

lanes::refers_to_table!([T: Element] WideTensor<T>);

impl<T: Element> Wide for WideTensor<T> {
    lanes::refers!();
}

impl<T: Element> Place for WideTensor<T> {
    lanes::opaque!();
}

impl<T: Element> lanes::Index<Triple> for WideTensor<T> {
    type Same = Ref<T, Shared>;
    type Each = Ref<T, Each<Shared>>;

    #[inline(always)]
    unsafe fn same(self, index: Triple, _: Mask, site: Site) -> Self::Same {
        Ref::shared(self.0.get(index, site))
    }

    #[inline(always)]
    unsafe fn each(self, index: Lanes<Triple>, mask: Mask, site: Site) -> Self::Each {
        // SAFETY: the contract of lane code is passed on, and each coordinate is checked.
        unsafe {
            let [layer, row, col] = index.unzip3();
            let [layers, rows, cols] = Lanes::splat(&self.0.shape).unzip3();
            let layer = lanes::below(layer.cast(), layers.cast(), mask, Cause::Layer, site);
            let row = lanes::below(row.cast(), rows.cast(), mask, Cause::Row, site);
            let col = lanes::below(col.cast(), cols.cast(), mask, Cause::Column, site);
            let row = u64::add_lanes(u64::mul_lanes(layer, rows.cast()), row);
            Slice::shared(self.0.items).item(u64::add_lanes(u64::mul_lanes(row, cols.cast()), col))
        }
    }
}

impl<T: Element> Call<(WideTensor<T>,), Lanes<Triple>> for Builtin<op::Shape, T> {
    #[inline(always)]
    unsafe fn call((tensor,): (WideTensor<T>,), _: Mask, _: Site) -> Lanes<Triple> {
        // SAFETY: the contract of lane code is passed on.
        unsafe { Lanes::splat(&tensor.0.shape) }
    }
}
