//! The ways to choose part of a shape, and their checks.

use std::ops::{Bound, RangeBounds};

use skel_kernel::Shape;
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
    Transpose,
}

impl Selection {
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
            Self::Transpose => {
                part.lens.swap(0, 1);
                part.strides.swap(0, 1);
            }
        }
        Ok(part)
    }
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
    /// The offset overflows only if no item is left.
    fn skip(&mut self, axis: usize, places: usize) {
        let distance = places.wrapping_mul(self.strides[axis]);
        self.offset = self.offset.wrapping_add(distance);
    }
}
