//! The shapes of containers and skeletons.

use std::fmt::Debug;

use super::Cursor;
use crate::kernel::Value;
use crate::lanes::{Group, Handle, LANES, Lanes, Ref, Simd, field};
use crate::sealed::Sealed;
use crate::window::Window;
use crate::{Element, MatrixRef, TensorRef, Window1, Window2, Window3};

/// `usize` for a vector, `(rows, columns)` for a matrix, and `(layers, rows, columns)`
/// for a tensor. An index has the same type.
pub trait Shape: Sealed + Element + Eq + Debug {
    /// What a stencil's kernel takes: [`Window1`], [`Window2`] or [`Window3`].
    type Window<T: Element>: Window<T>;

    /// What a kernel sees of a whole container: a slice, a [`MatrixRef`] or a [`TensorRef`].
    type Table<T: Element>: Copy + Value<Shared = <Self::Table<T> as Handle>::Wide> + Handle;

    #[doc(hidden)]
    const RANK: usize;

    /// What messages call an index along each axis.
    #[doc(hidden)]
    const NAMES: &[&str];

    #[doc(hidden)]
    const EMPTY: Self;

    /// The numbers in order, and then ones.
    #[doc(hidden)]
    fn axes(self) -> [usize; 3];

    #[doc(hidden)]
    fn from_axes(axes: [usize; 3]) -> Self;

    #[doc(hidden)]
    fn table<T: Element>(self, items: &'static [T]) -> Self::Table<T>;

    /// The first finds an item's row, and the second a row's layer.
    #[doc(hidden)]
    #[inline(always)]
    fn cursors(self) -> [Cursor; 2] {
        let axes = self.axes();
        [Cursor::new(axes[Self::RANK - 1]), Cursor::new(axes[1])]
    }

    /// The index of item number `item`.
    #[doc(hidden)]
    fn index(cursors: &[Cursor; 2], item: usize) -> Self;

    /// The indices of `first` and the fifteen items that follow it in its row.
    #[doc(hidden)]
    unsafe fn along_row(first: Self) -> Lanes<Self>;

    #[doc(hidden)]
    #[inline(always)]
    unsafe fn indices(cursors: &[Cursor; 2], group: Group) -> Lanes<Self> {
        #[inline(never)]
        fn across_rows<S: Shape>(cursors: [Cursor; 2], group: Group) -> [S; LANES] {
            std::array::from_fn(|lane| S::index(&cursors, group.item(lane)))
        }
        let first = Self::index(cursors, group.start);
        // SAFETY: the contract of lane code is passed on.
        unsafe {
            if group.count == LANES && first.axes()[Self::RANK - 1] + LANES <= cursors[0].width() {
                return Self::along_row(first);
            }
            Lanes::read_all(across_rows::<Self>(cursors.clone(), group).as_ptr())
        }
    }
}

impl Sealed for usize {}

impl Shape for usize {
    type Window<T: Element> = Window1<T>;
    type Table<T: Element> = &'static [T];
    const RANK: usize = 1;
    const NAMES: &[&str] = &["item"];
    const EMPTY: Self = 0;

    #[inline(always)]
    fn axes(self) -> [usize; 3] {
        [self, 1, 1]
    }

    #[inline(always)]
    fn from_axes([len, ..]: [usize; 3]) -> Self {
        len
    }

    #[inline(always)]
    fn table<T: Element>(self, items: &'static [T]) -> &'static [T] {
        items
    }

    #[inline(always)]
    fn index(_: &[Cursor; 2], item: usize) -> Self {
        item
    }

    #[inline(always)]
    unsafe fn along_row(start: Self) -> Lanes<Self> {
        let count = LANES;
        // SAFETY: the contract of lane code is passed on.
        unsafe { Group { start, count }.indices() }
    }

    #[inline(always)]
    unsafe fn indices(_: &[Cursor; 2], group: Group) -> Lanes<Self> {
        // SAFETY: the contract of lane code is passed on.
        unsafe { group.indices() }
    }
}

impl Sealed for (usize, usize) {}

impl Shape for (usize, usize) {
    type Window<T: Element> = Window2<T>;
    type Table<T: Element> = MatrixRef<'static, T>;
    const RANK: usize = 2;
    const NAMES: &[&str] = &["row", "column"];
    const EMPTY: Self = (0, 0);

    #[inline(always)]
    fn axes(self) -> [usize; 3] {
        [self.0, self.1, 1]
    }

    #[inline(always)]
    fn from_axes([rows, cols, _]: [usize; 3]) -> Self {
        (rows, cols)
    }

    #[inline(always)]
    fn table<T: Element>(self, items: &'static [T]) -> MatrixRef<'static, T> {
        MatrixRef::new(items, self)
    }

    #[inline(always)]
    fn index([rows, _]: &[Cursor; 2], item: usize) -> Self {
        rows.locate(item)
    }

    #[inline(always)]
    unsafe fn along_row((row, col): Self) -> Lanes<Self> {
        // SAFETY: the contract of lane code is passed on.
        unsafe { Lanes::zip(u64::splat(row as u64).cast(), usize::along_row(col)) }
    }
}

impl Sealed for (usize, usize, usize) {}

impl Shape for (usize, usize, usize) {
    type Window<T: Element> = Window3<T>;
    type Table<T: Element> = TensorRef<'static, T>;
    const RANK: usize = 3;
    const NAMES: &[&str] = &["layer", "row", "column"];
    const EMPTY: Self = (0, 0, 0);

    #[inline(always)]
    fn axes(self) -> [usize; 3] {
        self.into()
    }

    #[inline(always)]
    fn from_axes(axes: [usize; 3]) -> Self {
        axes.into()
    }

    #[inline(always)]
    fn table<T: Element>(self, items: &'static [T]) -> TensorRef<'static, T> {
        TensorRef::new(items, self)
    }

    #[inline(always)]
    fn index([rows, layers]: &[Cursor; 2], item: usize) -> Self {
        let (row, col) = rows.locate(item);
        let (layer, row) = layers.locate(row);
        (layer, row, col)
    }

    #[inline(always)]
    unsafe fn along_row((layer, row, col): Self) -> Lanes<Self> {
        let mut indices = Lanes::<Self>::uninit();
        let place = Ref::local(&raw mut indices);
        // SAFETY: the contract of lane code is passed on.
        unsafe {
            field::<0, _, _, _>(place).set(Lanes::splat(&layer));
            field::<1, _, _, _>(place).set(Lanes::splat(&row));
            field::<2, _, _, _>(place).set(usize::along_row(col));
        }
        indices
    }
}
