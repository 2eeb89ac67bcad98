//! Affine functions of loop variables, with the coefficients that they have in one call.

use super::{Int, Primitive};

/// A range that holds every value of a loop's variable.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    /// The loop's number in its nest.
    pub(super) id: usize,
    pub start: Int,
    pub len: Int,
}

impl Axis {
    /// One round of no loop.
    pub const UNIT: Self = Self {
        id: usize::MAX,
        start: Int::new(0),
        len: Int::new(1),
    };

    /// The bounds may depend on the loops around this one.
    #[inline(always)]
    pub fn new(id: usize, start: Form<'_>, end: Form<'_>) -> Self {
        let start = start.range()[0];
        let len = (end.range()[1] - start).max(Int::new(0));
        Self { id, start, len }
    }

    #[inline(always)]
    pub fn has_rounds(self) -> bool {
        self.len.0.is_some_and(|len| len > 0)
    }

    /// The first and the last value. A loop with no rounds counts as having one.
    #[inline(always)]
    pub(super) fn ends(self) -> [Int; 2] {
        let beyond = (self.len - Int::new(1)).max(Int::new(0));
        [self.start, self.start + beyond]
    }

    /// Whether the loop, which has `rounds` rounds, is typically not much shorter than the axis.
    pub fn is_filled_by(self, rounds: Form<'_>) -> bool {
        let [least, most] = rounds.range();
        let spare = (least + most + Int::new(2)) * Int::new(4) - self.len;
        spare.0.is_some_and(|spare| spare >= 0)
    }
}

/// A constant, plus a multiple of the variable of each of some loops.
#[derive(Clone, Copy, Debug)]
pub struct Form<'a>(pub Int, pub &'a [(Axis, Int)]);

impl Form<'_> {
    /// The least and the greatest value.
    #[inline(always)]
    pub(super) fn range(self) -> [Int; 2] {
        let [mut least, mut most] = [self.0; 2];
        for &(axis, coefficient) in self.1 {
            let [first, last] = axis.ends();
            let (a, b) = (first * coefficient, last * coefficient);
            (least, most) = (least + a.min(b), most + a.max(b));
        }
        [least, most]
    }

    /// The value in the first round of each loop.
    pub(super) fn first(self) -> Int {
        (self.1.iter()).fold(self.0, |sum, &(axis, factor)| sum + axis.start * factor)
    }

    pub(super) fn coefficient(self, axis: Axis) -> Int {
        let term = self.1.iter().find(|term| term.0.id == axis.id);
        term.map_or(Int::new(0), |term| term.1)
    }

    pub(super) fn is_within(self, [low, high]: [i64; 2]) -> bool {
        let [least, most] = self.range();
        least.0.is_some_and(|it| it >= low) && most.0.is_some_and(|it| it <= high)
    }

    pub fn is_never_negative(self) -> bool {
        self.is_within([0, i64::MAX])
    }

    /// Whether every value is one of the example's type, so that arithmetic in it has not wrapped.
    pub fn fits<T: Primitive>(self, _example: T) -> bool {
        self.is_within(T::LIMITS)
    }
}
