//! When a device copies a stencil's input to shared memory, and how much of it.

use std::ops::Range;

use crate::Element;
use crate::plan::Part;
use crate::window::Border;

/// The outputs of a group of threads. A warp has one row.
const ROWS: usize = 16;
const COLS: usize = 32;

/// Several groups with so much shared memory fit on a multiprocessor.
const BYTES: usize = 16 << 10;

/// A GPU's cache serves smaller windows as well, and needs no barrier.
const FEWEST_ITEMS: usize = 25;

/// The tiles of a stencil over a matrix.
#[derive(Clone, Copy)]
pub struct Tile {
    /// How many items of the input fit in a tile.
    capacity: usize,
    /// The columns of the output.
    cols: usize,
}

impl Tile {
    /// `None` if tiles do not pay or do not fit.
    pub(super) fn of<T: Element>(border: &Border<T>) -> Option<Self> {
        let ([_, rows, cols], capacity) = (border.axes, BYTES / size_of::<T>());
        let area = |down: usize, across: usize| {
            (down + 2 * rows.radius).saturating_mul(across + 2 * cols.radius)
        };
        let cols = cols.outputs();
        (area(1, 1) >= FEWEST_ITEMS && area(ROWS, COLS) <= capacity)
            .then_some(Self { capacity, cols })
    }

    /// The number of tiles in these items, which are whole rows.
    pub(crate) fn count(self, items: Range<usize>) -> usize {
        (items.len() / self.cols).div_ceil(ROWS) * self.cols.div_ceil(COLS)
    }

    /// The numbers that `tile.cl` names.
    pub(crate) fn parts(self) -> [Part; 3] {
        [
            Part::Number("CAPACITY", self.capacity),
            Part::Number("TILE_ROWS", ROWS),
            Part::Number("TILE_COLS", COLS),
        ]
    }
}
