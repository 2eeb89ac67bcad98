//! A shape of any rank, checked once.

use std::fmt::Debug;

use crate::{Error, ErrorKind, Result};

/// A `usize`, or a tuple of two or three.
pub trait Axes: Copy + Debug {
    const RANK: usize;

    /// The numbers in order, padded with ones.
    fn axes(self) -> [usize; 3];

    fn from_axes(axes: [usize; 3]) -> Self;
}

impl Axes for usize {
    const RANK: usize = 1;

    #[inline(always)]
    fn axes(self) -> [usize; 3] {
        [self, 1, 1]
    }

    #[inline(always)]
    fn from_axes([len, ..]: [usize; 3]) -> Self {
        len
    }
}

impl Axes for (usize, usize) {
    const RANK: usize = 2;

    #[inline(always)]
    fn axes(self) -> [usize; 3] {
        [self.0, self.1, 1]
    }

    #[inline(always)]
    fn from_axes([rows, cols, _]: [usize; 3]) -> Self {
        (rows, cols)
    }
}

impl Axes for (usize, usize, usize) {
    const RANK: usize = 3;

    #[inline(always)]
    fn axes(self) -> [usize; 3] {
        self.into()
    }

    #[inline(always)]
    fn from_axes(axes: [usize; 3]) -> Self {
        axes.into()
    }
}

/// Lengths whose product is known not to overflow. Those beyond the rank are 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent([usize; 3]);

#[cold]
fn too_many_items(shape: &dyn Debug) -> Error {
    let message = format!("the shape {shape:?} has too many items to count");
    Error::new(ErrorKind::Shape, message)
}

impl Extent {
    #[inline]
    pub fn of<S: Axes>(shape: S) -> Result<Self> {
        let [a, b, c] = shape.axes();
        match b.checked_mul(c).and_then(|cols| cols.checked_mul(a)) {
            Some(len) if isize::try_from(len).is_ok() => Ok(Self([a, b, c])),
            _ => Err(too_many_items(&shape)),
        }
    }

    #[inline]
    pub fn column(rows: usize) -> Self {
        Self([rows, 1, 1])
    }

    #[inline]
    pub fn shape<S: Axes>(self) -> S {
        S::from_axes(self.0)
    }

    #[inline]
    pub fn axes(self) -> [usize; 3] {
        self.0
    }

    /// The length of the first axis, along which a pass is split: the items of a
    /// vector, the rows of a matrix, or the layers of a tensor.
    #[inline]
    pub fn rows(self) -> usize {
        self.0[0]
    }

    /// The items in each of the [`rows`](Self::rows).
    #[inline]
    pub fn cols(self) -> usize {
        self.0[1] * self.0[2]
    }

    #[inline]
    pub fn items(self) -> usize {
        self.rows() * self.cols()
    }

    /// The number of items, unless that is zero and an axis is longer.
    pub fn longest(self) -> usize {
        self.0.into_iter().fold(self.items(), usize::max)
    }

    /// An error unless the two are equal. `what` names the call and its operands.
    #[inline]
    pub fn expect<S: Axes>(self, other: Self, what: &str) -> Result<()> {
        if self == other {
            return Ok(());
        }
        let (a, b) = (self.shape::<S>(), other.shape::<S>());
        Err(Error::new(
            ErrorKind::Shape,
            format!("shape mismatch: {what} have the shapes {a:?} and {b:?}"),
        ))
    }

    /// The extent of `shape`, which must hold `items`.
    pub fn holding<S: Axes>(shape: S, items: usize) -> Result<Self> {
        let extent = Self::of(shape)?;
        let wanted = extent.items();
        if wanted == items {
            return Ok(extent);
        }
        let message = format!(
            "shape mismatch: the shape {shape:?} holds {wanted} items, but {items} were given"
        );
        Err(Error::new(ErrorKind::Shape, message))
    }
}
