//! Parts of containers and slices, as outputs.

use std::fmt;
use std::marker::PhantomData;

use skel_kernel::{Element, Shape, storage};
use skel_runtime::storage::{Extent, Storage};
use skel_runtime::{Error, ErrorKind, Result};

use crate::chain::{Load, Setup, Sink};
use crate::layout::{Layout, Region, Selection};
use crate::output::{Output, Placed};
use crate::sealed::Sealed;
use crate::skeleton::Selected;
use crate::{Container, Matrix, Skeleton, Tensor};

/// Part of a container or of a slice, for `collect_into` and `update` to write.
/// A reference to it is a skeleton.
///
/// Its methods choose parts as those of [`Skeleton`] do. The terminal call reports a part
/// that is out of range. A fault spoils the whole container, not only the part.
///
/// ```
/// use skel::prelude::*;
///
/// let mut m = Matrix::filled((2, 3), 1);
/// Vector::from(vec![7, 8]).collect_into(&mut m.col_mut(0))?;
/// m.view_mut().row(1).step_by(2).update(kernel!(|x: i32| -x))?;
/// assert_eq!(m.as_slice()?, [7, 1, 1, -8, 1, -1]);
/// # Ok::<(), skel::Error>(())
/// ```
#[must_use = "a view does nothing until a terminal call writes it"]
pub struct ViewMut<'a, T, S> {
    base: Base<'a>,
    layout: Result<Layout>,
    contents: PhantomData<(&'a mut [T], S)>,
}

enum Base<'a> {
    Container(&'a Storage),
    Slice(Storage),
}

/// Makes a slice an output. A terminal call returns once the items are in the slice, so it
/// waits for a device. After a fault they are unspecified.
///
/// ```
/// use skel::prelude::*;
///
/// let mut squares = [0; 4];
/// generate(3, kernel!(|i: usize| i * i)).collect_into(&mut skel::view_mut(&mut squares[1..]))?;
/// assert_eq!(squares, [0, 0, 1, 4]);
/// # Ok::<(), skel::Error>(())
/// ```
pub fn view_mut<T: Element>(items: &mut [T]) -> ViewMut<'_, T, usize> {
    // SAFETY: the view holds the exclusive borrow for as long as the storage lives.
    unsafe {
        let storage = storage::borrow(items.as_mut_ptr(), items.len());
        ViewMut::borrowed(storage, Layout::whole(Extent::column(items.len())))
    }
}

impl<T: Element, S: Shape> Container<T, S> {
    /// All items, as a view of which to choose a part for writing.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut v = Vector::filled(4, 0);
    /// view(&[1, 2]).collect_into(&mut v.view_mut().step_by(2))?;
    /// assert_eq!(v.as_slice()?, [1, 0, 2, 0]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn view_mut(&mut self) -> ViewMut<'_, T, S> {
        ViewMut {
            base: Base::Container(self.storage()),
            layout: Ok(Layout::whole(self.storage().extent())),
            contents: PhantomData,
        }
    }

    /// A range along each axis, for writing.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut v = Vector::filled(4, 0);
    /// view(&[1, 2]).collect_into(&mut v.slice_mut(1..3))?;
    /// assert_eq!(v.as_slice()?, [0, 1, 2, 0]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn slice_mut(&mut self, region: impl Region<S>) -> ViewMut<'_, T, S> {
        self.view_mut().slice(region)
    }
}

impl<T: Element> Matrix<T> {
    /// One row, for writing.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut m = Matrix::filled((2, 2), 0);
    /// view(&[1, 2]).collect_into(&mut m.row_mut(1))?;
    /// assert_eq!(m.as_slice()?, [0, 0, 1, 2]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn row_mut(&mut self, row: usize) -> ViewMut<'_, T, usize> {
        self.view_mut().row(row)
    }

    /// One column, for writing.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut m = Matrix::filled((2, 2), 0);
    /// view(&[1, 2]).collect_into(&mut m.col_mut(1))?;
    /// assert_eq!(m.as_slice()?, [0, 1, 0, 2]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn col_mut(&mut self, col: usize) -> ViewMut<'_, T, usize> {
        self.view_mut().col(col)
    }
}

impl<T: Element> Tensor<T> {
    /// One layer, for writing.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut t = Tensor::filled((2, 1, 2), 0);
    /// view(&[1, 2]).reshape((1, 2)).collect_into(&mut t.layer_mut(1))?;
    /// assert_eq!(t.as_slice()?, [0, 0, 1, 2]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn layer_mut(&mut self, layer: usize) -> ViewMut<'_, T, (usize, usize)> {
        self.view_mut().layer(layer)
    }
}

impl<'a, T: Element, S: Shape> ViewMut<'a, T, S> {
    /// # Safety
    /// The storage borrows `T`s exclusively for `'a`, and the layout gives each item its own of them.
    pub(crate) unsafe fn borrowed(storage: Storage, layout: Layout) -> Self {
        Self {
            base: Base::Slice(storage),
            layout: Ok(layout),
            contents: PhantomData,
        }
    }

    /// The caller alone uses these places of a storage of `T`s, and the layout gives each item its own.
    pub(crate) fn of_storage(storage: &'a Storage, layout: Layout) -> Self {
        Self {
            base: Base::Container(storage),
            layout: Ok(layout),
            contents: PhantomData,
        }
    }

    fn then<D>(self, change: impl FnOnce(Layout) -> Result<Layout>) -> ViewMut<'a, T, D> {
        ViewMut {
            base: self.base,
            layout: self.layout.and_then(change),
            contents: PhantomData,
        }
    }

    fn select<D>(self, selection: Selection) -> ViewMut<'a, T, D> {
        self.then(|layout| selection.of::<S>(layout))
    }

    /// A range along each axis.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut v = Vector::filled(4, 0);
    /// view(&[1, 2]).collect_into(&mut v.view_mut().slice(2..))?;
    /// assert_eq!(v.as_slice()?, [0, 0, 1, 2]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn slice(self, region: impl Region<S>) -> Self {
        self.select(Selection::slice(region))
    }

    /// Every so many places along each axis, from the first on.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut v = Vector::filled(4, 0);
    /// view(&[1, 2]).collect_into(&mut v.slice_mut(1..).step_by(2))?;
    /// assert_eq!(v.as_slice()?, [0, 1, 0, 2]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn step_by(self, steps: S) -> Self {
        self.select(Selection::StepBy(steps.axes()))
    }

    /// The axes in this order.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut m = Matrix::filled((2, 2), 0);
    /// view(&[1, 2, 3, 4]).reshape((2, 2)).collect_into(&mut m.view_mut().permute((1, 0)))?;
    /// assert_eq!(m.as_slice()?, [1, 3, 2, 4]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn permute(self, axes: S) -> Self {
        self.select(Selection::Permute(axes.axes()))
    }

    /// The items in reverse along one axis.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut m = Matrix::filled((2, 2), 0);
    /// view(&[1, 2, 3, 4]).reshape((2, 2)).collect_into(&mut m.view_mut().flip(0))?;
    /// assert_eq!(m.as_slice()?, [3, 4, 1, 2]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn flip(self, axis: usize) -> Self {
        self.select(Selection::Flip(axis))
    }

    /// The same items in another shape. They must lie side by side, in order.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut m = Matrix::filled((2, 2), 0);
    /// view(&[1, 2, 3, 4]).collect_into(&mut m.view_mut().reshape(4))?;
    /// assert_eq!(m.as_slice()?, [1, 2, 3, 4]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn reshape<D: Shape>(self, shape: D) -> ViewMut<'a, T, D> {
        self.then(|layout| {
            let extent = Extent::holding(shape, layout.extent().items())?;
            layout.reshaped(extent).ok_or_else(|| {
                let message = format!(
                    "cannot give a view for writing the shape {shape:?}: its items do not lie side by side"
                );
                Error::new(ErrorKind::Shape, message)
            })
        })
    }
}

impl<T: Element> ViewMut<'_, T, usize> {
    /// The items in reverse.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut v = Vector::filled(4, 0);
    /// view(&[1, 2, 3, 4]).collect_into(&mut v.view_mut().rev())?;
    /// assert_eq!(v.as_slice()?, [4, 3, 2, 1]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn rev(self) -> Self {
        self.flip(0)
    }
}

impl<'a, T: Element> ViewMut<'a, T, (usize, usize)> {
    /// One row.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut m = Matrix::filled((2, 2), 0);
    /// view(&[1, 2]).collect_into(&mut m.view_mut().row(0))?;
    /// assert_eq!(m.as_slice()?, [1, 2, 0, 0]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn row(self, row: usize) -> ViewMut<'a, T, usize> {
        self.select(Selection::at(0, row))
    }

    /// One column.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut m = Matrix::filled((2, 2), 0);
    /// view(&[1, 2]).collect_into(&mut m.view_mut().col(0))?;
    /// assert_eq!(m.as_slice()?, [1, 0, 2, 0]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn col(self, col: usize) -> ViewMut<'a, T, usize> {
        self.select(Selection::at(1, col))
    }

    /// The columns as rows.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut m = Matrix::filled((2, 2), 0);
    /// view(&[1, 2, 3, 4]).reshape((2, 2)).collect_into(&mut m.view_mut().transpose())?;
    /// assert_eq!(m.as_slice()?, [1, 3, 2, 4]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn transpose(self) -> Self {
        self.select(Selection::TRANSPOSE)
    }
}

impl<'a, T: Element> ViewMut<'a, T, (usize, usize, usize)> {
    /// One layer.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut t = Tensor::filled((2, 1, 2), 0);
    /// view(&[1, 2]).reshape((1, 2)).collect_into(&mut t.view_mut().layer(0))?;
    /// assert_eq!(t.as_slice()?, [1, 2, 0, 0]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn layer(self, layer: usize) -> ViewMut<'a, T, (usize, usize)> {
        self.select(Selection::at(0, layer))
    }
}

impl<T, S> ViewMut<'_, T, S> {
    fn storage(&self) -> &Storage {
        match &self.base {
            Base::Container(storage) => storage,
            Base::Slice(storage) => storage,
        }
    }
}

impl<T, S: Shape> fmt::Debug for ViewMut<'_, T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shape = self
            .layout
            .as_ref()
            .map(|layout| layout.extent().shape::<S>());
        f.debug_struct("ViewMut")
            .field("shape", &shape)
            .finish_non_exhaustive()
    }
}

impl<T, S> Sealed for ViewMut<'_, T, S> {}

impl<'v, T: Element, S: Shape> Skeleton for &'v ViewMut<'_, T, S> {
    type Item = T;
    type Shape = S;
    type Source = Selected<Load<T, &'v Storage, ()>, S>;

    fn into_source(self, _: Setup<'_>) -> Result<Self::Source> {
        Ok(Selected::new(
            Load::new(self.storage(), ()),
            self.layout.clone()?,
        ))
    }
}

impl<T: Element, S: Shape> Output for ViewMut<'_, T, S> {
    type Item = T;
    type Shape = S;

    fn items(&self) -> impl Skeleton<Item = T, Shape = S> {
        self
    }

    fn sink(&self) -> Result<impl Sink<T>> {
        self.placed()
    }

    fn placed(&self) -> Result<Placed<'_, S>> {
        let is_slice = matches!(self.base, Base::Slice(_));
        Ok(Placed::new(self.storage(), self.layout.clone()?, is_slice))
    }
}
