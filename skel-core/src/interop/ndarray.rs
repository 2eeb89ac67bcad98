//! The arrays and views of `ndarray`, of one to three axes.

use ndarray::{Array, ArrayView, ArrayViewMut, Dimension, ShapeError};
use skel_kernel::{Element, Shape, storage};
use skel_runtime::storage::{Axes, Extent, Storage};
use skel_runtime::{Error, ErrorKind, Result};

use crate::chain::{Load, Setup};
use crate::layout::Layout;
use crate::sealed::Sealed;
use crate::skeleton::Selected;
use crate::view::Lent;
use crate::{Container, Skeleton, ViewMut};

/// The skeleton that [`view`] builds.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
#[derive(Clone, Debug)]
pub struct Strided<'a, T, D: Dimension>(ArrayView<'a, T, D>);

impl<T: Copy, D: Dimension + Copy> Copy for Strided<'_, T, D> {}

/// Makes an array or a view of any strides a skeleton, with no copy on the host. A device gets the
/// items anew for each terminal call, where a container would keep them there.
///
/// ```
/// use ndarray::{array, s};
/// use skel::prelude::*;
///
/// let a = array![[1, 2, 3], [4, 5, 6]];
/// assert_eq!(skel::ndarray::view(&a).sum()?, 21);
/// assert_eq!(skel::ndarray::view(a.slice(s![.., ..;-2])).collect_vec()?, [3, 1, 6, 4]);
/// # Ok::<(), skel::Error>(())
/// ```
pub fn view<'a, T: Element, D: Dimension<Pattern: Shape>>(
    array: impl Into<ArrayView<'a, T, D>>,
) -> Strided<'a, T, D> {
    Strided(array.into())
}

/// Makes an array or a view of any strides an output. A terminal call returns once the items are in
/// the array, so it waits for a device. After a fault they are unspecified.
///
/// The memory between the items is never touched, so other views may use it at the same time.
///
/// ```
/// use ndarray::array;
/// use skel::prelude::*;
///
/// let mut a = array![[1, 2], [3, 4]];
/// skel::ndarray::view_mut(a.column_mut(1)).update(kernel!(|x: i32| -x))?;
/// assert_eq!(a, array![[1, -2], [3, -4]]);
/// # Ok::<(), skel::Error>(())
/// ```
pub fn view_mut<'a, T: Element, D: Dimension<Pattern: Shape>>(
    array: impl Into<ArrayViewMut<'a, T, D>>,
) -> ViewMut<'a, T, D::Pattern> {
    let mut array = array.into();
    // SAFETY: the view keeps the array's exclusive borrow, and its items do not overlap.
    unsafe {
        let (storage, layout) = borrow(array.as_mut_ptr(), array.dim(), array.strides());
        ViewMut::borrowed(storage, layout)
    }
}

fn extent(shape: impl Shape) -> Extent {
    Extent::of(shape).expect("ndarray has counted the items")
}

/// Storage from the lowest item of an array to its highest, and where the items lie in that.
///
/// # Safety
/// These are the parts of an array, which outlives the storage and is writable if that is written.
unsafe fn borrow<T: Element>(
    first: *mut T,
    shape: impl Shape,
    strides: &[isize],
) -> (Storage, Layout) {
    let extent = extent(shape);
    let layout = Layout::strided(extent, strides);
    let lowest = first.wrapping_sub(layout.place_at([0; 3]));
    // SAFETY: by the caller's promise, as the storage keeps to the array's own places.
    let storage = unsafe { storage::borrow(lowest, layout.hull(0..extent.items()).len()) };
    (storage.with_strides(layout.spacings()), layout)
}

impl<T, D: Dimension> Sealed for Strided<'_, T, D> {}

impl<'a, T: Element, D: Dimension<Pattern: Shape>> Skeleton for Strided<'a, T, D> {
    type Item = T;
    type Shape = D::Pattern;
    type Source = Selected<Load<T, Lent<'a>, ()>, D::Pattern>;

    fn into_source(self, _: Setup<'_>) -> Result<Self::Source> {
        let Self(array) = self;
        // SAFETY: the storage is only read, and lives no longer than the borrow.
        let (storage, layout) =
            unsafe { borrow(array.as_ptr().cast_mut(), array.dim(), array.strides()) };
        Ok(Selected::new(Load::new(Lent::new(storage), ()), layout))
    }
}

/// Takes over the array's memory if its items lie row by row, and else copies them into that order.
impl<T: Element, S: Shape, D: Dimension<Pattern = S>> From<Array<T, D>> for Container<T, S> {
    fn from(array: Array<T, D>) -> Self {
        let extent = extent(array.dim());
        let array = match array.is_standard_layout() {
            true => array,
            false => array.as_standard_layout().into_owned(),
        };
        // An array that was sliced in place still owns what was cut off.
        let (mut items, start) = array.into_raw_vec_and_offset();
        items.drain(..start.unwrap_or(0));
        items.truncate(extent.items());
        Self::new(storage::from_vec(items, extent))
    }
}

/// Makes an array of `items`. ndarray refuses an empty shape whose other axes are too long.
fn array<A, I, D: Dimension<Pattern: Shape>>(
    shape: D::Pattern,
    items: I,
    make: impl FnOnce(D, I) -> Result<A, ShapeError>,
) -> Result<A> {
    let mut lens = D::zeros(<D::Pattern>::RANK);
    (lens.slice_mut()).copy_from_slice(&shape.axes()[..<D::Pattern>::RANK]);
    make(lens, items).map_err(|_| {
        let message = format!("the shape {shape:?} is too large for an ndarray");
        Error::new(ErrorKind::Shape, message)
    })
}

/// Takes over the container's memory on the host. It fails where `into_vec` does.
impl<T: Element, S: Shape, D: Dimension<Pattern = S>> TryFrom<Container<T, S>> for Array<T, D> {
    type Error = Error;

    #[track_caller]
    fn try_from(container: Container<T, S>) -> Result<Self> {
        array::<_, _, D>(
            container.shape(),
            container.into_vec()?,
            Self::from_shape_vec,
        )
    }
}

/// Borrows the container's memory on the host. It fails where `as_slice` does.
impl<'a, T: Element, S: Shape, D: Dimension<Pattern = S>> TryFrom<&'a Container<T, S>>
    for ArrayView<'a, T, D>
{
    type Error = Error;

    #[track_caller]
    fn try_from(container: &'a Container<T, S>) -> Result<Self> {
        array::<_, _, D>(container.shape(), container.as_slice()?, Self::from_shape)
    }
}

/// Borrows the container's memory on the host, for writing. It fails where `as_mut_slice` does.
impl<'a, T: Element, S: Shape, D: Dimension<Pattern = S>> TryFrom<&'a mut Container<T, S>>
    for ArrayViewMut<'a, T, D>
{
    type Error = Error;

    #[track_caller]
    fn try_from(container: &'a mut Container<T, S>) -> Result<Self> {
        array::<_, _, D>(
            container.shape(),
            container.as_mut_slice()?,
            Self::from_shape,
        )
    }
}
