//! The shapes of containers and skeletons.

use std::fmt::Debug;

use super::Cursor;
use crate::kernel::Value;
use crate::lanes::{Group, Handle, LANES, Lanes, Simd};
use crate::sealed::Sealed;
use crate::window::Window;
use crate::{Element, Error, ErrorKind, MatrixRef, Result, Window1, Window2};

/// `usize` for a vector, `(rows, columns)` for a matrix. An index has the same type.
pub trait Shape: Sealed + Element + Eq + Debug {
    /// What a stencil's kernel takes: [`Window1`] or [`Window2`].
    type Window<T: Element>: Window<T>;

    /// What a kernel sees of a whole container: a slice or a [`MatrixRef`].
    type Table<T: Element>: Copy + Value<Shared = <Self::Table<T> as Handle>::Wide> + Handle;

    #[doc(hidden)]
    const RANK: usize;

    #[doc(hidden)]
    const EMPTY: Self;

    /// Rows and columns. Each item of a vector is a row.
    #[doc(hidden)]
    fn dimensions(self) -> (usize, usize);

    #[doc(hidden)]
    fn from_dimensions(rows: usize, cols: usize) -> Self;

    #[doc(hidden)]
    fn table<T: Element>(self, items: &'static [T]) -> Self::Table<T>;

    /// The index of item number `item`, in a shape whose rows `cursor` follows.
    #[doc(hidden)]
    fn index(cursor: &Cursor, item: usize) -> Self;

    #[doc(hidden)]
    unsafe fn indices(cursor: &Cursor, group: Group) -> Lanes<Self>;
}

impl Sealed for usize {}

impl Shape for usize {
    type Window<T: Element> = Window1<T>;
    type Table<T: Element> = &'static [T];
    const RANK: usize = 1;
    const EMPTY: Self = 0;

    fn dimensions(self) -> (usize, usize) {
        (self, 1)
    }

    fn from_dimensions(rows: usize, _: usize) -> Self {
        rows
    }

    #[inline(always)]
    fn table<T: Element>(self, items: &'static [T]) -> &'static [T] {
        items
    }

    #[inline(always)]
    fn index(_: &Cursor, item: usize) -> Self {
        item
    }

    #[inline(always)]
    unsafe fn indices(_: &Cursor, group: Group) -> Lanes<Self> {
        // SAFETY: the contract of lane code is passed on.
        unsafe { group.indices() }
    }
}

impl Sealed for (usize, usize) {}

impl Shape for (usize, usize) {
    type Window<T: Element> = Window2<T>;
    type Table<T: Element> = MatrixRef<'static, T>;
    const RANK: usize = 2;
    const EMPTY: Self = (0, 0);

    fn dimensions(self) -> Self {
        self
    }

    fn from_dimensions(rows: usize, cols: usize) -> Self {
        (rows, cols)
    }

    #[inline(always)]
    fn table<T: Element>(self, items: &'static [T]) -> MatrixRef<'static, T> {
        MatrixRef::new(items, self)
    }

    #[inline(always)]
    fn index(cursor: &Cursor, item: usize) -> Self {
        cursor.locate(item)
    }

    #[inline(always)]
    unsafe fn indices(cursor: &Cursor, group: Group) -> Lanes<Self> {
        #[inline(never)]
        fn across_rows(
            width: usize,
            (mut row, mut col): (usize, usize),
            count: usize,
        ) -> [[usize; LANES]; 2] {
            let [mut rows, mut cols] = [[0; LANES]; 2];
            for lane in 0..LANES {
                (rows[lane], cols[lane]) = (row, col);
                if lane + 1 < count {
                    (row, col) = if col + 1 < width {
                        (row, col + 1)
                    } else {
                        (row + 1, 0)
                    };
                }
            }
            [rows, cols]
        }
        let (row, col) = cursor.locate(group.start);
        // SAFETY: the contract of lane code is passed on.
        unsafe {
            if group.count == LANES && col + LANES <= cursor.width() {
                let cols = Group {
                    start: col,
                    count: LANES,
                }
                .indices();
                return Lanes::zip(u64::splat(row as u64).cast(), cols);
            }
            let [rows, cols] = across_rows(cursor.width(), (row, col), group.count);
            Lanes::zip(
                Lanes::read_all(rows.as_ptr()),
                Lanes::read_all(cols.as_ptr()),
            )
        }
    }
}

/// Rows and columns whose product is known not to overflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    rows: usize,
    cols: usize,
}

impl Extent {
    pub(crate) fn of<S: Shape>(shape: S) -> Result<Self> {
        let (rows, cols) = shape.dimensions();
        match rows.checked_mul(cols) {
            Some(len) if isize::try_from(len).is_ok() => Ok(Self { rows, cols }),
            _ => Err(Error::new(
                ErrorKind::Shape,
                format!("the shape {shape:?} has too many items to count"),
            )),
        }
    }

    pub(crate) fn column(rows: usize) -> Self {
        Self { rows, cols: 1 }
    }

    pub(crate) fn shape<S: Shape>(self) -> S {
        S::from_dimensions(self.rows, self.cols)
    }

    pub fn rows(self) -> usize {
        self.rows
    }

    pub fn cols(self) -> usize {
        self.cols
    }

    pub fn items(self) -> usize {
        self.rows * self.cols
    }

    /// An error unless the two are equal. `what` names the call and its operands.
    pub(crate) fn expect<S: Shape>(self, other: Self, what: &str) -> Result<()> {
        if self == other {
            return Ok(());
        }
        let (a, b) = (self.shape::<S>(), other.shape::<S>());
        Err(Error::new(
            ErrorKind::Shape,
            format!("shape mismatch: {what} have the shapes {a:?} and {b:?}"),
        ))
    }
}
