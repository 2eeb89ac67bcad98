//! One phase of a block, between two barriers, and the tiles that it reads and writes.

use std::array::from_fn;

use skel_runtime::op::{NodeId, Window};

/// How far a node's items are needed beyond the outputs, and how much of that its shape is larger.
#[derive(Clone, Copy, Default)]
pub(super) struct Extension {
    pub(super) halo: [usize; 3],
    pub(super) margin: [usize; 3],
}

impl Extension {
    pub(super) fn through(self, window: &Window) -> Self {
        Self {
            halo: from_fn(|axis| self.halo[axis] + window.radius[axis]),
            margin: from_fn(|axis| self.margin[axis] + window.margin[axis]),
        }
    }
}

/// How the threads of a phase share its cells.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    /// Neighbouring threads have neighbouring items of a row.
    Rows,
    /// They have neighbouring items of a column, which a transposed view keeps together.
    Columns,
    /// Each has consecutive items of a vector, whose windows overlap.
    Runs,
}

pub(super) struct Phase {
    pub(super) node: NodeId,
    pub(super) reads: Vec<(NodeId, usize)>,
    pub(super) writes: Option<usize>,
    pub(super) extension: Extension,
    pub(super) order: Order,
}

pub(super) struct Tile {
    pub(super) item_size: usize,
    pub(super) halo: [usize; 3],
    pub(super) is_transposed: bool,
}
