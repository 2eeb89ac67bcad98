//! A map that starts with a wide stencil over a matrix. Each block copies the inputs of a tile of
//! outputs to shared memory, halo included, and so applies the edge's rule once for each input.

use skel_codegen::{Loading, Template};
use skel_runtime::op::Node;

use super::{Mapping, Schedule, Task, template};

/// The rows of a tile. A warp has one row.
const TILE_ROWS: usize = 16;

/// For windows of fewer items, a GPU's cache does as well as a tile, and needs no barrier.
const FEWEST_ITEMS: usize = 25;

/// `None` if tiles do not pay or do not fit.
pub(super) fn schedule(task: &Task<'_>) -> Option<Schedule> {
    let &node = task.analysis.windows.first()?;
    let Node::Window(window) = task.analysis.graph.node(node) else {
        return None;
    };
    let ([_, down, across], cols) = (window.radius, window.outputs.cols());
    let area = |rows: usize, cols: usize| (rows + 2 * down).saturating_mul(cols + 2 * across);
    let (capacity, tile_cols) = (task.target.shared / window.ty.item.size(), task.target.warp);
    let is_matrix = window.ty.rank == 2 && window.outputs == task.op.extent;
    if !is_matrix || area(1, 1) < FEWEST_ITEMS || area(TILE_ROWS, tile_cols) > capacity {
        return None;
    }
    let template = Template {
        loading: Loading::Tile(node),
        ..template!("stencil.cl")
    };
    let mapping = Mapping::Blocks {
        run: TILE_ROWS * cols,
        blocks: cols.div_ceil(tile_cols),
        most: usize::MAX,
    };
    let schedule = task.in_one_launch(template, mapping).with_constants(&[
        ("CAPACITY", capacity),
        ("TILE_ROWS", TILE_ROWS),
        ("TILE_COLS", tile_cols),
    ]);
    Some(schedule.with_numbers(&[
        ("cols", cols),
        ("radius_down", down),
        ("radius_across", across),
    ]))
}
