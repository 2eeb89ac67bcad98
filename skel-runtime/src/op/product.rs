//! The matrix product.

use super::Strides;

/// An item is a row of `output`, which has `cols` totals. Total `(row, col)` takes the kernel
/// `accumulate` with item `k` of that row of `left` and of that column of `right`, for each `k`
/// from 0 up to `depth`.
#[derive(Clone, Copy, Debug)]
pub struct Product {
    pub cols: usize,
    pub depth: usize,
    /// The rows of the left factor, and the columns of the right one.
    pub left: Strides,
    pub right: Strides,
    /// Whether the totals start as those that `output` has. If not, each starts as `initial`.
    pub continues: bool,
}
