//! The layout of another crate's array.

use skel_runtime::storage::Extent;

use super::Layout;

impl Layout {
    /// Items with these strides, whose lowest place is 0.
    pub(crate) fn strided(extent: Extent, strides: &[isize]) -> Self {
        let mut layout = Self::whole(extent);
        for (k, &stride) in strides.iter().enumerate() {
            // Any other stride is never used, and so may be anything.
            if extent.items() > 0 && layout.lens[k] > 1 {
                layout.strides[k] = stride.cast_unsigned();
                layout.offset += (layout.lens[k] - 1) * stride.min(0).unsigned_abs();
            }
        }
        layout
    }

    /// The length of each axis that is longer than 1, and the distance between its neighbours.
    pub(crate) fn spacings(&self) -> impl Iterator<Item = (usize, usize)> {
        (self.axes()).map(|(len, stride)| (len, stride.cast_signed().unsigned_abs()))
    }
}
