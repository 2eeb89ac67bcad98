//! What lies beyond the ends of a stencil's input.

use crate::Element;
use crate::sealed::Sealed;

/// What a window reads beyond the ends of an axis that holds `a b c d`.
///
/// The first five are scipy.ndimage's `nearest`, `wrap`, `mirror`, `reflect` and
/// `constant`. They keep the input's shape, whatever the radius.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edge<T> {
    /// `a a a | a b c d | d d d`
    Clamp,
    /// `b c d | a b c d | a b c`
    Wrap,
    /// `d c b | a b c d | c b a`
    Mirror,
    /// `c b a | a b c d | d c b`
    Reflect,
    /// `k k k | a b c d | k k k`. In a corner between two constants, the first axis wins.
    Constant(T),
    /// Nothing: only items whose whole window lies inside have an output, so
    /// the axis is shorter by twice the radius, or empty.
    Valid,
}

/// The edges of a stencil over the shape `S`: one [`Edge`] for all axes, or a tuple with one
/// for each. For a matrix, the first is for above and below, and the second for left and right.
pub trait Edges<T, S>: Sealed {
    /// In the order of the axes. Those beyond the rank mean nothing.
    #[doc(hidden)]
    fn each(self) -> [Edge<T>; 3];
}

impl<T> Sealed for Edge<T> {}

impl<T> Sealed for (Edge<T>, Edge<T>) {}

impl<T: Element> Edges<T, (usize, usize)> for (Edge<T>, Edge<T>) {
    fn each(self) -> [Edge<T>; 3] {
        [self.0, self.1, Edge::Clamp]
    }
}

impl<T> Sealed for (Edge<T>, Edge<T>, Edge<T>) {}

impl<T: Element> Edges<T, (usize, usize, usize)> for (Edge<T>, Edge<T>, Edge<T>) {
    fn each(self) -> [Edge<T>; 3] {
        self.into()
    }
}
