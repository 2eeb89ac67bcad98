//! The ways to choose part of a shape, and their checks.

use std::ops::{Bound, RangeBounds};

use skel_kernel::Shape;
use skel_runtime::storage::Extent;
use skel_runtime::{Error, ErrorKind, Result};

use super::Layout;

type Bounds = (Bound<usize>, Bound<usize>);

/// A range along each axis of the shape `S`: `2..5` for a vector, `(2..5, ..)` for a
/// matrix, and three for a tensor.
pub trait Region<S>: sealed::Ranges<S> {}

impl<S, R: sealed::Ranges<S>> Region<S> for R {}

mod sealed {
    pub trait Ranges<S> {
        fn bounds(self) -> [super::Bounds; 3];
    }
}

fn bounds(range: impl RangeBounds<usize>) -> Bounds {
    (range.start_bound().cloned(), range.end_bound().cloned())
}

impl<A: RangeBounds<usize>> sealed::Ranges<usize> for A {
    fn bounds(self) -> [Bounds; 3] {
        [bounds(self), bounds(..), bounds(..)]
    }
}

impl<A: RangeBounds<usize>, B: RangeBounds<usize>> sealed::Ranges<(usize, usize)> for (A, B) {
    fn bounds(self) -> [Bounds; 3] {
        [bounds(self.0), bounds(self.1), bounds(..)]
    }
}

impl<A, B, C> sealed::Ranges<(usize, usize, usize)> for (A, B, C)
where
    A: RangeBounds<usize>,
    B: RangeBounds<usize>,
    C: RangeBounds<usize>,
{
    fn bounds(self) -> [Bounds; 3] {
        [bounds(self.0), bounds(self.1), bounds(self.2)]
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Selection {
    Slice([Bounds; 3]),
    StepBy([usize; 3]),
    /// One place along an axis, which is then dropped.
    At {
        axis: usize,
        index: usize,
    },
    /// The axes in this order.
    Permute([usize; 3]),
    /// This axis in reverse.
    Flip(usize),
}

impl Selection {
    pub(crate) const TRANSPOSE: Self = Self::Permute([1, 0, 2]);

    pub(crate) fn slice<S>(region: impl Region<S>) -> Self {
        Self::Slice(region.bounds())
    }

    pub(crate) fn at(axis: usize, index: usize) -> Self {
        Self::At { axis, index }
    }

    /// This part of a layout whose shape has the type `S`.
    pub(crate) fn of<S: Shape>(self, whole: Layout) -> Result<Layout> {
        let refuse = |problem: String| {
            let shape = S::from_axes(whole.lens);
            Err(Error::new(
                ErrorKind::Shape,
                format!("{problem}, in a view of the shape {shape:?}"),
            ))
        };
        let mut part = whole;
        match self {
            Self::Slice(ranges) => {
                for (k, name) in S::NAMES.iter().enumerate() {
                    let (start, end) = resolve(ranges[k], whole.lens[k]);
                    if start.max(end) > whole.lens[k] as u128 {
                        return refuse(format!("the {name}s {start}..{end} are out of range"));
                    } else if start > end {
                        return refuse(format!("the {name}s {start}..{end} end before they start"));
                    }
                    part.skip(k, start as usize);
                    part.lens[k] = (end - start) as usize;
                }
            }
            Self::StepBy(steps) => {
                for (k, name) in S::NAMES.iter().enumerate() {
                    if steps[k] == 0 {
                        return refuse(format!("the step between {name}s is 0"));
                    }
                    part.lens[k] = whole.lens[k].div_ceil(steps[k]);
                    // The stride overflows only if the axis has no second item to use it.
                    part.strides[k] = whole.strides[k].wrapping_mul(steps[k]);
                }
            }
            Self::At { axis, index } => {
                if index >= whole.lens[axis] {
                    return refuse(format!("{} {index} is out of range", S::NAMES[axis]));
                }
                part.skip(axis, index);
                part.lens[axis] = 1;
                part.lens[axis..].rotate_left(1);
                part.strides[axis..].rotate_left(1);
            }
            Self::Permute(order) => {
                let order = &order[..S::RANK];
                if (0..S::RANK).any(|axis| !order.contains(&axis)) {
                    return refuse(format!("the order {order:?} does not name each axis once"));
                }
                for (k, &axis) in order.iter().enumerate() {
                    (part.lens[k], part.strides[k]) = (whole.lens[axis], whole.strides[axis]);
                }
                // The other lengths of an empty shape may be too long to multiply in this order.
                Extent::of(S::from_axes(part.lens))?;
            }
            Self::Flip(axis) => {
                check_axis::<S>(axis, whole.extent())?;
                part.skip(axis, whole.lens[axis].wrapping_sub(1));
                part.strides[axis] = whole.strides[axis].wrapping_neg();
            }
        }
        Ok(part)
    }
}

/// An error unless a shape of the type `S` has this axis.
pub(crate) fn check_axis<S: Shape>(axis: usize, extent: Extent) -> Result<()> {
    if axis < S::RANK {
        return Ok(());
    }
    let message = format!(
        "the shape {:?} has no axis {axis}; the first is 0",
        extent.shape::<S>()
    );
    Err(Error::new(ErrorKind::Shape, message))
}

/// The start and the end, which for `..=usize::MAX` needs more bits.
fn resolve((start, end): Bounds, len: usize) -> (u128, u128) {
    let start = match start {
        Bound::Included(start) => start as u128,
        Bound::Excluded(start) => start as u128 + 1,
        Bound::Unbounded => 0,
    };
    let end = match end {
        Bound::Included(end) => end as u128 + 1,
        Bound::Excluded(end) => end as u128,
        Bound::Unbounded => len as u128,
    };
    (start, end)
}

impl Layout {
    /// All items of an extent whose shape has the type `S`, repeated to fill `shape`. The last axes of
    /// the two shapes go together.
    pub(crate) fn broadcast<S: Shape, D: Shape>(from: Extent, shape: D) -> Result<Self> {
        let (whole, lens) = (Self::whole(from), Extent::of(shape)?.axes());
        let fits =
            |&added: &usize| (0..S::RANK).all(|k| [1, lens[added + k]].contains(&whole.lens[k]));
        let Some(added) = D::RANK.checked_sub(S::RANK).filter(fits) else {
            let message = format!(
                "cannot broadcast the shape {:?} to {shape:?}: from the last axis on, each length must stay or be 1",
                from.shape::<S>()
            );
            return Err(Error::new(ErrorKind::Shape, message));
        };
        let mut strides = [0; 3];
        for k in (0..S::RANK).filter(|&k| whole.lens[k] > 1) {
            strides[added + k] = whole.strides[k];
        }
        Ok(Self {
            offset: 0,
            lens,
            strides,
        })
    }

    /// The offset overflows only if no item is left.
    fn skip(&mut self, axis: usize, places: usize) {
        let distance = places.wrapping_mul(self.strides[axis]);
        self.offset = self.offset.wrapping_add(distance);
    }
}
