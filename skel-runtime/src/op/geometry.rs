//! The shapes by which nodes turn an item's number into coordinates.

use super::OperandId;
use crate::storage::Extent;

/// A shape. Schedules may look at its lengths, but device code gets them from `operand`.
#[derive(Clone, Copy, Debug)]
pub struct Geometry {
    pub operand: OperandId,
    pub extent: Extent,
    pub rank: usize,
}

impl Geometry {
    /// The layers, the rows and the columns. A lower rank has ones in front.
    pub fn lens(&self) -> [usize; 3] {
        let mut lens = self.extent.axes();
        lens.rotate_left(self.rank % 3);
        lens
    }
}

/// Where the items of a view lie.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// Its operand is the layout.
    pub geometry: Geometry,
    /// The place of the first item.
    pub start: usize,
    /// Whether the items lie side by side, in order.
    pub is_contiguous: bool,
    /// Whether it is a matrix whose columns are contiguous, and whose rows are not.
    pub is_transposed: bool,
}
