//! Vectors, matrices and tensors that copy themselves lazily.

mod capture;
mod held;
mod parameter;
mod traits;

use std::marker::PhantomData;

pub use held::Held;
use skel_kernel::{Element, Shape, storage};
use skel_runtime::Result;
use skel_runtime::fault::{self, Cause};
use skel_runtime::storage::{Extent, Storage, host_is_full, prefer_huge_pages};

use crate::sealed::Sealed;

/// Items in one dimension.
pub type Vector<T> = Container<T, usize>;

/// Items in rows and columns, stored row by row.
pub type Matrix<T> = Container<T, (usize, usize)>;

/// Items in layers, rows and columns, stored layer by layer and in each row by row.
pub type Tensor<T> = Container<T, (usize, usize, usize)>;

/// A [`Vector`], a [`Matrix`] or a [`Tensor`].
///
/// A container knows whether its items are current on the host and on each
/// device, and copies them only when stale ones are about to be read. Writing
/// needs `&mut`, so nobody can see stale data and there is nothing to flush.
///
/// Reading on the host may wait for a device, and reports a fault in the call that wrote the
/// container. Every read then gives that error until the container is overwritten, as by
/// `collect_into`.
///
/// ```
/// use skel::prelude::*;
///
/// let mut x = Vector::from(vec![1, 2, 3]);
/// x.update(kernel!(|x: i32| 10 * x))?;
/// x.as_mut_slice()?[0] = 0;
/// assert_eq!(x.into_vec()?, [0, 20, 30]);
/// # Ok::<(), skel::Error>(())
/// ```
pub struct Container<T, S> {
    storage: Storage,
    contents: PhantomData<(T, S)>,
}

impl<T, S> Sealed for Container<T, S> {}

impl<T: Element, S: Shape> Container<T, S> {
    /// `storage` holds `T`s.
    pub(crate) fn new(storage: Storage) -> Self {
        Self {
            storage,
            contents: PhantomData,
        }
    }

    pub(crate) fn storage(&self) -> &Storage {
        &self.storage
    }

    /// A container with `value` in every place.
    ///
    /// # Panics
    /// If the shape has too many items to count. Out of memory, it fails as `vec!` does.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// assert_eq!(Matrix::filled((2, 3), 7)[(1, 2)], 7);
    /// ```
    #[track_caller]
    pub fn filled(shape: S, value: T) -> Self {
        let extent = expect(Extent::of(shape));
        // Zeros are not written yet, so the advice comes in time for those.
        let mut items = vec![value; extent.items()];
        prefer_huge_pages(items.as_mut_ptr(), items.len());
        Self::new(storage::from_vec(items, extent))
    }

    /// Takes over `items`, row by row, without copying them.
    ///
    /// # Errors
    /// If their number is not that of the shape.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let m = Matrix::from_vec((2, 3), vec![1, 2, 3, 4, 5, 6])?;
    /// assert_eq!(m[(1, 0)], 4);
    /// assert!(Matrix::from_vec((2, 3), vec![1]).is_err());
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn from_vec(shape: S, items: Vec<T>) -> Result<Self> {
        let extent = Extent::holding(shape, items.len())?;
        Ok(Self::new(storage::from_vec(items, extent)))
    }

    /// The length along each axis.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// assert_eq!(Tensor::filled((2, 3, 4), 0).shape(), (2, 3, 4));
    /// ```
    pub fn shape(&self) -> S {
        self.storage.extent().shape()
    }

    /// The number of items.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// assert_eq!(Matrix::filled((2, 3), 0).len(), 6);
    /// ```
    pub fn len(&self) -> usize {
        self.storage.extent().items()
    }

    /// Whether there are no items.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// assert!(Matrix::filled((2, 0), 0).is_empty());
    /// ```
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The items on the host, row by row. Copies on devices stay current.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let m = Matrix::from_vec((2, 3), vec![1, 2, 3, 4, 5, 6])?;
    /// assert_eq!(m.as_slice()?[3..], [4, 5, 6]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    pub fn as_slice(&self) -> Result<&[T]> {
        self.storage.trail().read();
        self.on_host()
    }

    #[inline]
    #[track_caller]
    fn on_host(&self) -> Result<&[T]> {
        self.storage.read_on_host(self.storage.all())?;
        // SAFETY: the items are current on the host, and stay so while `self` is borrowed.
        Ok(unsafe { std::slice::from_raw_parts(self.storage.host(), self.len()) })
    }

    /// The items on the host, for writing. Copies on devices become stale.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut v = Vector::from([1, 2, 3]);
    /// v.as_mut_slice()?.rotate_left(1);
    /// assert_eq!(v[0], 2);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    pub fn as_mut_slice(&mut self) -> Result<&mut [T]> {
        self.storage.change_on_host()?;
        // SAFETY: the items are current on the host, and `self` is borrowed exclusively.
        Ok(unsafe { std::slice::from_raw_parts_mut(self.storage.host(), self.len()) })
    }

    /// A copy of the items, row by row.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// assert_eq!(Matrix::filled((2, 2), 7).to_vec()?, [7; 4]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let (items, mut copy) = (self.as_slice()?, Vec::new());
        copy.try_reserve_exact(items.len())
            .map_err(|_| host_is_full(size_of_val(items)))?;
        copy.extend_from_slice(items);
        Ok(copy)
    }

    /// The items, row by row, without another copy on the host.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// assert_eq!(Vector::from(vec![1, 2]).into_vec()?, [1, 2]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    #[track_caller]
    pub fn into_vec(self) -> Result<Vec<T>> {
        // SAFETY: a container's storage owns its items, which are `T`s.
        unsafe { self.storage.into_vec() }
    }

    /// What a kernel sees of the container. The executor has made it current, unless a
    /// capture's `Deref` has led to another container since then.
    ///
    /// # Safety
    /// The result does not outlive `self`.
    #[inline(always)]
    pub(crate) unsafe fn table(&self) -> S::Table<T> {
        let Ok(items) = self.on_host() else {
            fault::raise(
                Cause::Message("a captured container cannot be read"),
                fault::here(),
                0,
                0,
            )
        };
        // SAFETY: by the caller's promise.
        self.shape().table(unsafe { &*std::ptr::from_ref(items) })
    }
}

impl<T: Element> Matrix<T> {
    /// The number of rows.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// assert_eq!(Matrix::filled((2, 3), 0).rows(), 2);
    /// ```
    pub fn rows(&self) -> usize {
        self.shape().0
    }

    /// The number of columns.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// assert_eq!(Matrix::filled((2, 3), 0).cols(), 3);
    /// ```
    pub fn cols(&self) -> usize {
        self.shape().1
    }
}

#[track_caller]
fn expect<T>(result: Result<T>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}
